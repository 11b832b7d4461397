"""Watches the line pressure for a blockage."""

LIMIT_MMHG = 300
HOLD_MS = 2000
MESSAGE = "LINE BLOCKED: check the clamp and the tubing"


class OcclusionAlarm:
    """Sounds once the pressure has stayed high, and goes on until it is acknowledged."""

    def __init__(self) -> None:
        self._high_since_ms: int | None = None
        self._sounding = False

    @property
    def message(self) -> str | None:
        """What the display shows, or None while the alarm is silent."""
        return MESSAGE if self._sounding else None

    def sample(self, time_ms: int, pressure_mmhg: int) -> None:
        """Take one reading. Readings must arrive in order of time."""
        if pressure_mmhg < LIMIT_MMHG:
            self._high_since_ms = None
        elif self._high_since_ms is None:
            self._high_since_ms = time_ms
        elif time_ms - self._high_since_ms >= HOLD_MS:
            self._sounding = True

    def acknowledge(self) -> None:
        """Silence the alarm, unless the pressure is still high."""
        if self._high_since_ms is None:
            self._sounding = False
