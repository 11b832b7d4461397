"""Measures the pinch force on a simulated rig, and writes it as a tracelock record beside a raw log."""

import argparse
import hashlib
import json
import sys
from datetime import UTC, datetime
from pathlib import Path

from instruments import close_with_one_touch

OPENINGS_MM = (20, 100, 200)
LIMIT_N = 100


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rig", required=True, help="the id of a TestEnvironment")
    parser.add_argument("--build", required=True, help="the build under test")
    parser.add_argument("--out", required=True, type=Path, help="the records file to write")
    args = parser.parse_args()

    started = now()
    forces = {mm: round(close_with_one_touch(args.rig, mm).peak_force_n, 1) for mm in OPENINGS_MM}

    log = args.out.with_suffix(".csv")
    log.write_text("opening_mm,peak_force_n\n" + "".join(f"{mm},{force}\n" for mm, force in forces.items()))

    if max(forces.values()) > LIMIT_N:
        verdict = "fail"
    elif min(forces.values()) == 0:
        # The glass never reached the gauge, so nothing was measured.
        verdict = "inconclusive"
    else:
        verdict = "pass"

    record = {
        # The rig's own name for the test, which is the TestCase's extRef.
        "testCase": "RIG:PINCH-FORCE",
        "scenario": "The force on a gauge stays within the limit",
        "verdict": verdict,
        "measurements": [
            {"name": f"peak force at {mm} mm", "value": f"{force} N", "limit": {"op": "<=", "value": f"{LIMIT_N} N"}}
            for mm, force in forces.items()
        ],
        "provenance": {
            "build": {"commit": args.build},
            "environment": args.rig,
            "operator": "rig automation",
            "tool": "rig/pinch_force.py (simulated)",
            "startedAt": started,
            "finishedAt": now(),
            "artefacts": [{"uri": log.as_posix(), "hash": f"sha256:{hashlib.sha256(log.read_bytes()).hexdigest()}"}],
        },
    }
    args.out.write_text(json.dumps([record], indent=2) + "\n")
    print(f"Pinch force on {args.rig}: {verdict}, at most {max(forces.values())} N")
    return 0 if verdict == "pass" else 1


if __name__ == "__main__":
    sys.exit(main())
