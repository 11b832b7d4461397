//! Where each object stands in the specifications, and the id that it gets.

use foldhash::{HashMap, HashSet};
use tracelock_core::Text;

use super::{Document, Element};

#[derive(Clone, Copy, Default)]
pub struct Standing {
    /// Positions among the specifications and the objects.
    pub specification: Option<usize>,
    pub parent: Option<usize>,
    /// Its position in reading order.
    pub order: Option<usize>,
}

/// An object that is listed twice stands where it comes first. Also counts the nodes whose object is missing.
pub fn standings(document: &Document, objects: &HashMap<&str, usize>) -> (Vec<Standing>, usize) {
    let mut all = vec![Standing::default(); document.objects.len()];
    let specifications = document.specifications.iter().enumerate();
    let mut below: HashMap<&str, _> = specifications.map(|(at, it)| (it.id.as_str(), (Some(at), None))).collect();
    let mut missing = 0;
    for (order, node) in document.nodes.iter().enumerate() {
        let (specification, parent) = below.get(node.parent.as_str()).copied().unwrap_or_default();
        let object = objects.get(node.object.as_str()).copied();
        below.insert(&node.id, (specification, object.or(parent)));
        match object {
            Some(at) if all[at].order.is_none() => all[at] = Standing { specification, parent, order: Some(order) },
            Some(_) => {}
            None => missing += 1,
        }
    }
    (all, missing)
}

/// DOORS numbers the objects of each module from 1, and gives the module a prefix.
pub fn prefix<'d>(document: &'d Document, specification: &'d Element) -> &'d str {
    let attributes = || document.types.iter().flat_map(|it| &it.attributes);
    let is_prefix = |id: &str| attributes().any(|it| it.head.id == id && it.head.name == "ReqIF.Prefix");
    specification.values.iter().find(|value| is_prefix(&value.attribute)).map_or("", |value| &value.text)
}

/// The id that an object had at the last import; or else the one that it `wants`, if no other does; or its identifier.
pub fn ids(objects: &[Element], wants: &[Text], earlier: &Document) -> Vec<Text> {
    let known: HashMap<&str, &Text> = earlier.objects.iter().map(|it| (it.id.as_str(), &it.entity)).collect();
    let kept = |object: &Element| known.get(object.id.as_str()).copied();
    let taken: HashSet<&Text> = known.values().copied().collect();
    let mut counts = HashMap::<&Text, usize>::default();
    objects.iter().zip(wants).for_each(|(object, want)| *counts.entry(kept(object).unwrap_or(want)).or_default() += 1);
    let id = |(object, want): (&Element, &Text)| {
        // A bare number is unique only within its module.
        let is_anothers = want.bytes().all(|byte| byte.is_ascii_digit()) && taken.contains(want);
        let is_usable = !want.is_empty() && !want.contains([',', ';']) && !want.contains(char::is_control);
        match kept(object) {
            Some(id) => id.clone(),
            None if is_usable && counts[want] == 1 && !is_anothers => want.clone(),
            None => object.id.as_str().into(),
        }
    };
    objects.iter().zip(wants).map(id).collect()
}
