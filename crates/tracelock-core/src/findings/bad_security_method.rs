use super::Finding;
use crate::model::{Field, Kind, Model};

rule! {
    /// ## What it does
    /// Reports a security test method other than `fuzz`, `penetration_test`, `security_regression`,
    /// `vulnerability_scan` or `threat_modeling`.
    ///
    /// ## Why it matters
    /// An assessor looks for these techniques by name.
    ///
    /// ## Example
    /// `securityTestMethod: pentest`. Write `penetration_test`.
    "bad-security-method" = "W809", Shape, Default(Warning), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    found.extend(super::values_outside(
        &RULE,
        model,
        &[Kind::Test],
        Field::SecurityMethod,
        &["fuzz", "penetration_test", "security_regression", "vulnerability_scan", "threat_modeling"],
        "security test method",
    ));
}
