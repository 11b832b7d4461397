use super::Finding;
use crate::attribute::Attribution;
use crate::text::listed;

rule! {
    /// ## What it does
    /// Reports ids that are declared on a test suite, or on a test that has subtests. They reach no case.
    ///
    /// ## Why it matters
    /// The author believes that the requirement is covered, and it is not.
    ///
    /// ## Example
    /// `RecordProperty("requirement", …)` in `SetUpTestSuite`. Move it into each test.
    "suite-level-requirement", Evidence, Default(Warning), evidence: check
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    for target in attribution.evidence.targets() {
        let Some((report, ids)) = &target.suite_tags else { continue };
        let message = format!("{} declares {} on a suite, where it reaches no case", target.label, listed(ids));
        let finding = RULE.raise(message, "tag each test, or claim the cases under `verified_by`").declaring(ids);
        let place = crate::source::Place::file(&attribution.evidence[*report].path);
        found.push(Finding { target: Some(target.label.clone()), ..finding.at(place) });
    }
}
