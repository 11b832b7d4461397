"""Makes the file of `--junitxml` say when a run cannot be trusted.

pytest has no public way to add a case or to choose how the file is written, so this extends its writer, `LogXML`.
"""

from __future__ import annotations

import functools
import os
import re
import tempfile
import xml.etree.ElementTree as ET
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, cast

import pytest
from _pytest.junitxml import LogXML, xml_key

from tracelock.hooks import junit_xml, properties, report_file
from tracelock.hooks.ids import NOTHING

_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#09;"}
)
_SLOT = re.compile(r"<tracelock-(\d+) />")
_NAMES = {"classname", "name"}
_FINISHED = (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED)


def guard(config: pytest.Config, build: Mapping[str, str], marked_early: str | None) -> None:
    """Turns pytest's writer into a `GuardedXML`. It stays the same object, as other plugins may hold it."""
    writer = config.stash.get(xml_key, None)
    if writer is None:  # An xdist worker.
        return
    if marked_early not in (None, writer.logfile) and os.path.isfile(marked_early):
        os.remove(marked_early)  # A conftest has chosen another path.
    config.pluginmanager.unregister(writer)
    writer.__class__ = GuardedXML
    cast(GuardedXML, writer).begin(build)
    config.pluginmanager.register(writer)


class GuardedXML(LogXML):
    """pytest's writer, with an error for a broken run, and an atomic write."""

    def begin(self, build: Mapping[str, str]) -> None:
        self._stamps = properties.of_case(NOTHING, build, "")
        self._problems: list[str] = []
        #: The set-up report of each test that has not been torn down, by test and xdist worker.
        self._running: dict[tuple[str, object], pytest.TestReport] = {}
        self._finished: list[str] = []
        self._recorded: list[tuple[str, object]] = []
        self._slots: dict[tuple[tuple[str, str], ...], ET.Element] = {}
        self._last: tuple[object, Any] = None, None
        if self.logging == "no":
            self.log_passing_tests = False  # The file is the same, and pytest does not gather output to drop it.

    def pytest_sessionstart(self) -> None:
        try:
            junit_xml.mark_unfinished(self.logfile, self.suite_name)
        except OSError as error:
            raise pytest.UsageError(f"--junitxml: cannot write {self.logfile}: {error}") from None
        super().pytest_sessionstart()

    def pytest_collectreport(self, report: Any) -> None:
        super().pytest_collectreport(report)
        if not report.passed:
            self._add_properties(self.node_reporter(report), self._stamps)
        if report.failed:
            self._problems.append(f"{report.nodeid or 'the session'} could not be collected")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        when = report.when
        if when == "setup":
            self._running[report.nodeid, getattr(report, "node", None)] = report
        elif when == "teardown":
            self._running.pop((report.nodeid, getattr(report, "node", None)), None)
            self._finished.append(report.nodeid)
            self._tear_down(report)
            return
        elif when != "call":  # xdist's stand-in for a test whose worker died.
            self._running.setdefault((report.nodeid, getattr(report, "node", None)), report)
        elif hasattr(report, "wasxfail") and report.passed:
            self._opentestcase(report)._add_simple("skipped", "marked xfail, but passed; remove the marker", "")
            self.update_testcase_duration(report)
            return
        LogXML.pytest_runtest_logreport(self, report)

    def node_reporter(self, report: Any) -> Any:
        """pytest asks several times for each report. This and `_opentestcase` pay for what the plugin adds."""
        if report is not self._last[0]:
            self._last = report, LogXML.node_reporter(self, report)
        return self._last[1]

    def _opentestcase(self, report: Any) -> Any:
        """Works a case's name out once, where pytest does so for each phase."""
        reporter = self.node_reporter(report)
        if self.family == "xunit1" or reporter.attrs.keys() != _NAMES:
            reporter.record_testreport(report)
        return reporter

    def _tear_down(self, report: pytest.TestReport) -> None:
        """Hides the properties from pytest, whose versions add them at different points, for `finalize` to add."""
        self._recorded, report.user_properties = report.user_properties, []
        try:
            LogXML.pytest_runtest_logreport(self, report)
        finally:
            report.user_properties, self._recorded = self._recorded, []

    def finalize(self, report: pytest.TestReport) -> None:
        # If a test and its teardown both fail, the test is a case of its own, and its report has properties.
        recorded = report.user_properties
        if recorded or self._recorded:
            self._add_properties(self.node_reporter(report), recorded or self._recorded)
        report.user_properties = []
        LogXML.finalize(self, report)
        report.user_properties = recorded
        self._last = None, None

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self._problems.append(excinfo.exconly())

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        if error:
            self._problems.append(f"the worker {node.gateway.id} died")

    def pytest_sessionfinish(self, session: pytest.Session) -> None:  # type: ignore[override]
        self._find_problems(session)
        self._close_running()
        if self._problems:
            reporter = self.node_reporter("tracelock")
            reporter.attrs.update(classname=self.suite_name, name=junit_xml.INCOMPLETE)
            self._add_properties(reporter, [*self._stamps, properties.TARGET_SCOPE])
            message = f"{junit_xml.UNFINISHED}: {'; '.join(dict.fromkeys(self._problems))}"
            reporter._add_simple("error", junit_xml.legible(message), message)
        report_file.replace(self.logfile, self._fill_slots(self._draft()).encode())

    def _find_problems(self, session: pytest.Session) -> None:
        # A test that is rerun may finish twice, and one that is named twice must.
        was_stopped = session.shouldfail or session.shouldstop
        finished = len(set(self._finished) if was_stopped else self._finished)
        if finished < session.testscollected:
            self._problems.append(f"{finished} of {session.testscollected} tests ran to their end")
        if getattr(session.config.option, "setuponly", False):
            self._problems.append("only the fixtures ran")
        if session.exitstatus not in _FINISHED and not self._problems:
            self._problems.append(f"pytest ended with status {int(session.exitstatus)}")

    def _close_running(self) -> None:
        """pytest would leave such a test without its properties, and as a pass or without a name."""
        for report in self._running.values():
            reporter = self._opentestcase(report)
            if not any(node.tag in ("error", "failure") for node in reporter.nodes):
                reporter._add_simple("error", "the test did not finish", "")
            self._add_properties(reporter, report.user_properties or self._stamps)

    def _add_properties(self, reporter: Any, pairs: Iterable[tuple[str, object]]) -> None:
        """Leaves one empty element where the properties go. ElementTree takes longer over them than all else here."""
        key = tuple([(str(name), str(value)) for name, value in (*reporter.properties, *pairs)])
        if key:
            slot = self._slots.get(key)
            if slot is None:
                slot = self._slots[key] = ET.Element(f"tracelock-{len(self._slots)}")
            reporter.properties.clear()
            reporter.nodes.insert(0, slot)

    def _fill_slots(self, draft: str) -> str:
        texts = ["<properties>" + "".join(map(_property, pairs)) + "</properties>" for pairs in self._slots]
        return _SLOT.sub(lambda slot: texts[int(slot[1])], draft)

    def _draft(self) -> str:
        path = self.logfile
        with tempfile.TemporaryDirectory() as directory:
            self.logfile = os.path.join(directory, "draft")
            try:
                super().pytest_sessionfinish()
                return Path(self.logfile).read_bytes().decode()
            finally:
                self.logfile = path


@functools.cache
def _property(pair: tuple[str, str]) -> str:
    name, value = (junit_xml.legible(text).translate(_ESCAPES) for text in pair)
    return f'<property name="{name}" value="{value}" />'
