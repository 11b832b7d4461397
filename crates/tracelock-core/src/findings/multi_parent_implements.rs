use super::Finding;
use crate::model::{Kind, Model, Relation};
use crate::text::listed;

rule! {
    /// ## What it does
    /// Reports a requirement that implements a mitigation and also implements another or refines a requirement. Needs
    /// do not count.
    ///
    /// ## Why it matters
    /// One test would then stand behind several parents, through the back door.
    ///
    /// ## Example
    /// REQ-5 is in the `implemented_by` of MIT-1 and of MIT-2. Merge the mitigations, or split the requirement.
    "multi-parent-implements", Coverage, Default(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (id, entity) in model.conventional(Kind::Requirement).filter(|(id, _)| !model.implements(*id).is_empty()) {
        let refined = entity.links(Relation::Refines).map(|link| link.to.as_str());
        let parents: Vec<_> = model.ids_of(model.implements(id)).chain(refined).collect();
        if parents.len() > 1 {
            let message = format!("{} implements a mitigation and has several parents: {}", entity.id, listed(parents));
            let fix = "merge the mitigations, let the parent requirement implement the mitigation, or split this one";
            found.push(RULE.raise(message, fix).on(model, entity, entity.span));
        }
    }
}
