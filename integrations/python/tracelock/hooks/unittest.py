"""Runs unittest tests and writes JUnit. As a program: `python -m tracelock.hooks.unittest --discover tests`."""

from __future__ import annotations

import argparse
import importlib
import os
import sys
import unittest
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from tracelock.hooks import junit_xml, properties, report_file
from tracelock.hooks.junit_writer import describe
from tracelock.hooks.unittest_result import RecordingResult, module_name


def main(module: str | ModuleType | None = "__main__", argv: Sequence[str] | None = None) -> int:
    """Runs the tests of `module`, or those that `argv` picks. Returns 0 if there were some and none failed, else 1."""
    options = _parse(argv)
    output = options.junit_xml and os.path.abspath(options.junit_xml)
    suite_name, began = _suite_name(module, options.discover), junit_xml.now()
    if output:
        junit_xml.mark_unfinished(output, suite_name)
    try:
        build = properties.build_stamps()
    except ValueError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1

    result = RecordingResult(verbosity=0 if options.quiet else 2 if options.verbose else 1, build=build)
    problem = ""
    try:
        suite = _load(module, options)
        result.expect(suite)
        result.run(suite)
        problem = "" if result.expected else "no tests were found"
    except (KeyboardInterrupt, SystemExit) as error:
        problem = f"{junit_xml.UNFINISHED}: {describe(error)}"
    cases = result.cases()
    if problem:
        print(f"error: {problem}", file=sys.stderr)
        cases.append(junit_xml.run_error(suite_name, problem, build))
    if output:
        report_file.replace(output, junit_xml.serialise(junit_xml.document(suite_name, cases, began)))
    return int(any(case.status in ("failed", "error") for case in cases))


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Run unittest tests, and write JUnit XML for tracelock.")
    output = os.environ.get("XML_OUTPUT_FILE")
    parser.add_argument("--junit-xml", metavar="PATH", default=output, help="the report (default: $XML_OUTPUT_FILE)")
    parser.add_argument("--discover", metavar="DIR", help="run the tests below this directory")
    parser.add_argument("--pattern", default="test*.py", help="the files to discover (default: %(default)s)")
    parser.add_argument("-q", "--quiet", action="store_true", help="print only failures")
    parser.add_argument("-v", "--verbose", action="store_true", help="print each test's name")
    parser.add_argument("tests", nargs="*", help="the classes or methods to run (default: all)")
    options = parser.parse_intermixed_args(argv)
    if options.discover and options.tests:
        parser.error("give --discover or test names, not both")
    if options.discover and not os.path.isdir(options.discover):
        parser.error(f"--discover: {options.discover} is not a directory")
    return options


def _suite_name(module: str | ModuleType | None, directory: str | None) -> str:
    if directory or module is None:
        return Path(os.path.abspath(directory or ".")).name
    return module_name(module if isinstance(module, str) else module.__name__).rpartition(".")[2]


def _load(module: str | ModuleType | None, options: argparse.Namespace) -> unittest.TestSuite:
    loader = unittest.TestLoader()
    if options.discover:
        return loader.discover(options.discover, options.pattern)
    loaded = importlib.import_module(module) if isinstance(module, str) else module
    if options.tests:
        return loader.loadTestsFromNames(options.tests, loaded)
    return loader.discover(".", options.pattern) if loaded is None else loader.loadTestsFromModule(loaded)


if __name__ == "__main__":
    sys.exit(main(None))
