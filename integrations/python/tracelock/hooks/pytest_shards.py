"""The plugin with which `pytest_runner` obeys Bazel's `shard_count` and `--test_filter`."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

import pytest

_SHARDED = "tracelock_sharded"


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(_Selection(*_shard(), os.environ.get("TESTBRIDGE_TEST_ONLY", "")))
    if status_file := os.environ.get("TEST_SHARD_STATUS_FILE"):
        Path(status_file).touch()


def _shard() -> tuple[int, int]:
    index, total = os.environ.get("TEST_SHARD_INDEX", ""), os.environ.get("TEST_TOTAL_SHARDS", "")
    if not index and total in ("", "0", "1"):
        return 0, 1
    if not (index.isdecimal() and total.isdecimal() and int(index) < int(total)):
        raise pytest.UsageError(
            f"TEST_SHARD_INDEX is {index!r} and TEST_TOTAL_SHARDS is {total!r}; "
            "set both, with an index from 0 to one less than the total"
        )
    return int(index), int(total)


class _Selection:
    def __init__(self, index: int, total: int, only: str) -> None:
        self._index, self._total = index, total
        # Not fnmatch: brackets are part of a test's name.
        globs = [re.escape(glob.strip()) for glob in only.split(",") if glob.strip()]
        self._only = re.compile("|".join(globs).replace(r"\*", ".*").replace(r"\?", "."))
        self._had_tests = False

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        # Sorted, so that the shards agree even if each collects or shuffles in another order.
        wanted = sorted({item.nodeid for item in items if self._only.search(item.nodeid)})
        self._had_tests = getattr(config, "workeroutput", {})[_SHARDED] = bool(wanted)
        mine = set(wanted[self._index :: self._total])
        if others := [item for item in items if item.nodeid not in mine]:
            config.hook.pytest_deselected(items=others)
            items[:] = [item for item in items if item.nodeid in mine]

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self._had_tests |= getattr(node, "workeroutput", {}).get(_SHARDED, False)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """A shard may be empty when there are more shards than tests."""
        if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and self._had_tests:
            session.exitstatus = pytest.ExitCode.OK
