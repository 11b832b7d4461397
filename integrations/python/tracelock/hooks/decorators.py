"""`@rr.verifies` and `@rr.implements`, which set an attribute and wrap nothing."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from tracelock.hooks.ids import NOTHING, Declaration, Ids, declare, several_ids, split_ids

Target = TypeVar("Target")


def verifies(*ids: Ids, level: str = "", artifact: Mapping[str, object] | None = None) -> Callable[[Target], Target]:
    """Tags a test function or class with the requirement that it verifies."""
    declared = declare(ids, level, artifact)

    def decorate(target: Target) -> Target:
        holder = _holder(target)
        below = declared_on(holder)
        own = declared.beside(below)
        if len(own.ids) > max(1, len(below.ids)):
            warnings.warn(several_ids(getattr(holder, "__qualname__", repr(holder)), own.ids), stacklevel=2)
        whole = own
        if isinstance(holder, type):
            # `__rr__` includes what is inherited, but a marker on a class in between must be able to beat that.
            holder.__rr_own__ = own  # type: ignore[attr-defined]
            whole = declared_on_class(holder)
        holder.__rr__ = {
            "ids": list(whole.ids),
            "own_ids": list(own.ids),
            "level": whole.level,
            "artifact": dict(whole.artifact),
        }
        return target

    return decorate


def implements(*ids: Ids) -> Callable[[Target], Target]:
    """Links code to the requirements that it implements, for `tracelock scan`. It is never evidence."""
    declared = split_ids(ids)

    def decorate(target: Target) -> Target:
        holder = _holder(target)
        holder.__rr_implements__ = list(split_ids([declared, vars(holder).get("__rr_implements__")]))
        return target

    return decorate


def declared_on(target: object) -> Declaration:
    """What the `__rr__` of this very function or class says, without its bases."""
    attributes = getattr(target, "__dict__", None)
    if not attributes or "__rr__" not in attributes:
        return NOTHING
    stored = attributes["__rr__"]
    own: Declaration | None = attributes.get("__rr_own__")
    return own or declare([stored.get("own_ids", stored.get("ids"))], stored.get("level"), stored.get("artifact"))


def declared_on_class(cls: type) -> Declaration:
    """What a class and its bases say, nearest first."""
    declared: Declaration = vars(cls).get("__rr_own__", NOTHING)
    for base in cls.__mro__:
        declared = declared.within(declared_on(base))
    return declared


def _holder(target: Any) -> Any:
    """The function inside a descriptor, which is what a runner gets to see."""
    if isinstance(target, (staticmethod, classmethod)):
        return target.__func__
    return target.fget if isinstance(target, property) else target
