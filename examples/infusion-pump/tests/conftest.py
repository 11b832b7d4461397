"""Keeps the machine's name out of the results, which are committed."""

import platform
from collections.abc import Generator
from unittest import mock

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_sessionfinish() -> Generator[None, None, None]:
    # pytest writes the XML in this hook, and has no option for its `hostname` attribute.
    with mock.patch.object(platform, "node", return_value="localhost"):
        return (yield)
