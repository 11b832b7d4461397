use super::{Finding};
use crate::model::{Model};

rule! {
    /// ## What it does
    /// Reports a model file that cannot be read as a model: bad YAML, a repeated key, a value of the wrong form, an
    /// entity without `id` or `title`, an id that is used twice, a bad note, a claim without `target`, or a bad
    /// `config` value.
    ///
    /// ## Why it matters
    /// What cannot be read cannot be verified, and must not vanish in silence.
    ///
    /// ## Example
    /// `requirements: REQ-1` where a list of mappings is expected. The message names the place and the form that fits
    /// there.
    "shape", Shape, Fixed(Error), model: duplicate_ids
}

fn duplicate_ids(model: &Model, found: &mut Vec<Finding>) {
    for later in &model.duplicates {
        let first = model.find(&later.id).and_then(|id| model.place(model[id].span));
        let first = first.map(|place| format!(" at {place}")).unwrap_or_default();
        let message = format!("the id {} is already used{first}", later.id);
        found.push(RULE.raise(message, "give each entity an id of its own").on(model, later, later.span));
    }
}
