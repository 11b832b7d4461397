use super::Finding;
use crate::model::{Field, Kind, Model};

rule! {
    /// ## What it does
    /// Reports a test case whose level is neither `L1` to `L5` nor in `config.levels`.
    ///
    /// ## Why it matters
    /// Plans select by level, and the depth of verification counts levels.
    ///
    /// ## Example
    /// `testLevel: unit`. Write `L1`.
    "bad-test-level" = "E008", Shape, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    found.extend(super::values_outside(
        &RULE,
        model,
        &[Kind::Test],
        Field::Level,
        &model.policy.test_levels().collect::<Vec<_>>(),
        "level",
    ));
}
