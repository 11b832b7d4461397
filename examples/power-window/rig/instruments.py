"""Drives a simulated rig. Robot Framework loads this module as a keyword library."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

CYCLE = Path(__file__).resolve().parent.parent / "sim" / "cycle.js"


@dataclass(frozen=True)
class Reading:
    opening_mm: float
    peak_force_n: float


def close_with_one_touch(rig: str, obstacle_mm: int | None = None) -> Reading:
    """Runs one closing cycle from fully open, with an obstacle at the given opening."""
    command = ["node", str(CYCLE), rig]
    if obstacle_mm is not None:
        command.append(str(obstacle_mm))
    reading = json.loads(subprocess.check_output(command, timeout=60))
    return Reading(reading["opening"], reading["peakForce"])
