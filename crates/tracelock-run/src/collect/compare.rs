//! What differs between the two collections and was not decided.

use std::collections::{BTreeMap, BTreeSet};

use tracelock_core::Text;

use super::Expected;
use super::pytest::Item;

type Ids = BTreeSet<Text>;
/// A file, a test in it and its parameters.
type Place<'a> = (&'a Text, &'a [Text], Option<&'a str>);

pub fn differences(before: &[Item], after: &[Item], expected: &[Expected]) -> Vec<String> {
    let mut decided: BTreeMap<Place, Vec<&Expected>> = BTreeMap::new();
    for case in expected {
        decided.entry(place_of_case(case)).or_default().push(case);
    }
    let mut sides: BTreeMap<&str, [Vec<&Item>; 2]> = BTreeMap::new();
    for (side, items) in [before, after].into_iter().enumerate() {
        items.iter().for_each(|item| sides.entry(&item.nodeid).or_default()[side].push(item));
    }
    let mut objections = Vec::new();
    for (nodeid, [before, after]) in sides {
        let cases = before.iter().chain(&after).find_map(|item| decided.get(&place(item))).map_or(&[][..], |it| it);
        let faults = faults(&before, &after, cases);
        objections.extend(faults.into_iter().map(|fault| format!("{nodeid}: {fault}")));
    }
    let collected: BTreeSet<Place> = before.iter().chain(after).map(place).collect();
    for case in expected.iter().filter(|case| !collected.contains(&place_of_case(case))) {
        let ids = ids_line(None, None, Some(&owner(case)));
        objections
            .push(format!("{}: no test that pytest collects in {} is this decided case {ids}", case.key, case.file));
    }
    objections
}

fn place(item: &Item) -> Place<'_> {
    (&item.file, &item.test, item.parameters.as_deref())
}

fn place_of_case(case: &Expected) -> Place<'_> {
    (&case.file, &case.test, case.parameters.as_deref())
}

fn owner(case: &Expected) -> Ids {
    case.owner.iter().cloned().collect()
}

/// Of the items that have one nodeid. A test that runs in several targets has several `cases`.
fn faults(before: &[&Item], after: &[&Item], cases: &[&Expected]) -> Vec<String> {
    if before.len() > 1 || after.len() > 1 {
        return vec!["pytest collects this nodeid more than once, so the check cannot tell the cases apart".into()];
    }
    let (before, after) = (before.first().copied(), after.first().copied());
    if let Some(error) = before.into_iter().chain(after).find_map(|item| item.malformed.as_ref()) {
        return vec![format!("its marker cannot be read: {error}")];
    }
    let mut wanted: BTreeSet<Ids> = cases.iter().map(|case| owner(case)).collect();
    if cases.is_empty() {
        wanted.extend(before.map(|item| item.ids.clone()));
    }
    let line = |wanted| ids_line(before.map(|item| &item.ids), after.map(|item| &item.ids), wanted);
    let (Some(old), Some(new)) = (before, after) else {
        let when = if before.is_some() { "before" } else { "after" };
        return vec![format!("it is collected only {when} the rewrite {}", line(wanted.first()))];
    };
    let fault = |wanted| fault(old, new, wanted, !cases.is_empty()).map(|it| format!("{it} {}", line(Some(wanted))));
    wanted.iter().filter_map(fault).collect()
}

fn fault(old: &Item, new: &Item, wanted: &Ids, is_decided: bool) -> Option<String> {
    // A test that is decided to verify nothing loses its tags, and with them what they say.
    let is_untagged = is_decided && wanted.is_empty();
    Some(if new.ids != *wanted && is_decided {
        "a decided case would not end with exactly its owner".into()
    } else if new.ids != *wanted {
        "the ids of a test that this rewrite does not decide would change".into()
    } else if is_decided && new.ids_of_all_scopes != *wanted {
        format!("hooks that add up the ids of all scopes would give it {}", list(&new.ids_of_all_scopes))
    } else if new.level != old.level && !(is_untagged && new.level.is_empty()) {
        format!("its level would change from {:?} to {:?}", old.level, new.level)
    } else if new.artifact != old.artifact && !(is_untagged && new.artifact.is_empty()) {
        format!("its artifact would change from {:?} to {:?}", old.artifact, new.artifact)
    } else if new.is_selected != old.is_selected {
        format!("pytest would {} select it", if new.is_selected { "now" } else { "no longer" })
    } else {
        return None;
    })
}

fn ids_line(before: Option<&Ids>, after: Option<&Ids>, expected: Option<&Ids>) -> String {
    let [before, after, expected] = [before, after, expected].map(|ids| ids.map_or("no test".into(), list));
    format!("(before {before}, after {after}, expected {expected})")
}

fn list(ids: &Ids) -> String {
    format!("[{}]", ids.iter().map(Text::as_str).collect::<Vec<_>>().join(", "))
}
