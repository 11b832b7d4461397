use super::{Finding};
use crate::model::{Model};

rule! {
    /// ## What it does
    /// Reports a link to an entity of the wrong kind, and a requirement that refines itself.
    ///
    /// ## Why it matters
    /// Verdicts roll up along links, and each relation joins two particular kinds.
    ///
    /// ## Example
    /// `satisfies: [REQ-1]`. A requirement satisfies a need; for a parent requirement write `refines`.
    "bad-reference", References, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (id, entity) in model.entities() {
        for link in entity.links.iter().filter(|link| link.resolved.is_none()) {
            let Some(to) = model.find(&link.to) else { continue };
            let (wanted, actual) = (link.relation.points_to(), model[to].kind);
            let message = match to == id && wanted == actual {
                true => format!("{} refines itself", entity.id),
                false => format!("{} names the {} {} in `{}`", entity.id, actual.noun(), link.to, link.relation),
            };
            let fix = format!("name another entity there; it must be a {}", wanted.noun());
            found.push(RULE.raise(message, fix).on(model, entity, link.span));
        }
    }
}
