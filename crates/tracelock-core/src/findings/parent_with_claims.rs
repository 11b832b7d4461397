use super::Finding;
use crate::model::{Kind, Model};

rule! {
    /// ## What it does
    /// Reports a requirement that has claims of its own although other requirements refine it.
    ///
    /// ## Why it matters
    /// It then needs both its own cases and all its children, which is easy to overlook.
    ///
    /// ## Example
    /// REQ-1 has `verified_by`, and REQ-2 refines it. Move the claims to a child, unless they test the parent as a
    /// whole.
    "parent-with-claims", Coverage, Default(Warning), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (id, entity) in model.conventional(Kind::Requirement) {
        if !entity.claims.is_empty() && !model.children(id).is_empty() {
            let message = format!("{} is refined by other requirements and also has claims of its own", entity.id);
            found.push(
                RULE.raise(message, "move the claims to a child, unless they test the requirement as a whole").on(
                    model,
                    entity,
                    entity.span,
                ),
            );
        }
    }
}
