use super::Finding;
use crate::model::Model;

rule! {
    /// ## What it does
    /// Reports two entities with one id. Between two YAML entities that get a verdict, the code is `shape`.
    ///
    /// ## Why it matters
    /// Links and results could mean either, and the later one is left out.
    ///
    /// ## Example
    /// A file was copied and kept its `id`. Give the copy its own.
    "duplicate-id" = "E101", Shape, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for later in &model.duplicates {
        let first = model.find(&later.id).map(|id| &model[id]);
        let is_native = later.follows_conventions && first.is_some_and(|first| first.follows_conventions);
        let first =
            first.and_then(|first| model.place(first.span)).map(|place| format!(" at {place}")).unwrap_or_default();
        let rule = if is_native { &super::shape::RULE } else { &RULE };
        let message = format!("the id {} is already used{first}", later.id);
        found.push(rule.raise(message, "give each entity an id of its own").on(model, later, later.span));
    }
}
