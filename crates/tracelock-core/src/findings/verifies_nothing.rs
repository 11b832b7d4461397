use super::Finding;
use crate::model::{Kind, Model, Relation};

rule! {
    /// ## What it does
    /// Reports a test case that names neither a requirement nor a component as what it verifies.
    ///
    /// ## Why it matters
    /// Its results count for nothing.
    ///
    /// ## Example
    /// `verifies: []`. Name the requirement.
    "verifies-nothing" = "E013", References, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, test) in model.of_kind(Kind::Test) {
        if !test.has_link(Relation::Verifies) && !test.has_link(Relation::Exercises) {
            let message = format!("{} verifies nothing", test.id);
            found.push(RULE.raise(message, "list a requirement under `verifies`").on(model, test, test.span));
        }
    }
}
