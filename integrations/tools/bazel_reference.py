"""Writes docs/bazel-reference.md from the docstrings of the public .bzl files.

Starlark is nearly a subset of Python, so the files are loaded as Python, with built-ins that only record what they are
given. That needs no Bazel, and follows re-exports and shared attribute tables as Bazel does.
"""

from __future__ import annotations

import inspect
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

MODULE = Path(__file__).resolve().parents[1]
PAGE = MODULE.parent / "docs/bazel-reference.md"
INTRODUCTION = Path(__file__).with_name("bazel_reference_introduction.md")
EMPTY_VALUES: dict[str, object] = {"bool": False, "int": 0, "string": "", "list": [], "dict": {}}


@dataclass
class Builtin:
    """A built-in such as `attr.label` and, once it has been called, its arguments."""

    kind: str
    arguments: tuple[Any, ...] = ()
    keywords: dict[str, Any] | None = None

    def __getattr__(self, name: str) -> Builtin:
        return Builtin(f"{self.kind}.{name}")

    def __call__(self, *arguments: Any, **keywords: Any) -> Builtin:
        return Builtin(self.kind, arguments, keywords)

    def get(self, keyword: str, otherwise: Any = None) -> Any:
        return (self.keywords or {}).get(keyword, otherwise)


class Builtins(dict[str, Any]):
    def __missing__(self, name: str) -> Builtin:
        return Builtin(name)


@cache
def load(path: Path) -> dict[str, Any]:
    """The globals that the file defines, which leaves out those it only loads."""
    loaded = Builtins(Label=str, struct=SimpleNamespace, dict=dict, len=len, list=list, sorted=sorted, str=str)

    def load_statement(label: str, *names: str, **renamed: str) -> None:
        wanted = {name: name for name in names} | renamed
        if not label.startswith("@"):
            other = load(locate(label, path))
            loaded.update({local: other[name] for local, name in wanted.items()})

    loaded["load"] = load_statement
    defined: dict[str, Any] = {"__builtins__": loaded}
    exec(compile(path.read_text(encoding="utf-8"), path, "exec"), defined)  # noqa: S102 - the module's own files
    return defined


def locate(label: str, beside: Path) -> Path:
    package, _, name = label.rpartition(":")
    if package:
        return MODULE / package.lstrip("/") / name
    return next(directory for directory in beside.parents if any(directory.glob("BUILD*"))) / name


def documented(text: str | None, what: str) -> str:
    if not text:
        raise ValueError(f"{what} has no docstring")
    return inspect.cleandoc(text)


def literal(value: object) -> str:
    return f"`{value if value is None or isinstance(value, bool) else json.dumps(value)}`"


def table(headings: list[str], rows: list[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(
        "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in line) + " |" for line in lines
    )


def describe_macro(name: str, macro: Callable[..., object]) -> Iterator[str]:
    text, _, rest = documented(macro.__doc__, name).partition("\nArgs:\n")
    arguments, *after = re.split(r"\n(?=\S)", rest, maxsplit=1)
    entries = re.split(r"(?m)^\**(\w+):", inspect.cleandoc("\n" + arguments))
    meanings = dict(zip(entries[1::2], entries[2::2]))
    rows = []
    for key, parameter in inspect.signature(macro).parameters.items():
        meaning = documented(meanings.get(key), f"`{key}` of {name}")
        if parameter.kind is parameter.VAR_KEYWORD:
            rows.append([f"`**{key}`", "", meaning])
        else:
            default = "required" if parameter.default is parameter.empty else literal(parameter.default)
            rows.append([f"`{key}`", default, meaning])
    yield from [text.strip(), table(["Attribute", "Default", "Meaning"], rows), *after]


def describe_rule(name: str, rule: Builtin) -> Iterator[str]:
    rows = [["`name`", "required", "The target's name."]]
    for key, attribute in rule.get("attrs", {}).items():
        if not key.startswith("_"):
            empty = EMPTY_VALUES.get(re.split(r"[._]", attribute.kind)[-1])
            default = "required" if attribute.get("mandatory") else literal(attribute.get("default", empty))
            rows.append([f"`{key}`", default, documented(attribute.get("doc"), f"`{key}` of {name}")])
    yield from [documented(rule.get("doc"), name), table(["Attribute", "Default", "Meaning"], rows)]


def describe_provider(name: str, provider: Builtin) -> Iterator[str]:
    yield documented(provider.get("doc", *provider.arguments[:1]), name)
    fields = provider.get("fields").items()
    yield table(["Field", "Meaning"], [[f"`{key}`", documented(text, f"`{key}` of {name}")] for key, text in fields])


def describe(name: str, value: Any) -> Iterator[str]:
    if not isinstance(value, Builtin):
        return describe_macro(name, value)
    return describe_provider(name, value) if value.kind == "provider" else describe_rule(name, value)


def blocks() -> Iterator[str]:
    yield "<!-- Written by `python integrations/tools/bazel_reference.py` from the source. -->"
    yield INTRODUCTION.read_text(encoding="utf-8").strip()
    for path in sorted(MODULE.glob("*/defs.bzl")):
        label, defined = f"//{path.parent.name}:{path.name}", load(path)
        public = {name: value for name, value in defined.items() if not name.startswith("_")}
        yield f"## `@tracelock{label}`"
        yield documented(defined.get("__doc__"), label)
        yield ", ".join(f"[`{name}`](#{name.lower()})" for name in public)
        for name, value in public.items():
            yield f"### {name}"
            yield from describe(name, value)


def render() -> str:
    return "\n\n".join(blocks()) + "\n"


if __name__ == "__main__":
    PAGE.write_bytes(render().encode())
