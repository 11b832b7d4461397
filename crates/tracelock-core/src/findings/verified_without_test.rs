use super::Finding;
use crate::model::{Kind, Model};

rule! {
    /// ## What it does
    /// Reports a requirement with the status `verified` that has no active test.
    ///
    /// ## Why it matters
    /// The status claims what nothing shows.
    ///
    /// ## Example
    /// Its test was retired. Add another, or set the status back to `implemented`.
    "verified-without-test" = "W003", Coverage, Default(Warning), advice: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (id, entity) in model.of_kind(Kind::Requirement).filter(|(_, entity)| entity.expects_tests) {
        if entity.has_status(&["verified"]) && model.active_tests_of(id).next().is_none() {
            let message = format!("{} is marked as verified, but has no active test{}", entity.id, model.in_lens());
            found.push(RULE.raise(message, "add an active test case, or lower its status").on(
                model,
                entity,
                entity.span,
            ));
        }
    }
}
