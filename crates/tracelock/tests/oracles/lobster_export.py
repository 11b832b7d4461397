"""Checks that LOBSTER accepts the export of the lane keeping example only if it passes.

Usage: lobster_export.py TRACELOCK EXAMPLE
LOBSTER's programs must be on the PATH. The example is copied, not changed.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# Its requirement has a second test, which goes on passing.
TEST = "Torque:DeadBand"
CHECK = "EXPECT_EQ(Assist{}.Step(0.25, 0.0), 0.0);"
# What stands in place of the check, and what LOBSTER must then say of the test.
STATES = {
    "passed": (CHECK, None),
    "failed": ("ADD_FAILURE();", "tracelock: it failed"),
    "skipped": ("GTEST_SKIP();", "tracelock: it was skipped"),
}


def check(tracelock, folder, statement, complaint):
    def run(expected, *command):
        done = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, "TRACELOCK": tracelock},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
        if done.returncode != expected:
            sys.exit(f"{done.stdout}{command}: exit {done.returncode}, not {expected}")
        return done.stdout

    tests = folder / "tests/assist_test.cc"
    source = tests.read_text(encoding="utf-8")
    tests.write_text(source.replace(CHECK, statement), encoding="utf-8")
    verdict = 1 if complaint else 0
    run(verdict, "sh", "run.sh")
    run(0, tracelock, "report", "--out", "build/trace.lobster")
    run(0, "lobster-report", "--out", "build/report.lobster")
    said = run(verdict, "lobster-ci-report", "build/report.lobster")
    if complaint and complaint not in said:
        sys.exit(f"{said}lobster-ci-report did not say `{complaint}` of {TEST}")


def main(tracelock, example):
    for state, (statement, complaint) in STATES.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = shutil.copytree(example, Path(scratch) / "example")
            check(tracelock, folder, statement, complaint)
        print(f"{TEST} {state}: LOBSTER {'refuses' if complaint else 'accepts'} it")


if __name__ == "__main__":
    main(*sys.argv[1:])
