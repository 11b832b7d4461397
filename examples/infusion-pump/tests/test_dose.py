"""The model claims these tests by name, so they do not mention a requirement."""

from decimal import Decimal

import pytest

from pump.dose import Prescription, PrescriptionError, rate_ml_h


def rate(dose: str = "1", weight: str = "1", concentration: str = "1") -> Decimal:
    return rate_ml_h(Prescription(Decimal(dose), Decimal(weight), Decimal(concentration)))


@pytest.mark.parametrize(
    ("dose", "weight", "concentration", "expected"),
    [("2", "70", "4", "35"), ("0.5", "3.2", "2", "0.8")],
    ids=["adult", "newborn"],
)
def test_rate_follows_the_formula(dose: str, weight: str, concentration: str, expected: str) -> None:
    assert rate(dose, weight, concentration) == Decimal(expected)


def test_rounding_is_downwards() -> None:
    assert rate(dose="2", concentration="3") == Decimal("0.6")


@pytest.mark.parametrize("limit", ["0.1", "999"])
def test_limits_are_allowed(limit: str) -> None:
    assert rate(dose=limit) == Decimal(limit)


@pytest.mark.parametrize("dose", ["0.09", "999.01"])
def test_limits_are_enforced(dose: str) -> None:
    with pytest.raises(PrescriptionError, match="outside"):
        rate(dose=dose)


@pytest.mark.parametrize("field", ["dose", "weight", "concentration"])
def test_inputs_must_be_positive(field: str) -> None:
    for value in ["0", "-1", "NaN", "Infinity"]:
        with pytest.raises(PrescriptionError, match=field):
            rate(**{field: value})
