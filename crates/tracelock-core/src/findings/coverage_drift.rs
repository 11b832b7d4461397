use super::Finding;
use crate::attribute::Attribution;
use crate::lock::coverage::{Sign, Topic};

rule! {
    /// ## What it does
    /// Reports a requirement or a test that a coverage lock lacks or has in vain, and a test whose Given/When/Then or
    /// specification has changed. It fails `gate`.
    ///
    /// ## Why it matters
    /// Committing the lock is what claims the coverage, so somebody has to see each change to it.
    ///
    /// ## Example
    /// A test was renamed. Run `tracelock coverage-lock update`, and review the difference.
    "coverage-drift", Lock, Fixed(Warning), evidence: check
}

pub fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    let model = attribution.model;
    for (component, comparison) in attribution.options.components.iter().zip(&attribution.coverage) {
        for line in
            comparison.lines.iter().filter(|line| model.find(&line.requirement).is_none_or(|id| model.lens.shows(id)))
        {
            let update = format!("if that is intended, run {}", component.update);
            let (rule, fix) = match (line.sign, line.topic) {
                // It is a member that has not passed, or a run that went wrong, and is shown as that.
                (_, Topic::Run) => continue,
                (_, Topic::Result) if line.case.is_none_or(|case| !attribution.decision(case).is_unowned()) => continue,
                (_, Topic::Result) => (&RULE, "make the test run and pass".into()),
                (Sign::Unfit, _) => (
                    &super::unspecified_test::RULE,
                    "record `given` and `then`, or a `test-spec` that is listed".into(),
                ),
                (_, Topic::Text) => (
                    &super::suspect::RULE,
                    format!("check that its tests prove the new text, then run {}", component.update),
                ),
                _ => (&RULE, update),
            };
            let case = line
                .case
                .filter(|_| line.sign == Sign::Added)
                .map(|case| attribution.evidence.key(&attribution.evidence[case]));
            found.push(Finding {
                case,
                ..rule.raise(line.to_string(), fix).at(line.place.clone()).about(&line.requirement)
            });
        }
    }
}
