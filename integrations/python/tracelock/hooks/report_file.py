"""Replaces a report so that no reader sees half of it, and no writer loses another's cases."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Union

PathLike = Union[str, "os.PathLike[str]"]


def is_stream(path: PathLike) -> bool:
    """Whether the path is something like /dev/stdout, which must be written to and not replaced."""
    return os.path.exists(path) and not os.path.isfile(path)


def replace(path: PathLike, content: bytes) -> None:
    """Writes the file atomically. It keeps its mode, and a symbolic link to it stays a link."""
    if is_stream(path):
        Path(path).write_bytes(content)
        return
    report = _prepare(path)
    draft = report.with_name(f".tracelock-{os.urandom(8).hex()}.tmp")
    try:
        draft.write_bytes(content)
        with suppress(FileNotFoundError):
            draft.chmod(stat.S_IMODE(report.stat().st_mode))
        draft.replace(report)
    finally:
        draft.unlink(missing_ok=True)


def update(path: PathLike, change: Callable[[bytes], bytes]) -> None:
    """Replaces the file with `change` of its content, under the lock that `tracelock case` takes too."""
    if is_stream(path):
        replace(path, change(b""))
        return
    report = _prepare(path)
    if sys.platform == "win32":
        replace(report, change(report.read_bytes() if report.exists() else b""))
        return
    import fcntl

    while True:
        with report.open("a+b") as locked:
            fcntl.flock(locked, fcntl.LOCK_EX)
            # Whoever held the lock before has put another file in this one's place.
            if _is_named(locked.fileno(), report):
                locked.seek(0)
                replace(report, change(locked.read()))
                return


def _prepare(path: PathLike) -> Path:
    report = Path(os.path.realpath(path))
    report.parent.mkdir(parents=True, exist_ok=True)
    return report


def _is_named(descriptor: int, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), path.stat())
    except FileNotFoundError:
        return False
