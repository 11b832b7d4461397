"""The heater's control."""

BOILING = 100


# @rr.implements("REQ-1")
def heats(celsius: float) -> bool:
    return celsius < BOILING
