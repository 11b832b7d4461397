//! Gives each link the field that fits its target, and sets aside those that a model cannot hold.

use foldhash::HashMap;
use serde_json::Value;
use tracelock_core::Text;
use tracelock_core::model::Kind;
use tracelock_core::text::listed;

use super::items::{Item, Known};
use crate::fields::{self, CUSTOM, Fields};

/// Where links of `field` are kept that lead nowhere, or in a circle.
pub fn unresolved(field: &str) -> Text {
    format!("{CUSTOM}unresolved_{field}").into()
}

pub fn add<'n>(fields: &mut Fields, key: &str, names: impl IntoIterator<Item = &'n str>) {
    for name in names {
        match fields.iter_mut().find(|(known, _)| known == key) {
            Some((_, Value::Array(list))) if !list.iter().any(|it| it == name) => list.push(name.into()),
            Some((_, Value::String(text))) if !text.split(", ").any(|it| it == name) => text.extend([", ", name]),
            Some(_) => {}
            None if fields::is_list(key) => fields.push((key.into(), vec![name].into())),
            None => fields.push((key.into(), name.into())),
        }
    }
}

/// Other tools say `satisfies` and `parent` of any level, where a model tells needs from requirements.
pub fn field_for(field: &str, target: Kind) -> Option<&str> {
    match (field, target) {
        ("satisfies" | "refines", Kind::Need) => Some("satisfies"),
        ("satisfies" | "refines", Kind::Requirement) => Some("refines"),
        _ => fields::relation(field)?.points_to().contains(&target).then_some(field),
    }
}

pub fn settle(items: &mut [Item], known: &Known, warnings: &mut Vec<String>) {
    let mut open = Vec::new();
    for item in items.iter_mut() {
        let links: Fields = item.fields.extract_if(.., |(key, _)| fields::relation(key).is_some()).collect();
        for (key, target) in links.iter().flat_map(|(key, list)| fields::names(list).map(move |name| (key, name))) {
            match known.kind(target).and_then(|kind| field_for(key, kind)) {
                Some(field) => add(&mut item.fields, field, [target]),
                None => {
                    open.push(format!("{} {key} {target}", item.id));
                    add(&mut item.fields, &unresolved(key), [target]);
                }
            }
        }
    }
    let mut circular = Vec::new();
    for (child, parent) in closing_links(items) {
        let (parent, item) = (items[parent].id.clone(), &mut items[child]);
        item.fields.retain_mut(|(key, value)| {
            let parents = value.as_array_mut().filter(|_| key == "refines");
            parents.is_none_or(|parents| {
                parents.retain(|it| it != parent.as_str());
                !parents.is_empty()
            })
        });
        add(&mut item.fields, &unresolved("refines"), [parent.as_str()]);
        circular.push(format!("{} refines {parent}", item.id));
    }
    for (links, why) in [(open, "lead to nothing of the right kind"), (circular, "would close a circle")] {
        if !links.is_empty() {
            warnings.push(format!("links that {why} are kept as `custom.unresolved_…`: {}", listed(links)));
        }
    }
}

/// The `refines` links without which there is no cycle, as positions of child and parent.
fn closing_links(items: &[Item]) -> Vec<(usize, usize)> {
    let positions: HashMap<&str, usize> = items.iter().map(|item| item.id.as_str()).zip(0..).collect();
    let parents = |at: usize| {
        let names = fields::get(&items[at].fields, "refines").into_iter().flat_map(fields::names);
        names.filter_map(|name| positions.get(name).copied())
    };
    let (mut is_seen, mut is_on_path) = (vec![false; items.len()], vec![false; items.len()]);
    let (mut closing, mut path) = (Vec::new(), Vec::new());
    for start in 0..items.len() {
        let mut next = Some(start);
        loop {
            if let Some(at) = next.filter(|&at| !is_seen[at]) {
                (is_seen[at], is_on_path[at]) = (true, true);
                path.push((at, parents(at)));
            }
            let Some((at, rest)) = path.last_mut() else { break };
            next = rest.next();
            match next {
                Some(parent) if is_on_path[parent] => closing.push((*at, parent)),
                Some(_) => {}
                None => {
                    is_on_path[*at] = false;
                    path.pop();
                }
            }
        }
    }
    closing
}
