"""Hands over to the `tracelock` program."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from typing import NoReturn

_COULD_NOT_RUN = 2


def find() -> str:
    """The program that the wheel installed, else `TRACELOCK_BIN`, else the one on the PATH."""
    scripts = [sysconfig.get_path("scripts")]
    # With `pip install --user`, the program is in the scripts directory of another scheme.
    package_home = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    for scheme in sysconfig.get_scheme_names():
        if scheme.endswith("_user") and sysconfig.get_path("platlib", scheme) == package_home:
            scripts.insert(0, sysconfig.get_path("scripts", scheme))
    installed = (shutil.which(os.path.join(directory, "tracelock" + _suffix())) for directory in scripts)
    program = next(filter(None, installed), None) or os.environ.get("TRACELOCK_BIN") or shutil.which("tracelock")
    if not program:
        raise FileNotFoundError(f"it is neither in {scripts[0]} nor on the PATH")
    return program


def run(arguments: Sequence[str]) -> int:
    """Runs the program as a child, and returns its exit status."""
    try:
        status = subprocess.call([find(), *arguments])
    except OSError as error:
        return _explain(error)
    return status if status >= 0 else 128 - status


def become(arguments: Sequence[str]) -> NoReturn:
    """Replaces this process with the program, so that signals reach it. Windows can only start a child."""
    if os.name == "nt":
        sys.exit(run(arguments))
    try:
        program = find()
        os.execvp(program, [program, *arguments])
    except OSError as error:
        sys.exit(_explain(error))


def _suffix() -> str:
    return ".exe" if os.name == "nt" else ""


def _explain(error: OSError) -> int:
    print(f"error: cannot run the tracelock program: {error}", file=sys.stderr)
    print("  fix: `pip install tracelock`, or set TRACELOCK_BIN to its path", file=sys.stderr)
    return _COULD_NOT_RUN
