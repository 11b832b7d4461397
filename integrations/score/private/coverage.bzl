"""Checks and updates a component's coverage lock."""

load("//rr/private:actions.bzl", "TOOLCHAINS", "run")
load("//rr/private:launcher.bzl", "UPDATING", "in_source_tree", "launcher")
load(":providers.bzl", "ComponentInfo", "RequirementsInfo", "UnitInfo")
load(":settings.bzl", "settings_for")
load(":specification.bzl", "specification_files")

visibility("private")

def once_each(results):
    """A test that several targets list counts once."""
    return {it.label: it for it in results}.values()

def coverage_of(ctx):
    """What the lock of a component is compared with.

    Args:
      ctx: The context of the component, or of its `.update` target.

    Returns:
      The lock, and the component's requirements with the tests and specifications of its own units.
    """
    requirements = [it[RequirementsInfo] for it in ctx.attr.requirements]
    if not requirements:
        fail("a component with a test_case_coverage_lock needs `requirements`")
    units = [it[UnitInfo] for it in ctx.attr.components if UnitInfo in it]
    specifications = [it for unit in units for it in unit.specifications]
    for spelling in specification_files(specifications)[1]:
        fail("the units' test_specs give {} for different specifications; rename one".format(spelling))
    return struct(
        label = ctx.label,
        lock = ctx.file.lock,
        model = depset(transitive = [it.model for it in requirements]),
        own = depset(transitive = [it.own for it in requirements]),
        specifications = specifications,
        tests = once_each([it for unit in units for it in unit.tests]),
    )

def check_coverage(ctx, name, coverage, maturity):
    """Returns a File with the differences, which can be built only if `maturity` accepts them."""
    settings, inputs = settings_for(ctx, name, coverage, [coverage])
    arguments = ["coverage-lock", "check", "--maturity", maturity]
    return run(ctx, name, arguments, inputs, "Checking " + coverage.lock.short_path, settings).log

def _update_impl(ctx):
    coverage = coverage_of(ctx)
    model = coverage.model.to_list()
    results = [file for test in coverage.tests for file in test.reports]
    specifications, _ = specification_files(coverage.specifications)
    arguments = ["coverage-lock", "update", "--package=" + ctx.label.package]
    arguments += ["--model=" + file.short_path for file in model]
    arguments += ["--own-requirements=" + file.short_path for file in coverage.own.to_list()]
    arguments += ["--evidence=" + file.short_path for file in results]
    arguments += ["--test-spec={}={}".format(label, file.short_path) for label, file in specifications.items()]
    lock = "--lock=" + in_source_tree(coverage.lock)
    return [launcher(ctx, arguments, model + results + specifications.values(), UPDATING, lock)]

coverage_update = rule(
    _update_impl,
    attrs = {
        "components": attr.label_list(providers = [[UnitInfo], [ComponentInfo]]),
        "lock": attr.label(allow_single_file = True),
        "requirements": attr.label_list(providers = [RequirementsInfo]),
    },
    executable = True,
    toolchains = TOOLCHAINS,
)
