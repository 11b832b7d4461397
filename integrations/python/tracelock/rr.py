"""What a test imports: `from tracelock import rr`."""

from __future__ import annotations

import sys
from types import ModuleType
from typing import NoReturn

from tracelock.hooks.checkplan import CheckPlan
from tracelock.hooks.decorators import implements, verifies
from tracelock.hooks.junit_writer import JUnitWriter

__all__ = ["CheckPlan", "JUnitWriter", "implements", "unittest_main", "verifies"]


def unittest_main(module: str | ModuleType = "__main__") -> NoReturn:
    """Stands in for `unittest.main()`: runs the module's tests, writes JUnit, and exits."""
    # Product code imports this module for `implements`, and should not load unittest.
    from tracelock.hooks.unittest import main

    sys.exit(main(module))
