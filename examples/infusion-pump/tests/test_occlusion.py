"""Each of these tests names its requirement with a tag, so the model has no claim on them."""

from collections.abc import Callable

from pump.occlusion import OcclusionAlarm

RecordProperty = Callable[[str, object], None]


def alarm_after(*readings: tuple[int, int]) -> OcclusionAlarm:
    alarm = OcclusionAlarm()
    for time_ms, pressure_mmhg in readings:
        alarm.sample(time_ms, pressure_mmhg)
    return alarm


def test_sounds_after_two_seconds(record_property: RecordProperty) -> None:
    record_property("requirement", "REQ-4")
    assert alarm_after((0, 300), (1999, 300)).message is None
    assert alarm_after((0, 300), (2000, 300)).message is not None


def test_ignores_short_spikes(record_property: RecordProperty) -> None:
    record_property("requirement", "REQ-4")
    assert alarm_after((0, 450), (1000, 299), (1500, 450), (3000, 450)).message is None


def test_sounds_until_acknowledged(record_property: RecordProperty) -> None:
    record_property("requirement", "REQ-5")
    alarm = alarm_after((0, 400), (2000, 400), (3000, 80))
    assert alarm.message is not None
    alarm.acknowledge()
    assert alarm.message is None


def test_cannot_be_silenced_while_blocked(record_property: RecordProperty) -> None:
    record_property("requirement", "REQ-5")
    alarm = alarm_after((0, 400), (2000, 400))
    alarm.acknowledge()
    assert alarm.message is not None
