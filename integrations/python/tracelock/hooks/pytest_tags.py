"""Gives pytest's items their properties, and keeps a test from naming a requirement in any other way."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress

import pytest

from tracelock.hooks import properties
from tracelock.hooks.ids import NOTHING, Declaration, MultipleRequirementsWarning, several_ids
from tracelock.hooks.properties import Property
from tracelock.hooks.scopes import resolve

_TAG_NAMES = ("requirement", "requirements")


def apply(
    session: pytest.Session, build: Mapping[str, str], deselected: Sequence[pytest.Item], is_asked_for: bool
) -> None:
    """Puts the properties into `user_properties` before any test runs, so that a skipped one has them too."""
    cache: dict[int, Declaration] = {}
    declarations, malformed = [], []
    for item in session.items:
        try:
            declarations.append(resolve(item, cache))
        except (TypeError, ValueError) as error:
            declarations.append(NOTHING)
            malformed.append((item, error))
    # A project that does not use the plugin may have a `requirements` marker of its own, which means something else.
    is_used = (
        is_asked_for
        or any(declared is not NOTHING for declared in declarations)
        or any(item.get_closest_marker("rr") for item, _ in malformed)
        or any(_declares(item, cache) for item in deselected)
    )
    if is_used and malformed:
        raise pytest.UsageError(*(f"{item.nodeid}: {error}" for item, error in malformed))
    if is_used or build:
        written = _write(session, declarations, build)
        if is_used:
            session.config.pluginmanager.register(_RefuseRawTags(written))


def _declares(item: pytest.Item, cache: dict[int, Declaration]) -> bool:
    with suppress(TypeError, ValueError):
        return resolve(item, cache) is not NOTHING
    return False


def _write(
    session: pytest.Session, declarations: Sequence[Declaration], build: Mapping[str, str]
) -> dict[str, list[Property]]:
    written = {}
    path, file = None, ""
    # Tests of one file that declare the same share a list. The declarations are alive, so each `id` is unique.
    shared: dict[int, list[Property]] = {}
    for item, declared in zip(session.items, declarations):
        if item.path is not path:
            path, file = item.path, properties.source_file(item.path, session.config.invocation_params.dir)
            shared.clear()
        if len(declared.ids) > 1:
            _warn(item, several_ids(item.nodeid, declared.ids))
        if id(declared) not in shared:
            shared[id(declared)] = properties.of_case(declared, build, file)
        item.user_properties[:0] = written[item.nodeid] = shared[id(declared)]
    return written


def _warn(item: pytest.Item, warning: MultipleRequirementsWarning) -> None:
    try:
        warnings.warn_explicit(warning, None, str(item.path), (item.location[1] or 0) + 1)
    except MultipleRequirementsWarning:
        # Under `-W error`, pytest would show this as a crash of its own.
        raise pytest.UsageError(str(warning)) from None


class _RefuseRawTags:
    """RR-E102. An id from `record_property` escapes the rule of the nearest scope, and is lost on a skip."""

    def __init__(self, written: Mapping[str, list[Property]]) -> None:
        self._written = written
        self._refused: set[str] = set()

    # A wrapper of `pytest_runtest_makereport` would cost several times as much. This too comes after xfail.
    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        written = self._written.get(report.nodeid)
        if written is None or report.user_properties == written:
            return
        others = list(report.user_properties)
        for pair in written:
            with suppress(ValueError):
                others.remove(pair)
        raw = [pair for pair in others if pair[0] in _TAG_NAMES]
        report.user_properties[:] = [*written, *(pair for pair in others if pair[0] not in _TAG_NAMES)]
        if raw and report.nodeid not in self._refused:
            self._refused.add(report.nodeid)
            _fail(report, *raw[0])
        if report.when == "teardown":
            self._refused.discard(report.nodeid)


def _fail(report: pytest.TestReport, name: str, value: object) -> None:
    message = f"[RR-E102] record_property({name!r}, {value!r}) is not recorded; write @pytest.mark.rr({value!r})"
    report.longrepr = f"{message}\n\n{report.longreprtext}" if report.failed else message
    report.outcome = "failed"
    vars(report).pop("wasxfail", None)
