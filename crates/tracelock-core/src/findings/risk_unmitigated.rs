use super::Finding;
use crate::model::{Kind, Model};

rule! {
    /// ## What it does
    /// Reports a risk that no mitigation names.
    ///
    /// ## Why it matters
    /// The risk has been identified but not controlled.
    ///
    /// ## Example
    /// No mitigation has `mitigates: [RISK-2]`. Add one.
    "risk-unmitigated", Coverage, Default(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (id, entity) in model.conventional(Kind::Risk) {
        if model.children(id).is_empty() {
            let message = format!("no mitigation addresses {}", entity.id);
            found.push(RULE.raise(message, "name it under `mitigates` in a mitigation").on(model, entity, entity.span));
        }
    }
}
