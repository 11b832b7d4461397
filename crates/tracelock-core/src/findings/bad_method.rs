use super::Finding;
use crate::model::{Field, Kind, Model};
use crate::suggest::one_of;

rule! {
    /// ## What it does
    /// Reports a `method` that is neither a test method's id nor a level.
    ///
    /// ## Why it matters
    /// The method sets the level that a pass must reach.
    ///
    /// ## Example
    /// `method: TM-9` when there is no TM-9. Define it under `test_methods`, or name a level such as `hil`.
    "bad-method", References, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    let mut methods = None;
    for (_, entity) in model.conventional(Kind::Requirement) {
        let Some(method) = entity.field(Field::Method) else { continue };
        if model.method(entity).is_none() && model.policy.defined_level(&method.value).is_none() {
            let allowed: &Vec<_> = methods.get_or_insert_with(|| {
                let ids = model.of_kind(Kind::TestMethod).map(|(_, method)| method.id.as_str());
                model.policy.level_names().chain(ids.take(100)).collect()
            });
            let message =
                format!("the method `{}` of {} is neither a test method nor a level", method.value, entity.id);
            found.push(RULE.raise(message, one_of(&method.value, allowed)).on(model, entity, method.span));
        }
    }
}
