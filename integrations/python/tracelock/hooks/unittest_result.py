"""Turns what unittest reports into cases."""

from __future__ import annotations

import os
import sys
import time
import unittest
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tracelock.hooks import properties
from tracelock.hooks.decorators import declared_on, declared_on_class
from tracelock.hooks.ids import NOTHING, Declaration
from tracelock.hooks.junit_xml import STATUSES, Case


def module_name(name: str) -> str:
    """A module's name in keys. A script has the name that it would have if it were imported."""
    file = getattr(sys.modules.get(name), "__file__", None)
    return Path(file).stem if name == "__main__" and file else name


class RecordingResult(unittest.TextTestResult):
    """Prints as unittest does, and keeps one case for each test, failed subtest and failed fixture."""

    def __init__(self, verbosity: int, build: Mapping[str, str]) -> None:
        self._runner = unittest.TextTestRunner(verbosity=verbosity, resultclass=lambda *_, **__: self)
        super().__init__(self._runner.stream, True, verbosity)
        self._build = build
        self._cwd = os.getcwd()
        self._began = time.monotonic()
        #: Holding a test keeps its `id` unique. Equal tests may run twice, so they cannot be keys themselves.
        self.expected: dict[int, unittest.TestCase] = {}
        self._cases: dict[int, Case] = {}
        self._extra: list[Case] = []

    def expect(self, suite: unittest.TestSuite) -> None:
        """Notes the tests beforehand, as unittest says nothing of those that it never starts."""
        self.expected = {id(test): test for test in _flatten(suite)}

    def run(self, suite: unittest.TestSuite) -> None:
        self._runner.run(suite)

    def cases(self) -> list[Case]:
        for key, test in self.expected.items():
            if key not in self._cases:
                self._record(test, "error", "the test has no result: the run stopped first")
        return [*self._cases.values(), *self._extra]

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self._began = time.monotonic()

    def addSuccess(self, test: unittest.TestCase) -> None:
        super().addSuccess(test)
        self._report(test, "passed", "")

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        super().addFailure(test, err)
        self._report(test, "failed", self.failures[-1][1])

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        super().addError(test, err)
        self._report(test, "error", self.errors[-1][1])

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        super().addSkip(test, reason)
        self._report(test, "skipped", str(reason))

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        super().addExpectedFailure(test, err)
        self._report(test, "skipped", "expected failure")

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        super().addUnexpectedSuccess(test)
        self._report(test, "failed", "unexpected success")

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        super().addSubTest(test, subtest, err)
        if err is not None and issubclass(err[0], test.failureException):
            self._report(subtest, "failed", self.failures[-1][1])
        elif err is not None:
            self._report(subtest, "error", self.errors[-1][1])

    def _report(self, test: Any, status: str, message: str) -> None:
        if not isinstance(test, unittest.TestCase):
            self._report_fixture(test.id(), status, message)
        elif type(test).__name__ == "_SubTest":
            parent: unittest.TestCase = vars(test)["test_case"]
            label = test.id()[len(parent.id()) :].strip()
            if status != "skipped":
                case = self._of_test(parent, status, message)
                self._extra.append(case._replace(name=f"{case.name} {label}"))
            self._record(parent, status, f"subtest {label}: {message.strip().splitlines()[-1] if message else status}")
        else:
            self._record(test, status, message, time.monotonic() - self._began)

    def _report_fixture(self, description: str, status: str, message: str) -> None:
        """unittest names a fixture only in text, such as `setUpClass (module.Class)`."""
        fixture, _, owner = description.rstrip(")").partition(" (")
        tests = [test for test in self.expected.values() if owner in (type(test).__module__, _class_path(type(test)))]
        cls = type(tests[0]) if tests and fixture.endswith("Class") else None
        declared = declared_on_class(cls) if cls else NOTHING
        if status != "skipped":
            module, classname = (cls.__module__, _classname(cls)) if cls else (owner, module_name(owner))
            self._extra.append(self._new(fixture, classname, module, declared, status, message))
        for test in tests:
            if fixture.startswith("setUp") and id(test) not in self._cases:
                self._record(test, status, message if status == "skipped" else f"not run: {fixture} failed")
            elif status != "skipped" and not fixture.startswith("setUp") and _declared(test).ids != declared.ids:
                # The fixture's own case does not reach this test's requirement.
                self._record(test, status, f"{fixture} failed")

    def _record(self, test: unittest.TestCase, status: str, message: str, duration: float = 0.0) -> None:
        self.expected.setdefault(id(test), test)
        case = self._of_test(test, status, message)._replace(duration=duration)
        if earlier := self._cases.get(id(test)):
            case = earlier._replace(
                status=max(earlier.status, status, key=STATUSES.index),
                message=f"{earlier.message}\n{message}".strip(),
            )
        self._cases[id(test)] = case

    def _of_test(self, test: unittest.TestCase, status: str, message: str) -> Case:
        cls, method = type(test), test._testMethodName
        if cls.__module__ == "unittest.loader":
            # It stands for a module that did not load, whose tests and their ids are unknown.
            return Case("<load>", method, status, message, artifact=self._build, target_scope=status == "error")
        if cls.__module__ in ("doctest", "unittest.case"):
            # These classes run one function or docstring each, always through the same method.
            return Case(test.id(), cls.__name__, status, message, artifact=self._build)
        return self._new(method, _classname(cls), cls.__module__, _declared(test), status, message)

    def _new(self, name: str, classname: str, module: str, declared: Declaration, status: str, message: str) -> Case:
        path = getattr(sys.modules.get(module), "__file__", None)
        file = properties.source_file(path, self._cwd) if path else ""
        artifact = {**self._build, **declared.artifact}
        return Case(name, classname, status, message, 0.0, declared.ids, declared.level, artifact, file)


def _flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        if isinstance(test, unittest.TestCase):
            yield test
        else:
            yield from _flatten(test)


def _declared(test: unittest.TestCase) -> Declaration:
    return declared_on(getattr(test, test._testMethodName, None)).within(declared_on_class(type(test)))


def _class_path(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def _classname(cls: type) -> str:
    return f"{module_name(cls.__module__)}.{cls.__qualname__}"
