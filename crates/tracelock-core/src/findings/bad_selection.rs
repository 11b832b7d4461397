use super::Finding;
use crate::model::{Field, Kind, Model};

rule! {
    /// ## What it does
    /// Reports a level or a domain in the `selection` of a plan that no test or requirement can have.
    ///
    /// ## Why it matters
    /// The plan would leave out the tests that were meant.
    ///
    /// ## Example
    /// `testLevels: [L6]`. Write `L5`. A domain is `system`, `hardware` or `software`.
    "bad-selection" ["E602", "E605"], Shape, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    let levels: Vec<_> = model.policy.test_levels().collect();
    for (field, allowed, noun, alias) in [
        (Field::SelectLevel, &levels[..], "level", "E602"),
        (Field::SelectDomain, &["system", "hardware", "software"], "domain", "E605"),
    ] {
        found.extend(
            super::values_outside(&RULE, model, &[Kind::Plan], field, allowed, noun)
                .into_iter()
                .map(|it| it.known_as(alias)),
        );
    }
}
