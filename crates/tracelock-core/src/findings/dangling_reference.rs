use super::{Finding};
use crate::model::{Model};

rule! {
    /// ## What it does
    /// Reports a link to an id that no model file defines.
    ///
    /// ## Why it matters
    /// The entity that was meant gets no credit for the link, and no blame for a failure behind it.
    ///
    /// ## Example
    /// `refines: [REQ-21]` after REQ-21 was deleted. Point the link at an id that exists, or remove it.
    "dangling-reference", References, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, entity) in model.entities() {
        for link in entity.links.iter().filter(|link| link.resolved.is_none() && model.find(&link.to).is_none()) {
            let kind = link.relation.points_to();
            let define = format!("define {} under `{}`", link.to, kind.section());
            let fix = match model.similar_id(&link.to, |other| other == kind) {
                Some(similar) => format!("did you mean {similar}? If not, {define}"),
                None => format!("{define}, or remove the link"),
            };
            let message = format!("{} names {} in `{}`, but that id is not defined", entity.id, link.to, link.relation);
            found.push(RULE.raise(message, fix).on(model, entity, link.span));
        }
    }
}
