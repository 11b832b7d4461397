"""Test hooks for tracelock. They only record; the `tracelock` program decides.

PYTEST_DONT_REWRITE: without this word, pytest warns when the package was imported before it started.
"""
