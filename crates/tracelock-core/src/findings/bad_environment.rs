use super::Finding;
use crate::model::{Field, Kind, Model};

rule! {
    /// ## What it does
    /// Reports a test environment that lacks a field, or has a status, kind or calibration that is not known.
    ///
    /// ## Why it matters
    /// Passes from a retired or uncalibrated rig do not count, and a slip would hide that it is one.
    ///
    /// ## Example
    /// `calibrationStatus: expird`. Write `expired`.
    "bad-environment" = "E893", Shape, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (field, allowed, noun) in [
        (Field::Status, &["planned", "available", "retired"][..], "status"),
        (Field::Type, &["hil", "bench", "chamber", "vehicle", "simulation", "other"], "kind"),
        (Field::Calibration, &["valid", "expired", "unknown"], "calibration status"),
    ] {
        found.extend(super::values_outside(&RULE, model, &[Kind::Environment], field, allowed, noun));
    }
    for (_, rig) in model.of_kind(Kind::Environment) {
        if let Some(due) = rig
            .field(Field::CalibrationDue)
            .filter(|due| due.value.len() != 10 || due.value.parse::<jiff::civil::Date>().is_err())
        {
            let message = format!("{} is due for calibration on `{}`, which is no date", rig.id, due.value);
            found.push(RULE.raise(message, "write it like 2027-03-31").on(model, rig, due.span));
        }
    }
}
