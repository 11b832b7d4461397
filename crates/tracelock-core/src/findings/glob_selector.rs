use super::Finding;
use crate::model::Model;
use crate::selector::Matcher;

rule! {
    /// ## What it does
    /// Reports every selector with a `*`.
    ///
    /// ## Why it matters
    /// Some teams want each case named in the model itself, and not only in the lock.
    ///
    /// ## Example
    /// `cases: ["Pump::*"]`. List the cases one by one.
    "glob-selector", Claims, OffByDefault, model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for claim in model.claims().filter(|claim| matches!(claim.matcher, Matcher::Pattern(_))) {
        let entity = &model[claim.entity];
        let message = format!("{} claims by pattern: {}", entity.id, claim.describe());
        found.push(RULE.raise(message, "list the cases one by one").on(model, entity, claim.span));
    }
}
