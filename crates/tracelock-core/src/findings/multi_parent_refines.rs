use super::Finding;
use crate::model::{Kind, Model, Relation};
use crate::text::listed;

rule! {
    /// ## What it does
    /// Reports a requirement that refines two or more requirements.
    ///
    /// ## Why it matters
    /// One test would then stand behind several parents, through the back door.
    ///
    /// ## Example
    /// `refines: [REQ-1, REQ-2]`. Split the requirement into one child for each parent.
    "multi-parent-refines", Coverage, Default(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, entity) in model.conventional(Kind::Requirement) {
        if let Some(second) = entity.links(Relation::Refines).nth(1) {
            let parents = listed(entity.links(Relation::Refines).map(|link| &link.to));
            let message = format!("{} refines several requirements: {parents}", entity.id);
            found.push(RULE.raise(message, "keep one parent, and write a child for each other").on(
                model,
                entity,
                second.span,
            ));
        }
    }
}
