use super::Finding;
use crate::model::{Model, Relation};

rule! {
    /// ## What it does
    /// Under `validate --config`, reports an element of the configuration whose type, supertype or allocation is not
    /// part of it.
    ///
    /// ## Why it matters
    /// Such a variant cannot be built.
    ///
    /// ## Example
    /// A part is typed by the radio, but has no condition. Give it the same `appliesWhen`.
    "escaping-structure" = "E226", References, Default(Error), advice: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    super::escaping_link::escaping(&RULE, model, &[Relation::Structure], found);
}
