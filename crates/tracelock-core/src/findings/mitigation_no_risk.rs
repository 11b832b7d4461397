use super::Finding;
use crate::model::{Kind, Model, Relation};

rule! {
    /// ## What it does
    /// Reports a mitigation with an empty `mitigates`.
    ///
    /// ## Why it matters
    /// A control that belongs to no risk is missing from the risk analysis.
    ///
    /// ## Example
    /// `{id: MIT-1, title: Fuse}`. Add `mitigates: [RISK-1]`.
    "mitigation-no-risk", References, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, entity) in model.conventional(Kind::Mitigation) {
        if !entity.has_link(Relation::Mitigates) {
            let message = format!("{} mitigates no risk", entity.id);
            found.push(RULE.raise(message, "list its risks under `mitigates`").on(model, entity, entity.span));
        }
    }
}
