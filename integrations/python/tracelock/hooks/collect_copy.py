"""Keeps the collection of a rewritten copy inside that copy.

An editable install or `PYTHONPATH` leads to the original tree, whose modules would hide what the rewrite does.
"""

from __future__ import annotations

import importlib.util
import os
import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class Redirect:
    """An import finder that asks the other finders, and moves their answer from `original` to `copy`."""

    def __init__(self, original: str, copy: str, rewritten: Iterable[str]) -> None:
        self._original, self._copy = os.path.realpath(original), copy
        self._rewritten = {os.path.realpath(os.path.join(original, path)): path for path in rewritten}
        self._names = {os.path.basename(path) for path in self._rewritten}
        self._asking: set[str] = set()
        #: Rewritten files whose original ran all the same, as when it is loaded by its absolute path.
        self.bypassed: set[str] = set()

    def install(self) -> None:
        sys.path[:] = map(self.moved, sys.path)
        sys.meta_path.insert(0, self)
        sys.addaudithook(self._notice)
        for module in list(sys.modules.values()):
            self._ran(getattr(module, "__file__", None))

    def moved(self, path: str) -> str:
        """The same place in the copy. What was not copied, such as a virtualenv, stays."""
        real = os.path.realpath(path)
        if not (real + os.sep).startswith(self._original + os.sep):
            return path
        moved = self._copy + real[len(self._original) :]
        return moved if os.path.exists(moved) else path

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        # Another finder may ask all the others too.
        if name in self._asking:
            return None
        self._asking.add(name)
        try:
            finders = [finder for finder in sys.meta_path[sys.meta_path.index(self) :] if hasattr(finder, "find_spec")]
            spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        finally:
            self._asking.discard(name)
        if spec is None:
            return None
        places = spec.submodule_search_locations
        moved = None if places is None else [self.moved(place) for place in places]
        if spec.has_location and spec.origin and (origin := self.moved(spec.origin)) != spec.origin:
            return importlib.util.spec_from_file_location(name, origin, submodule_search_locations=moved)
        if places is not None and moved != list(places):
            spec.submodule_search_locations = moved
        return spec

    def _notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            self._ran(getattr(arguments[0], "co_filename", None))

    def _ran(self, file: object) -> None:
        is_candidate = isinstance(file, str) and os.path.basename(file) in self._names
        if is_candidate and (path := self._rewritten.get(os.path.realpath(str(file)))):
            self.bypassed.add(path)
