use super::Finding;
use crate::model::{Field, Kind, Model};

rule! {
    /// ## What it does
    /// Reports an automotive safety integrity level other than A to D.
    ///
    /// ## Why it matters
    /// A gate on `--sil` would pass over the requirement.
    ///
    /// ## Example
    /// `asilLevel: ASIL-D`. Write `D`.
    "bad-asil" = "E010", Shape, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    found.extend(super::values_outside(
        &RULE,
        model,
        &[Kind::Requirement, Kind::Goal],
        Field::Asil,
        crate::model::ASILS,
        "ASIL",
    ));
}
