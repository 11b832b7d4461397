"""Requirement ids, and what a test declares about itself."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Union

Ids = Union[str, Iterable[str], None]


class MultipleRequirementsWarning(DeprecationWarning):
    """RR-E101: a case names several requirements. All are recorded, and the model decides if they may share it."""


class Declaration(NamedTuple):
    """The ids, level and build stamps of a test, or of one scope around it."""

    ids: tuple[str, ...]
    level: str
    artifact: Mapping[str, str]

    def within(self, outer: Declaration) -> Declaration:
        """Takes the ids, the level and each stamp from `outer` where this has none."""
        if outer is NOTHING:
            return self
        return Declaration(self.ids or outer.ids, self.level or outer.level, {**outer.artifact, **self.artifact})

    def beside(self, other: Declaration) -> Declaration:
        """Joins another declaration of the same scope: ids add up, and this one's level and stamps win."""
        if self is NOTHING:
            return other
        return self.within(other)._replace(ids=tuple(dict.fromkeys(self.ids + other.ids)))


NOTHING = Declaration((), "", {})


def declare(ids: Iterable[object], level: object = None, artifact: object = None) -> Declaration:
    """Checks the arguments of a marker or a decorator."""
    if level is not None and not isinstance(level, str):
        raise TypeError(f"the level must be a string, such as 'sil', not {level!r}")
    return Declaration(split_ids(ids), level.strip() if level else "", {} if artifact is None else stamps(artifact))


def split_ids(values: Iterable[object]) -> tuple[str, ...]:
    """The distinct ids in strings and in collections of them. Commas and white space separate ids."""
    ids: list[str] = []
    for value in values:
        if isinstance(value, str):
            ids += value.replace(",", " ").split()
        elif isinstance(value, (list, tuple)):
            ids += split_ids(value)
        elif isinstance(value, (set, frozenset)):
            ids += sorted(split_ids(value))
        elif value is not None:
            raise TypeError(f"a requirement id must be a string, such as 'REQ-1', not {value!r}")
    return tuple(dict.fromkeys(ids) if len(ids) > 1 else ids)


def single_id(value: object) -> str:
    """Refuses what a reader would take for no id, or for several."""
    if not isinstance(value, str) or split_ids([value]) != (value,):
        raise ValueError(f"[RR-E104] {value!r} is not one requirement id; give one, without commas or white space")
    return value


def stamps(artifact: object) -> dict[str, str]:
    """Checks build stamps. A blank one would hide that a result is of another build."""
    if not isinstance(artifact, Mapping):
        raise TypeError(f"the artifact must be a dict, such as {{'commit': 'abc1234'}}, not {artifact!r}")
    checked = {str(key).strip(): "" if value is None else str(value).strip() for key, value in artifact.items()}
    if not all(checked) or not all(checked.values()):
        raise ValueError(f"the artifact {artifact!r} has an empty key or value; fill it in or leave it out")
    return checked


def several_ids(case: str, ids: Iterable[str]) -> MultipleRequirementsWarning:
    """The warning for a case with more than one id."""
    return MultipleRequirementsWarning(
        f"[RR-E101] {case} names several requirements ({', '.join(ids)}); give each a test of its own"
    )
