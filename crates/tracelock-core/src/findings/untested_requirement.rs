use super::Finding;
use crate::model::{Kind, Model};

rule! {
    /// ## What it does
    /// Reports an approved or implemented Markdown requirement that has no children and no active test.
    ///
    /// ## Why it matters
    /// Nothing that runs today can prove it.
    ///
    /// ## Example
    /// Its only test case is a draft. Write the test, and make it `active`.
    "untested-requirement" = "W002", Coverage, Default(Warning), advice: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (id, entity) in model.of_kind(Kind::Requirement).filter(|(_, entity)| entity.expects_tests) {
        if entity.has_status(&["approved", "implemented"])
            && model.children(id).is_empty()
            && model.active_tests_of(id).next().is_none()
        {
            let message = format!("{} has no active test{}", entity.id, model.in_lens());
            found.push(RULE.raise(message, "add a test case that verifies it, or make one `active`").on(
                model,
                entity,
                entity.span,
            ));
        }
    }
}
