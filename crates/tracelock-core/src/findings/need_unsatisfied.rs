use super::Finding;
use crate::model::{Kind, Model};

rule! {
    /// ## What it does
    /// Reports a user need that no requirement satisfies.
    ///
    /// ## Why it matters
    /// Nothing in the design answers the need.
    ///
    /// ## Example
    /// No requirement has `satisfies: [UN-3]`. Add the link, or write the requirement.
    "need-unsatisfied", Coverage, Default(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (id, entity) in model.conventional(Kind::Need) {
        if model.children(id).is_empty() {
            let message = format!("no requirement satisfies {}", entity.id);
            found.push(RULE.raise(message, "name it under `satisfies` in a requirement").on(
                model,
                entity,
                entity.span,
            ));
        }
    }
}
