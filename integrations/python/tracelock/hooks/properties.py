"""The JUnit properties that tracelock reads."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping

from tracelock.hooks.ids import Declaration

Property = tuple[str, str]

TARGET_SCOPE: Property = ("rr.scope", "target")


def of_case(declared: Declaration, build: Mapping[str, str], file: str) -> list[Property]:
    """A case's properties, in the order in which they are written."""
    properties = [("requirement", requirement) for requirement in declared.ids]
    if declared.level:
        properties.append(("level", declared.level))
    if build or declared.artifact:
        properties += [("artifact." + key, value) for key, value in sorted({**build, **declared.artifact}.items())]
    if file:
        properties.append(("rr.file", file))
    return properties


def build_stamps() -> dict[str, str]:
    """The stamps in `TRACELOCK_BUILD`."""
    build = {}
    for item in filter(None, map(str.strip, os.environ.get("TRACELOCK_BUILD", "").split(","))):
        key, value = map(str.strip, item.split("=", 1) if "=" in item else ("commit", item))
        if not key or not value:
            raise ValueError(f"TRACELOCK_BUILD: {item!r} has an empty key or value; write KEY=VALUE")
        build[key] = value
    return build


def measurement(name: str, value: object, unit: str = "", limit: str | Iterable[str] | None = None) -> Property:
    """The property for a value and its limits. The `tracelock` program compares them."""
    if not name.strip():
        raise ValueError("a measurement needs a name")
    limits = [] if limit is None else list(limit) if isinstance(limit, (list, tuple)) else [limit]
    for bound in limits:
        if not isinstance(bound, str) or not re.match(r"\s*([<>]=?|==)", bound):
            raise ValueError(f"the limit {bound!r} of {name!r} must start with <, <=, >, >= or ==, as in '< 5 ms'")
    parts = (str(part).strip() for part in (value, unit, *limits))
    return f"measurement.{name.strip()}", " ".join(filter(None, parts))


def source_file(path: str | os.PathLike[str], cwd: str | os.PathLike[str] = ".") -> str:
    """The value of `rr.file`: the path within the workspace, or the absolute path if it lies outside."""
    absolute = os.path.abspath(os.path.join(cwd, path))
    portable = absolute.replace(os.sep, "/")
    if in_runfiles := re.match(r".*\.runfiles/([^/]+)/(.+)", portable):
        repository, rest = in_runfiles.groups()
        is_main = repository in ("_main", "__main__", os.environ.get("TEST_WORKSPACE"))
        return rest if is_main else f"external/{repository}/{rest}"
    if in_output := re.match(r".*/bazel-out/[^/]+/bin/(.+)", portable):
        return in_output[1]
    root = os.path.join(os.path.abspath(os.environ.get("BUILD_WORKSPACE_DIRECTORY") or cwd), "")
    return portable[len(root) :] if absolute.startswith(root) else portable
