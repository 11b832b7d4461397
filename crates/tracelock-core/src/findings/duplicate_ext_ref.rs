use super::Finding;
use crate::model::{Field, Model};
use crate::text::listed;

rule! {
    /// ## What it does
    /// Reports an external reference that several entities have.
    ///
    /// ## Why it matters
    /// A result that names it cannot be given to one test case.
    ///
    /// ## Example
    /// Two test cases have `extRef: "RIG:12"`. Correct one.
    "duplicate-ext-ref" = "W028", References, Default(Warning), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (id, entity) in model.entities() {
        for reference in entity.items(Field::ExtRef) {
            let all = model.with_external_reference(&reference.value);
            if all[0] != id && all.iter().find(|&&other| other != all[0]) == Some(&id) {
                let message =
                    format!("`{}` is the external reference of {}", reference.value, listed(model.ids_of(all)));
                found.push(RULE.raise(message, "give each its own").on(model, entity, reference.span));
            }
        }
    }
}
