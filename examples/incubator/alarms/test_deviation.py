import pytest
from deviation import seconds_to_alarm


@pytest.mark.rr("REQ-4")
@pytest.mark.parametrize("air", [34.4, 37.6])
def test_sounds_in_time(air, rr_measure):
    delay = seconds_to_alarm([air] * 60, set_point=36.0)
    assert delay is not None
    rr_measure("delay", delay, unit="s", limit="<= 30 s")


@pytest.mark.rr("REQ-4")
def test_ignores_an_opened_porthole():
    assert seconds_to_alarm([33.0] * 10 + [36.0] * 50, set_point=36.0) is None
