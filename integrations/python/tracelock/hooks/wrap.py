"""`python -m tracelock.hooks.wrap` is `tracelock wrap`."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from tracelock import _binary


def main(argv: Sequence[str] | None = None) -> int:
    """Runs `tracelock wrap` with these arguments, and returns its exit status."""
    return _binary.run(["wrap", *(sys.argv[1:] if argv is None else argv)])


if __name__ == "__main__":
    _binary.become(["wrap", *sys.argv[1:]])
