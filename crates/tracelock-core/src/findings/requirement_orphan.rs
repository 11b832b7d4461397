use super::Finding;
use crate::model::{Kind, Model, Relation};

rule! {
    /// ## What it does
    /// Reports a requirement that satisfies no need, refines no requirement and implements no mitigation.
    ///
    /// ## Why it matters
    /// Nobody can tell why it exists, or what is affected when it fails.
    ///
    /// ## Example
    /// `{id: REQ-4, title: Beep}`. Add `satisfies` or `refines`. A project without needs can set `config.rules:
    /// {requirement-orphan: off}`.
    "requirement-orphan", Coverage, Default(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (id, entity) in model.conventional(Kind::Requirement) {
        if !entity.has_link(Relation::Satisfies)
            && !entity.has_link(Relation::Refines)
            && model.implements(id).is_empty()
            && entity.quotes().is_empty()
        {
            let message = format!("{} traces to no need, requirement or mitigation", entity.id);
            found.push(
                RULE.raise(message, "add `satisfies` or `refines`, or list it in a mitigation's `implemented_by`").on(
                    model,
                    entity,
                    entity.span,
                ),
            );
        }
    }
}
