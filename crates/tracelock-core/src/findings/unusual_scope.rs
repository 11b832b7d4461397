use super::Finding;
use crate::model::{Field, Kind, Model};

rule! {
    /// ## What it does
    /// Reports a plan whose scope is not `unit`, `smoke`, `integration`, `hil`, `certification`, `security` or
    /// `regression`.
    ///
    /// ## Why it matters
    /// Readers and scripts look for plans by these words.
    ///
    /// ## Example
    /// `scope: nightly`. Write `regression`.
    "unusual-scope" = "W610", Shape, Default(Warning), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    found.extend(super::values_outside(
        &RULE,
        model,
        &[Kind::Plan],
        Field::Scope,
        &["unit", "smoke", "integration", "hil", "certification", "security", "regression"],
        "scope",
    ));
}
