use rayon::prelude::*;

use super::{Finding, Rule};
use crate::model::{Claim, Model, Overlap};

rule! {
    /// ## What it does
    /// Reports claims of two entities that could pick the same case of one target, unless both entities are `shared`.
    /// No such case has to exist: the message shows a shortest path that both would pick.
    ///
    /// ## Why it matters
    /// Under exclusive sharing a case verifies one entity, so that a reviewer can tell what each test is for.
    ///
    /// ## Example
    /// REQ-1 claims `Pump::*` and REQ-2 claims `*::stops`; both pick `Pump::stops`. Narrow one of them, or set
    /// `config.sharing: shared`.
    "shared-case", Claims, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    if model.entities().any(|(_, entity)| entity.is_exclusive()) {
        let targets = model.claim_index().targets().par_iter();
        let overlaps = targets.flat_map_iter(|(_, claims)| claims.overlaps(model, |a, b| are_rivals(model, a, b)));
        found.par_extend(overlaps.map(|overlap| raise(&RULE, model, &overlap, "narrow one of the selectors")));
    }
}

pub(super) fn are_rivals(model: &Model, a: &Claim, b: &Claim) -> bool {
    a.entity != b.entity && (model[a.entity].is_exclusive() || model[b.entity].is_exclusive())
}

pub(super) fn raise(rule: &'static Rule, model: &Model, overlap: &Overlap, fix: &str) -> Finding {
    let (earlier, later) = (&model[overlap.earlier.entity], &model[overlap.later.entity]);
    let place = model.place(overlap.earlier.span).map(|place| format!(" ({place})")).unwrap_or_default();
    let message = format!(
        "{} claims {} and {} claims {}{place}; {}",
        later.id,
        overlap.later.describe(),
        earlier.id,
        overlap.earlier.describe(),
        overlap.both_pick()
    );
    rule.raise(message, fix).on(model, later, overlap.later.span).about(&earlier.id)
}
