"""Runs pytest as a program's `main`, in the way that Bazel expects of a test."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

import pytest

#: What follows one of these may exist as a path, and still names no tests.
_TAKE_A_VALUE = frozenset(
    {"-k", "-m", "-c", "-p", "-o", "--junitxml", "--junit-xml", "--rootdir", "--confcutdir", "--basetemp"}
    | {"--config-file", "--ignore", "--ignore-glob", "--deselect", "--log-file", "--cov", "--cov-config"}
)


def main(anchor: str | os.PathLike[str], extra_args: Sequence[str] | None = None) -> int:
    """Runs the tests in the directory of the file `anchor`, unless the arguments name some. Returns pytest's status."""
    arguments = [*(extra_args or ()), *sys.argv[1:]]
    if not _names_tests(arguments):
        arguments.insert(0, os.path.dirname(os.path.abspath(anchor)))
    return main_argv(arguments)


def main_argv(argv: Sequence[str] | None = None) -> int:
    """Runs pytest with these arguments, by default the command line's. Returns its status."""
    options = ["-p", "no:cacheprovider", "-p", "tracelock.hooks.pytest_plugin", "-p", "tracelock.hooks.pytest_shards"]
    if output := os.environ.get("XML_OUTPUT_FILE"):
        options += [f"--junitxml={output}", "-o", "junit_family=xunit2"]
    runfiles, workspace = os.environ.get("TEST_SRCDIR"), os.environ.get("TEST_WORKSPACE")
    if runfiles and workspace:
        options.append(f"--rootdir={os.path.join(runfiles, workspace)}")
    return int(pytest.main([*options, *(sys.argv[1:] if argv is None else argv)]))


def _names_tests(arguments: Sequence[str]) -> bool:
    return any(
        before not in _TAKE_A_VALUE and os.path.exists(argument.partition("::")[0])
        for before, argument in zip(["", *arguments], arguments)
    )
