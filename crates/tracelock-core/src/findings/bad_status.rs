use super::Finding;
use crate::model::{Field, Kind, Lifecycle, Model, TESTED_STATUSES, TestStatus};
use crate::suggest::one_of;

rule! {
    /// ## What it does
    /// Reports a `status` other than `draft`, `proposed`, `approved`, `implemented` or `obsolete`. A Markdown
    /// requirement is `draft`, `review`, `approved`, `implemented` or `verified`, and a test case or plan `draft`,
    /// `review`, `approved`, `active` or `retired`.
    ///
    /// ## Why it matters
    /// The status decides whether the gate holds the project to a requirement.
    ///
    /// ## Example
    /// `status: aproved`. Correct the spelling.
    "bad-status" ["E007", "E604"], Shape, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, entity) in model.entities() {
        let (allowed, alias) = match entity.kind {
            Kind::Test => (TestStatus::NAMES, Some("E007")),
            Kind::Plan => (TestStatus::NAMES, Some("E604")),
            _ if entity.expects_tests => (TESTED_STATUSES, Some("E007")),
            _ if entity.follows_conventions => (Lifecycle::NAMES, None),
            _ => continue,
        };
        if let Some(status) = entity.field(Field::Status).filter(|_| !entity.has_status(allowed)) {
            let message = format!("{} has the unknown status `{}`", entity.id, status.value);
            found.push(
                RULE.raise(message, one_of(&status.value, allowed)).on(model, entity, status.span).known_as(alias),
            );
        }
    }
}
