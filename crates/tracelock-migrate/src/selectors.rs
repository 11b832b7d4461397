//! The selectors that pick exactly the cases which an entity is to claim on one target.

use std::collections::BTreeMap;

use tracelock_core::key::{self, WHOLE_TARGET};
use tracelock_core::model::{EntityId, Model};
use tracelock_core::order::natural;
use tracelock_core::selector::{Matcher, escape, shortest_common_path};

/// A case that a target is known to have.
pub struct Known<'a> {
    pub path: &'a str,
    /// The entities that are yet to claim it.
    pub wanted_by: Vec<EntityId>,
    pub is_skipped: bool,
}

/// Each entity's selectors, in natural order. None at all stands for the whole target.
pub fn of_target(
    model: &Model,
    target: &str,
    mut known: Vec<Known>,
    compress: bool,
) -> BTreeMap<EntityId, Vec<String>> {
    known.sort_unstable_by_key(|case| case.path);
    let mut selectors = BTreeMap::<_, Vec<String>>::new();
    let mut globs = BTreeMap::<(EntityId, &str), bool>::new();
    for (case, &entity) in known.iter().flat_map(|case| case.wanted_by.iter().map(move |entity| (case, entity))) {
        let own = selectors.entry(entity).or_default();
        let is_exact = |prefix: &_| {
            *globs.entry((entity, *prefix)).or_insert_with(|| is_exact(model, target, &known, entity, prefix))
        };
        let prefixes = [""].into_iter().chain(case.path.match_indices("::").map(|(at, _)| &case.path[..at + 2]));
        match prefixes.filter(|_| compress).find(is_exact) {
            _ if case.path == WHOLE_TARGET => {}
            Some(prefix) => own.push(glob(prefix)),
            // Whatever picks a name picks its namesakes too.
            None => own.push(escape(first_namesake(&known, case.path, entity)).into()),
        }
    }
    for own in selectors.values_mut() {
        own.sort_by(|a, b| natural(a, b));
        own.dedup();
    }
    selectors
}

fn glob(prefix: &str) -> String {
    format!("{}*", escape(prefix))
}

fn first_namesake<'a>(known: &[Known], path: &'a str, entity: EntityId) -> &'a str {
    let is_wanted = |name: &&str| {
        known.binary_search_by_key(name, |case| case.path).is_ok_and(|at| known[at].wanted_by.contains(&entity))
    };
    key::without_ordinal(path).filter(is_wanted).unwrap_or(path)
}

/// Whether `prefix*` picks several cases, all of them wanted and none skipped, and nothing that another claim could.
fn is_exact(model: &Model, target: &str, known: &[Known], entity: EntityId, prefix: &str) -> bool {
    let below = &known[known.partition_point(|case| case.path < prefix)..];
    let below = &below[..below.partition_point(|case| case.path.starts_with(prefix))];
    let is_alone = |glob: Matcher| {
        let variants = model.policy.variant_group(target).map_or(&[][..], |group| &model.policy.variants[group]);
        let targets = variants.iter().map(|label| label.value.as_str()).chain([target]);
        let mut claims = targets.flat_map(|target| model.claim_index().on(target).targeted().all());
        claims.all(|claim| shortest_common_path(model.claim(claim).matcher, &glob).is_none())
    };
    below.len() > 1
        && below.iter().all(|case| case.wanted_by == [entity] && !case.is_skipped && case.path != WHOLE_TARGET)
        && Matcher::parse(&glob(prefix)).is_ok_and(is_alone)
}
