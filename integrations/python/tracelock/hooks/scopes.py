"""Resolves what a collected pytest item declares, from the nearest scope outwards.

The scopes are: a parameter set, the function, each class in MRO order, outer classes, the module, its packages.
This module does not import pytest, and works whether or not the plugin is loaded.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any

from tracelock.hooks.decorators import declared_on
from tracelock.hooks.ids import NOTHING, Declaration, declare

if TYPE_CHECKING:
    from pytest import Item, Mark

MARKERS = ("rr", "requirements")


def resolve(item: Item, cache: dict[int, Declaration] | None = None) -> Declaration:
    """The item's `ids`, `level` and `artifact`. A malformed marker raises TypeError or ValueError.

    One `cache`, at first empty, saves resolving classes and modules again for each item of a session.
    """
    marks = item.own_markers
    of_parameters = NOTHING
    callspec = getattr(item, "callspec", None)
    if callspec is not None and callspec.marks:
        of_parameters = _scope(callspec.marks, None)
        marks = _without(marks, callspec.marks)
    declared = _scope(marks, getattr(item, "obj", None))
    if of_parameters is not NOTHING:
        declared = of_parameters.within(declared)
    around = _around(item.parent, {} if cache is None else cache)
    return around if declared is NOTHING else declared.within(around)


def _scope(marks: Iterable[Mark], decorated: object) -> Declaration:
    declared = NOTHING
    for mark in marks:
        if mark.name in MARKERS:
            declared = declared.beside(_of_marker(mark))
    by_decorator = declared_on(decorated)
    return declared if by_decorator is NOTHING else declared.beside(by_decorator)


def _of_marker(mark: Mark) -> Declaration:
    if not mark.kwargs:
        is_plain = len(mark.args) == 1 and isinstance(mark.args[0], str)
        return _of_id(mark.args[0]) if is_plain else declare(mark.args)
    if unknown := mark.kwargs.keys() - {"id", "level", "artifact"}:
        raise TypeError(f"the marker `{mark.name}` takes an id, `level` and `artifact`, not `{min(unknown)}`")
    return declare((*mark.args, mark.kwargs.get("id")), mark.kwargs.get("level"), mark.kwargs.get("artifact"))


@functools.cache
def _of_id(text: str) -> Declaration:
    return declare([text])


def _around(node: Any, cache: dict[int, Declaration]) -> Declaration:
    if node is None:
        return NOTHING
    declared = cache.get(id(node))
    if declared is None:
        declared = NOTHING
        for scope in reversed([*_scopes_of(node), _around(node.parent, cache)]):
            if scope is not NOTHING:
                declared = scope.within(declared)
        cache[id(node)] = declared
    return declared


def _scopes_of(node: Any) -> Iterator[Declaration]:
    # Asking for `obj` would import a module that pytest has not needed.
    collected = getattr(node, "_obj", None)
    if isinstance(collected, type):
        written = [mark for cls in collected.__mro__ for mark in _written_on(cls)]
        added = _without(node.own_markers, written)
        for cls in collected.__mro__:
            yield _scope(_of_class(cls) + (added if cls is collected else []), cls)
        return
    yield _scope(node.own_markers, collected)
    if isinstance(collected, ModuleType):
        # Since version 8, pytest itself ignores `pytestmark` in `__init__.py`.
        package = collected.__name__
        while package := package.rpartition(".")[0]:
            if package in sys.modules:
                yield _scope(_written_on(sys.modules[package]), sys.modules[package])


def _written_on(holder: object) -> list[Any]:
    marks: Any = vars(holder).get("pytestmark", [])
    return [getattr(mark, "mark", mark) for mark in (marks if isinstance(marks, list) else [marks])]


def _of_class(cls: type) -> list[Mark]:
    marks = _written_on(cls)
    if sys.modules["pytest"].version_tuple < (7, 2):
        # These versions copy the marks of the nearest marked base into a marked class.
        return _without(marks, next(filter(None, map(_written_on, cls.__mro__[1:])), []))
    return marks


def _without(marks: Iterable[Mark], others: Iterable[Mark]) -> list[Mark]:
    """Takes each of `others` out once. Marks are compared by identity, as their arguments may be anything."""
    rest = list(marks)
    for other in others:
        for index, mark in enumerate(rest):
            if mark is other:
                del rest[index]
                break
    return rest
