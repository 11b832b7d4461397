"""Turns a prescription into the rate at which the pump runs."""

from dataclasses import dataclass
from decimal import ROUND_DOWN, Decimal

STEP_ML_H = Decimal("0.1")
MAX_RATE_ML_H = Decimal(999)


class PrescriptionError(ValueError):
    """The pump must not run on this prescription."""


@dataclass(frozen=True)
class Prescription:
    """A dose by body weight, and the solution that delivers it."""

    dose_mg_kg_h: Decimal
    weight_kg: Decimal
    concentration_mg_ml: Decimal


def rate_ml_h(prescription: Prescription) -> Decimal:
    """Return the flow rate, rounded down so that rounding never adds to the dose."""
    dose = _positive("dose", prescription.dose_mg_kg_h)
    weight = _positive("weight", prescription.weight_kg)
    concentration = _positive("concentration", prescription.concentration_mg_ml)
    exact = dose * weight / concentration
    if not STEP_ML_H <= exact <= MAX_RATE_ML_H:
        raise PrescriptionError(f"the rate is outside {STEP_ML_H} to {MAX_RATE_ML_H} ml/h")
    return exact.quantize(STEP_ML_H, rounding=ROUND_DOWN)


def _positive(name: str, value: Decimal) -> Decimal:
    if not value.is_finite() or value <= 0:
        raise PrescriptionError(f"the {name} must be a positive number")
    return value
