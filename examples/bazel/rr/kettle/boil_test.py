import pytest

from kettle.boil import heats


@pytest.mark.rr("REQ-1")
def test_heats_below_the_boil():
    assert heats(99)


@pytest.mark.rr("REQ-1")
def test_stops_at_the_boil():
    assert not heats(100)
