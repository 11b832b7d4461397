use super::Finding;
use crate::model::{Entity, Field, Kind, Model, is_on_hardware};

rule! {
    /// ## What it does
    /// Reports a requirement with a SIL or ASIL and a worst-case execution time that no active test measures. Drafts
    /// are left out.
    ///
    /// ## Why it matters
    /// A time budget is only a claim until it is measured.
    ///
    /// ## Example
    /// Add an L5 test case, or tag the one that measures it with `timing` or `wcet`.
    "unmeasured-wcet" = "W029", Coverage, Default(Warning), advice: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    let measures = |test: &Entity| {
        test.text(Field::Level).is_some_and(is_on_hardware)
            || test.tags.iter().any(|tag| matches!(tag.as_str(), "timing" | "wcet"))
    };
    for (id, entity) in model.of_kind(Kind::Requirement) {
        let Some(wcet) = entity.field(Field::Wcet) else { continue };
        if entity.is_in_scope()
            && entity.field(Field::Sil).or(entity.field(Field::Asil)).is_some()
            && !model.active_tests_of(id).any(measures)
        {
            let message = format!("no active test measures the `wcet` of {}{}", entity.id, model.in_lens());
            found.push(
                RULE.raise(message, "add a test case at L5, or one tagged `timing`").on(model, entity, wcet.span),
            );
        }
    }
}
