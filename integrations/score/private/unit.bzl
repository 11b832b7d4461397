"""A unit: tests, and the specifications that they name."""

load("//rr/private:actions.bzl", "TOOLCHAINS")
load("//rr/private:labels.bzl", "local_label")
load("//rr/private:run_test.bzl", "TESTS_ATTRS", "run_test")
load(":providers.bzl", "SpecificationInfo", "UnitInfo")

visibility("//score")

def _unit_impl(ctx):
    specifications = [it[SpecificationInfo] for it in ctx.attr.test_specs]
    tests = [run_test(ctx, it) for it in ctx.attr.tests]
    return [
        DefaultInfo(files = depset([it.checked for it in specifications] + [file for it in tests for file in it.reports])),
        UnitInfo(tests = tests, specifications = zip(ctx.attr.spellings, specifications)),
    ]

_unit = rule(
    _unit_impl,
    attrs = TESTS_ATTRS | {
        "spellings": attr.string_list(),
        "test_specs": attr.label_list(providers = [SpecificationInfo]),
        "unread": attr.label_list(allow_files = True),
    },
    provides = [UnitInfo],
    toolchains = TOOLCHAINS,
)

def _spelling(written):
    """Only a macro sees a repository's name as it was written; a rule gets the canonical one."""
    repository = written.partition("//")[0] if type(written) == "string" and written.startswith("@") else ""
    return (repository if repository.strip("@") else "") + local_label(native.package_relative_label(written))

def unit(name, tests, test_specs = [], implementation = [], unit_design = [], scope = [], **kwargs):
    """The smallest part of a `component`. Building it runs its tests, whose results are evidence whether they pass or not.

    Args:
      name: The target's name.
      tests: Its test targets, usually `cc_test` with googletest.
      test_specs: The `test_specification` targets that its tests name, spelled as they spell them. No `select()`.
      implementation: Its libraries. Not read.
      unit_design: Its design documents. Not read.
      scope: The targets and packages that it may depend on. Not read.
      **kwargs: Common attributes, such as `visibility`. `testonly` is `True` unless it is given.
    """
    _ = scope  # @unused
    kwargs.setdefault("testonly", True)
    _unit(
        name = name,
        tests = tests,
        test_specs = test_specs,
        spellings = [_spelling(it) for it in test_specs],
        unread = implementation + unit_design,
        **kwargs
    )
