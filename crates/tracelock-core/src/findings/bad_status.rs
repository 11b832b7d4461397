use super::{Finding};
use crate::model::{Model, Field, Lifecycle};
use crate::suggest::{one_of};

rule! {
    /// ## What it does
    /// Reports a `status` other than `draft`, `proposed`, `approved`, `implemented` or `obsolete`.
    ///
    /// ## Why it matters
    /// The status decides whether the gate holds the project to a requirement.
    ///
    /// ## Example
    /// `status: aproved`. Correct the spelling.
    "bad-status", Shape, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, entity) in model.entities().filter(|(_, entity)| entity.follows_conventions) {
        if let Some(status) = entity.field(Field::Status).filter(|_| entity.lifecycle().is_none()) {
            let message = format!("{} has the unknown status `{}`", entity.id, status.value);
            found.push(RULE.raise(message, one_of(&status.value, Lifecycle::NAMES)).on(model, entity, status.span));
        }
    }
}
