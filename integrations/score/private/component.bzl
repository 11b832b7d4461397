"""A component: requirements, and the units that meet them."""

load("//rr/private:actions.bzl", "TOOLCHAINS")
load("//rr/private:run_test.bzl", "TESTS_ATTRS", "run_test")
load(":coverage.bzl", "check_coverage", "coverage_of", "coverage_update", "once_each")
load(":providers.bzl", "ComponentInfo", "RequirementsInfo", "UnitInfo")

visibility("//score")

PARTS_ATTRS = TESTS_ATTRS | {
    "components": attr.label_list(providers = [[UnitInfo], [ComponentInfo]]),
    "requirements": attr.label_list(providers = [RequirementsInfo]),
}

def gather(ctx, coverage = []):
    """Joins what a target with `PARTS_ATTRS` lists.

    Args:
      ctx: The rule's context.
      coverage: Its own coverage, if it has a lock.

    Returns:
      A `ComponentInfo`.
    """
    requirements = [it[RequirementsInfo] for it in ctx.attr.requirements]
    nested = [it[ComponentInfo] for it in ctx.attr.components if ComponentInfo in it]
    parts = nested + [it[UnitInfo] for it in ctx.attr.components if UnitInfo in it]
    is_unlocked = not coverage and any([it.needs_lock for it in requirements])
    return ComponentInfo(
        coverage = {it.label: it for it in coverage + [it for part in nested for it in part.coverage]}.values(),
        model = depset(transitive = [it.model for it in requirements + nested]),
        own = depset(transitive = [it.own for it in requirements + nested]),
        specifications = [it for part in parts for it in part.specifications],
        tests = once_each([it for part in parts for it in part.tests] + [run_test(ctx, it) for it in ctx.attr.tests]),
        unlocked = depset([ctx.label] if is_unlocked else [], transitive = [it.unlocked for it in nested]),
    )

def _component_impl(ctx):
    coverage = [coverage_of(ctx)] if ctx.file.lock else []
    checked = [check_coverage(ctx, ctx.label.name, it, "development") for it in coverage]
    return [
        DefaultInfo(files = depset(checked, transitive = [it.files for it in ctx.attr.components])),
        gather(ctx, coverage),
    ]

_component = rule(
    _component_impl,
    attrs = PARTS_ATTRS | {"lock": attr.label(allow_single_file = True)},
    provides = [ComponentInfo],
    toolchains = TOOLCHAINS,
)

def component(name, requirements = [], components = [], tests = [], test_case_coverage_lock = None, **kwargs):
    """Requirements, and the units and components that meet them.

    With a lock, `bazel run :<name>.update` writes that file from the units' results, unless a traced test has not passed.
    Building the component then warns of drift, and fails if such a test has not passed. It takes a `dependable_element` to
    make drift an error.

    Args:
      name: The target's name.
      requirements: Its `component_requirements` targets.
      components: Its `unit` and `component` targets.
      tests: Its integration tests. They are evidence for the element, and are not in the lock.
      test_case_coverage_lock: The lock, which lists the tests of the units that are directly in `components`.
      **kwargs: Common attributes, such as `visibility`. `testonly` is `True` unless it is given.
    """
    kwargs.setdefault("testonly", True)
    shared = kwargs | {"components": components, "lock": test_case_coverage_lock, "requirements": requirements}
    _component(name = name, tests = tests, **shared)
    if test_case_coverage_lock:
        coverage_update(name = name + ".update", **shared)
