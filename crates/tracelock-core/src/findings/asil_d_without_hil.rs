use super::Finding;
use crate::model::{Field, Kind, Model, is_on_hardware};

rule! {
    /// ## What it does
    /// Reports an ASIL D requirement that has active tests, but none on hardware in the loop.
    ///
    /// ## Why it matters
    /// The highest integrity level calls for a test on the real target.
    ///
    /// ## Example
    /// Add an L5 test case that verifies it.
    "asil-d-without-hil" = "W702", Coverage, Default(Warning), advice: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (id, entity) in model.of_kind(Kind::Requirement).filter(|(_, entity)| entity.text(Field::Asil) == Some("D")) {
        let mut tests = model.active_tests_of(id).peekable();
        if tests.peek().is_some() && !tests.filter_map(|test| test.text(Field::Level)).any(is_on_hardware) {
            let message = format!("{} is ASIL D, but has no active test at L5{}", entity.id, model.in_lens());
            found.push(RULE.raise(message, "add a test case on hardware in the loop").on(model, entity, entity.span));
        }
    }
}
