"""The alarm for air that strays from the set point."""

from __future__ import annotations

from collections.abc import Iterable

TOLERANCE = 1.5
# Opening a porthole cools the air for a few seconds, which is no fault.
PATIENCE_S = 20


# @rr(REQ-4)
def seconds_to_alarm(readings: Iterable[float], set_point: float) -> int | None:
    """When the alarm sounds, given one reading a second."""
    astray = 0
    for second, air in enumerate(readings, start=1):
        astray = 0 if abs(air - set_point) <= TOLERANCE else astray + 1
        if astray > PATIENCE_S:
            return second
    return None
