use super::Finding;
use crate::model::{Field, Kind, Model};

rule! {
    /// ## What it does
    /// Reports a safety integrity level other than 1 to 4.
    ///
    /// ## Why it matters
    /// A gate on `--sil` would pass over the requirement.
    ///
    /// ## Example
    /// `silLevel: 5`. Write 1, 2, 3 or 4.
    "bad-sil" = "E009", Shape, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    found.extend(super::values_outside(
        &RULE,
        model,
        &[Kind::Requirement, Kind::Goal],
        Field::Sil,
        crate::model::SILS,
        "SIL",
    ));
}
