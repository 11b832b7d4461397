use super::Finding;
use crate::model::{Model, Relation};

rule! {
    /// ## What it does
    /// Reports a link that leads nowhere, where no verdict depends on it: from an argument, an assumption or a
    /// component, or to a decision record.
    ///
    /// ## Why it matters
    /// The safety case or the trace lacks what was meant.
    ///
    /// ## Example
    /// `evidence: [REQ-DOSE-009]` after that requirement was deleted. Remove it.
    "unresolved-link", References, Default(Warning), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, entity) in model.entities() {
        // Types come from libraries that need not be part of the model.
        let links =
            entity.links.iter().filter(|link| !link.relation.must_resolve() && link.relation != Relation::Structure);
        found.extend(
            links
                .filter(|link| link.resolved.is_none())
                .map(|link| super::dangling_reference::raise(&RULE, model, entity, link)),
        );
    }
}
