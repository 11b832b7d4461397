"""One half of the collection check of `tracelock migrate apply`: collects a tree, and records what each test declares.

It runs in that tree, as `python -m tracelock.hooks.collect_check REQUEST.json`.
"""

from __future__ import annotations

import fnmatch
import json
import os
import re
import sys
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

import pytest

from tracelock.hooks import scopes
from tracelock.hooks.collect_copy import Redirect
from tracelock.hooks.decorators import declared_on
from tracelock.hooks.ids import Declaration, split_ids

# Options with which a project's `addopts` would have an empty report replace a real one.
_REPORTS = ("xmlpath", "htmlpath", "report_log", "json_report", "allure_report_dir")


class Recorder:
    """The pytest plugin."""

    def __init__(self) -> None:
        self.record: dict[str, Any] | None = None
        self._root = Path.cwd()
        self._deselected: list[pytest.Item] = []
        self._skipped: list[str] = []
        self._visited: set[Path] = set()

    def pytest_addoption(self, parser: pytest.Parser) -> None:
        # The check sets it, which `--strict-config` must accept also under `-p no:cacheprovider`.
        parser.addini("cache_dir", "Cache directory path")

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> None:
        for marker in scopes.MARKERS:
            early_config.addinivalue_line("markers", f"{marker}: the requirement that the test verifies")

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> None:
        vars(config.option).update(dict.fromkeys(_REPORTS), log_file=os.devnull)
        # Listing the tests would push the errors out of the part of the output that is shown.
        config.option.verbose = -2

    @pytest.hookimpl(hookwrapper=True)
    def pytest_ignore_collect(self, collection_path: Path, config: pytest.Config) -> Generator[None, Any, None]:
        outcome = yield
        if outcome.excinfo is None and not outcome.get_result() and not _is_excluded_later(collection_path, config):
            self._visited.add(collection_path)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:
            reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext
            self._skipped.append(f"{report.nodeid} ({reason.removeprefix('Skipped: ')})")

    def pytest_deselected(self, items: Sequence[pytest.Item]) -> None:
        """What `-m` leaves out here runs in another lane, so its ids matter as well."""
        self._deselected += [item for item in items if isinstance(item, pytest.Item)]

    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        cache: dict[int, Declaration] = {}
        selected = set(map(id, session.items))
        deselected = {id(item): item for item in self._deselected if id(item) not in selected}
        items = [self._describe(item, id(item) in selected, cache) for item in (*session.items, *deselected.values())]
        self.record = {"items": items, "skipped": self._skipped, "links": self._links(session)}

    def _describe(self, item: pytest.Item, is_selected: bool, cache: dict[int, Declaration]) -> dict[str, Any]:
        function = getattr(item, "originalname", item.name)
        classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
        described = {
            "nodeid": item.nodeid,
            "file": item.path.relative_to(self._root).as_posix() if item.path.is_relative_to(self._root) else "",
            "test": [*classes, function],
            "parameters": item.name[len(function) + 1 : -1] if item.name.startswith(f"{function}[") else None,
            "is_selected": is_selected,
        }
        try:
            return {**described, **scopes.resolve(item, cache)._asdict(), "ids_of_all_scopes": _ids_of_all_scopes(item)}
        except (TypeError, ValueError) as error:
            return {**described, "malformed": str(error)}

    def _links(self, session: pytest.Session) -> list[str]:
        """The symbolic links that pytest came to, each by the path that passes through no other link."""
        # On its way to the paths that it is to collect, pytest also looks at their siblings.
        starts = session._initialpaths
        reached = {path for path in self._visited if not starts.isdisjoint(path.parents)} | starts
        on_the_way = reached | {parent for path in reached for parent in path.parents}
        links = {path.parent.resolve() / path.name for path in on_the_way if path.is_symlink()}
        root = self._root.resolve()
        return sorted(link.relative_to(root).as_posix() for link in links if link.is_relative_to(root))


def _is_excluded_later(path: Path, config: pytest.Config) -> bool:
    """Before version 8, pytest may apply `norecursedirs` only after it has asked the hook."""
    patterns = config.getini("norecursedirs") if pytest.version_tuple < (8,) and path.is_dir() else []
    return any(fnmatch.fnmatch(str(path), f"*{os.sep}{it}") if "/" in it else path.match(it) for it in patterns)


def _ids_of_all_scopes(item: pytest.Item) -> tuple[str, ...]:
    """What hooks that add up the scopes would record."""
    marks = [mark for mark in item.iter_markers() if mark.name in scopes.MARKERS]
    holders = [getattr(item, "obj", None), *getattr(getattr(item, "cls", None), "__mro__", ())]
    return split_ids(
        [*((mark.args, mark.kwargs.get("id")) for mark in marks), *(declared_on(it).ids for it in holders)]
    )


def _with_root(text: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![\w./-]){re.escape(old)}(?![\w.-])", lambda _: new, text)


def main() -> int:
    request = json.loads(Path(sys.argv[1]).read_bytes())
    original, here, arguments = request["original"], os.getcwd(), request["arguments"]
    redirect = Redirect(original, here, request["rewritten"])
    if request["is_copy"]:
        redirect.install()
        arguments = [_with_root(argument, original, here) for argument in arguments]
    recorder = Recorder()
    sys.argv = ["pytest", *arguments]
    status = pytest.main(arguments, plugins=[recorder])
    if recorder.record is not None:
        text = json.dumps({**recorder.record, "bypassed": sorted(redirect.bypassed)})
        # A parameter or a stamp may hold the path of the test's own file.
        text = text.replace(json.dumps(here)[1:-1], json.dumps(original)[1:-1])
        Path(request["answer"]).write_text(text, encoding="ascii")
    return status


if __name__ == "__main__":
    sys.exit(main())
