use super::Finding;
use crate::model::{Field, Kind, Model};
use crate::text::listed;

rule! {
    /// ## What it does
    /// Reports a test method without a `level`.
    ///
    /// ## Why it matters
    /// The requirements that use the method take their demand from its level.
    ///
    /// ## Example
    /// `{id: TM-1, title: Bench test}`. Add `level: hil`.
    "missing-level", References, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, method) in model.conventional(Kind::TestMethod).filter(|(_, method)| method.field(Field::Level).is_none()) {
        let fix = format!("add `level:` with one of: {}", listed(model.policy.level_names()));
        found.push(RULE.raise(format!("{} has no level", method.id), fix).on(model, method, method.span));
    }
}
