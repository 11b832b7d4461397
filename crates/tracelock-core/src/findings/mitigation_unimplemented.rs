use super::Finding;
use crate::model::{Kind, Model, Relation};

rule! {
    /// ## What it does
    /// Reports a mitigation with an empty `implemented_by`.
    ///
    /// ## Why it matters
    /// A control that no requirement demands may never be built.
    ///
    /// ## Example
    /// `{id: MIT-1, title: Fuse, mitigates: [RISK-1]}`. Add `implemented_by: [REQ-7]`.
    "mitigation-unimplemented", Coverage, Default(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, entity) in model.conventional(Kind::Mitigation) {
        if !entity.has_link(Relation::ImplementedBy) {
            let message = format!("no requirement implements {}", entity.id);
            found.push(RULE.raise(message, "list its requirements under `implemented_by`").on(
                model,
                entity,
                entity.span,
            ));
        }
    }
}
