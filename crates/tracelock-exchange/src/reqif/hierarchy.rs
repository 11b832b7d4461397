//! Brings the specifications up to date with the model, which decides what is nested in what.

use foldhash::{HashMap, HashSet};
use tracelock_core::model::Kind;

use super::build::Links;
use super::{Document, Element, Node, own_id};
use crate::export::Exported;
use crate::fields;

/// Readers limit how deep XML may nest. What lies deeper stands at the top, and its relation says where it belongs.
const DEEPEST: usize = 30;

/// The objects are those of `entities`, in the same order. Returns the links that the nesting stands for.
pub fn arrange<'e>(document: &mut Document, entities: &'e [Exported], project: &str) -> Links<'e> {
    let Document { objects, specifications, nodes, nesting_links, .. } = document;
    let nesting_links = *nesting_links || nodes.is_empty();
    let positions: HashMap<&str, usize> = objects.iter().map(|it| it.id.as_str()).zip(0..).collect();
    let names = |child: usize, key| fields::get(&entities[child].fields, key).into_iter().flat_map(fields::names);
    let (mut shown, mut first_nodes) = (Links::default(), HashMap::<usize, String>::default());

    // For each node, its specification, and the node and the object that its children go under.
    let mut holders: HashMap<String, (String, String, Option<usize>)> =
        specifications.iter().map(|it| (it.id.clone(), (it.id.clone(), it.id.clone(), None))).collect();
    for mut node in std::mem::take(nodes) {
        let Some((specification, holder, parent)) = holders.get(&node.parent).cloned() else { continue };
        let Some(&child) = positions.get(node.object.as_str()) else {
            holders.insert(node.id, (specification, holder, parent));
            continue;
        };
        node.parent = holder;
        let is_link = |&parent: &usize| {
            nesting_links
                && !first_nodes.contains_key(&child)
                && entities[child].kind == Kind::Requirement
                && entities[parent].kind <= Kind::Requirement
        };
        if let Some(parent) = parent.filter(is_link).map(|at| &entities[at]) {
            let key = if parent.kind == Kind::Need { "satisfies" } else { "refines" };
            match names(child, key).any(|id| id == parent.id) {
                true => _ = shown.insert((child, key.into(), parent.id)),
                false => node.parent = specification.clone(),
            }
        }
        first_nodes.entry(child).or_insert_with(|| node.id.clone());
        holders.insert(node.id.clone(), (specification, node.id.clone(), Some(child)));
        nodes.push(node);
    }

    // What is new goes under its first parent, or else into a specification of our own.
    let by_id: HashMap<&str, usize> = entities.iter().map(|it| it.id).zip(0..).collect();
    let is_new = |at: &usize| objects[*at].type_id.is_empty();
    let node_id = |at: usize| own_id(&["node", &objects[at].id]);
    let parent_of = |child: &usize| names(*child, "refines").find_map(|id| by_id.get(id).copied());
    let own = own_id(&["specification", project]);
    for child in (0..objects.len()).filter(is_new) {
        let is_too_deep = std::iter::successors(Some(child), parent_of).nth(DEEPEST).is_some();
        let parent = parent_of(&child).filter(|_| nesting_links && !is_too_deep);
        let holder = |at: usize| if is_new(&at) { Some(node_id(at)) } else { first_nodes.get(&at).cloned() };
        // Its link is written as a relation too, which is what other tools trace by.
        let parent = parent.and_then(holder).unwrap_or_else(|| own.clone());
        nodes.push(Node { id: node_id(child), object: objects[child].id.clone(), parent });
    }
    let used: HashSet<_> = nodes.iter().map(|node| &node.parent).collect();
    if used.contains(&own) && specifications.iter().all(|it| it.id != own) {
        specifications.push(Element { id: own, name: project.into(), ..Element::default() });
    }
    shown
}
