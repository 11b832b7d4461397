"""Checks that `tracelock test-spec` reads each sample as docutils does.

Usage: compare_specifications.py TRACELOCK
"""

import json
import subprocess
import sys
from pathlib import Path

import specification

SAMPLES = Path(__file__).parent / "specifications"


def read(tracelock, path):
    """The specification, or None if it is refused. A crash is no refusal."""
    command = [tracelock, "test-spec", "--json", path]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if run.returncode == 1 and "[bad-specification]" in run.stdout + run.stderr:
        return None
    if run.returncode != 0:
        sys.exit(f"{path}: exit {run.returncode}\n{run.stderr}")
    (found,) = json.loads(run.stdout)
    return found


def main(tracelock):
    faults = []
    for folder, is_good in [("good", True), ("bad", False)]:
        paths = sorted((SAMPLES / folder).glob("*.rst"))
        if not paths:
            faults.append(f"{SAMPLES / folder} has no samples")
        for path in paths:
            theirs, ours = specification.read(path), read(tracelock, path)
            if ours != theirs or (theirs is not None) != is_good:
                faults.append(f"{path}\n  docutils:  {theirs}\n  tracelock: {ours}")
        print(f"compared {len(paths)} {folder} specifications")
    return "\n".join(faults) or None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
