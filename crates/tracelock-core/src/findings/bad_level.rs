use super::Finding;
use crate::model::{Field, Model};
use crate::suggest::one_of;

rule! {
    /// ## What it does
    /// Reports a test method or a claim whose `level` is not in `config.levels`.
    ///
    /// ## Why it matters
    /// An undefined level has no rank, so it could be compared with nothing.
    ///
    /// ## Example
    /// `level: hw`. Use a defined level, or add this one to `config.levels`.
    "bad-level", References, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, entity) in model.entities().filter(|(_, entity)| entity.follows_conventions) {
        let levels = entity.claims.iter().filter_map(|group| group.level.as_ref()).chain(entity.field(Field::Level));
        for level in levels.filter(|level| model.policy.defined_level(&level.value).is_none()) {
            let message = format!("{} names the unknown level `{}`", entity.id, level.value);
            found.push(
                RULE.raise(message, one_of(&level.value, model.policy.level_names())).on(model, entity, level.span),
            );
        }
    }
}
