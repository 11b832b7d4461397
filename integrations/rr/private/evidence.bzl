"""Test results as build outputs."""

load(":actions.bzl", "TOOLCHAINS")
load(":providers.bzl", "RrEvidenceInfo")
load(":run_test.bzl", "TESTS_ATTRS", "run_test")

visibility("//rr/...")

def _evidence_impl(ctx):
    runs = [run_test(ctx, test, ctx.attr.seconds, ctx.attr.is_local) for test in ctx.attr.tests]
    files = depset([file for run in runs for file in run.reports + run.logs])
    return [DefaultInfo(files = files), RrEvidenceInfo(testlogs = files, config = ctx.attr.config)]

_evidence = rule(
    _evidence_impl,
    attrs = TESTS_ATTRS | {
        "config": attr.string(),
        "is_local": attr.bool(),
        "seconds": attr.int(),
    },
    toolchains = TOOLCHAINS,
)

def rr_evidence(name, tests, timeout = 300, local = False, config = "", testonly = True, **kwargs):
    """Runs each test in a build action, and keeps `NAME/testlogs/PACKAGE/TEST/test.xml` and `test.log`.

    A test that fails, crashes, times out or writes no report is evidence too, and does not fail the build. The tests are
    built a second time, with the same flags. Their `args`, `env`, `shard_count` and time limits hold. A test that cannot run
    as under `bazel test` is refused.

    Args:
      name: The target's name.
      tests: The tests.
      timeout: The seconds that each may take, if its own limit is not lower. Then it gets SIGTERM, and SIGKILL 2 s later.
      local: Whether to keep the tests from remote executors.
      config: The product variant that the results count in; by default all.
      testonly: As for any target.
      **kwargs: Attributes of any target.
    """
    _evidence(name = name, tests = tests, seconds = timeout, is_local = local, config = config, testonly = testonly, **kwargs)
