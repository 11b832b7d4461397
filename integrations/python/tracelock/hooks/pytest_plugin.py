"""The pytest plugin: the markers `rr` and `requirements`, the fixture `rr_measure`, and a report that hides nothing.

Installing tracelock loads it in every project, so it does no work for each test until a project needs that.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Protocol

import pytest

from tracelock.hooks import properties, pytest_tags, scopes

_BUILD = pytest.StashKey[dict[str, str]]()
_DESELECTED = pytest.StashKey[list[pytest.Item]]()
_MARKED_EARLY = pytest.StashKey[str]()


class Measure(Protocol):
    """The type of the fixture `rr_measure`."""

    def __call__(self, name: str, value: object, unit: str = "", limit: str | Sequence[str] | None = None) -> None: ...


@pytest.fixture
def rr_measure(request: pytest.FixtureRequest) -> Measure:
    """Records a measurement, as in `rr_measure("lag", 4.2, unit="ms", limit="< 5 ms")`. tracelock checks the limit."""

    def measure(name: str, value: object, unit: str = "", limit: str | Sequence[str] | None = None) -> None:
        request.node.user_properties.append(properties.measurement(name, value, unit, limit))

    return measure


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Takes the old report away before any of the project's code can fail to load."""
    options = vars(early_config.known_args_namespace)
    runs_no_tests = any(options.get(option) for option in ("help", "version", "markers", "collectonly"))
    if options.get("xmlpath") and not runs_no_tests and "PYTEST_XDIST_WORKER" not in os.environ:
        from tracelock.hooks.junit_xml import mark_unfinished

        path = os.path.abspath(os.path.expanduser(os.path.expandvars(options["xmlpath"])))
        # If the path is bad, the start of the session says so.
        with suppress(OSError):
            mark_unfinished(path, early_config.getini("junit_suite_name"))
            early_config.stash[_MARKED_EARLY] = path


@pytest.hookimpl(trylast=True)
def pytest_configure(config: pytest.Config) -> None:
    for marker in scopes.MARKERS:
        config.addinivalue_line(
            "markers", f"{marker}(id, level=None, artifact=None): the requirement that the test verifies (tracelock)"
        )
    try:
        build = config.stash[_BUILD] = properties.build_stamps()
    except ValueError as error:
        raise pytest.UsageError(str(error)) from None
    if getattr(config.option, "xmlpath", None) and not config.option.collectonly:
        from tracelock.hooks import pytest_report

        pytest_report.guard(config, build, config.stash.get(_MARKED_EARLY, None))


def pytest_deselected(items: Sequence[pytest.Item]) -> None:
    """What `-k` leaves out still shows that the project uses the markers."""
    if items and hasattr(items[0], "config"):
        items[0].config.stash.setdefault(_DESELECTED, []).extend(items)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_finish(session: pytest.Session) -> None:
    """By now every other plugin has added its markers."""
    config = session.config
    pytest_tags.apply(session, config.stash[_BUILD], config.stash.get(_DESELECTED, []), _is_asked_for(config))


def _is_asked_for(config: pytest.Config) -> bool:
    return __name__ in config.option.plugins or __name__ in os.environ.get("PYTEST_PLUGINS", "")
