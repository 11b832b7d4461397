use super::Finding;
use crate::model::{Entity, Field, Kind, Model, is_on_hardware};

rule! {
    /// ## What it does
    /// Reports a Markdown requirement that has children, is past review, and has no active test of its own at L3, L4 or
    /// L5.
    ///
    /// ## Why it matters
    /// Parts that pass one by one may still fail together.
    ///
    /// ## Example
    /// Add an L4 test case that verifies the parent.
    "parent-without-integration-test" = "W305", Coverage, Default(Warning), advice: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    let is_deep = |test: &Entity| {
        test.text(Field::Level).is_some_and(|level| matches!(level, "L3" | "L4" | "sil") || is_on_hardware(level))
    };
    for (id, entity) in
        model.of_kind(Kind::Requirement).filter(|(id, entity)| entity.expects_tests && !model.children(*id).is_empty())
    {
        if entity.has_status(&["approved", "implemented", "verified"]) && !model.active_tests_of(id).any(is_deep) {
            let message =
                format!("{} has children, but no active test of its own at L3, L4 or L5{}", entity.id, model.in_lens());
            found.push(RULE.raise(message, "add a test case of the whole").on(model, entity, entity.span));
        }
    }
}
