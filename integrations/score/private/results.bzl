"""Runs tests for their results."""

load("//rr/private:run_test.bzl", "run_test", _TESTS_ATTRS = "TESTS_ATTRS")

visibility("private")

TESTS_ATTRS = _TESTS_ATTRS

def _results(test, ran):
    return struct(label = test.label, xml = ran.xml, files = [ran.xml])

def run_tests(ctx):
    """Runs each of the target's `tests` in an action of its own."""
    return [_results(test, run_test(ctx, test)) for test in ctx.attr.tests]

def once_each(results):
    """A test that several targets list counts once."""
    return {it.label: it for it in results}.values()
