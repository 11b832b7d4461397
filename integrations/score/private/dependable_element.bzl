"""A dependable element: its report, and the test that judges it."""

load("//rr/private:actions.bzl", "TOOLCHAINS", "quote", "run")
load(":component.bzl", "PARTS_ATTRS", "gather")
load(":coverage.bzl", "check_coverage")
load(":providers.bzl", "ComponentInfo")
load(":settings.bzl", "settings_for")

visibility("//score")

_PAGES = {"test_case_coverage": "coverage", "unit_test": "unit-tests"}

_SHOW_VERDICT = """#!/bin/sh
cat -- {} && [ "$(cat -- {})" = 0 ]
"""

def _index_impl(ctx):
    element = gather(ctx)
    settings, inputs = settings_for(ctx, ctx.label.name, element, element.coverage)
    pages = []
    for name, view in _PAGES.items():
        page = ctx.actions.declare_file("{}/traceability_report/{}.html".format(ctx.label.name, name))
        arguments = ["report", "--html", page.path, "--open-on", view, "--title=" + ctx.attr.title]
        run(ctx, ctx.label.name + "." + name, arguments, inputs, "Writing %{output}", settings, [page])
        pages.append(page)
    return [DefaultInfo(files = depset(pages)), element]

_index = rule(
    _index_impl,
    attrs = PARTS_ATTRS | {
        "integrity_level": attr.string(values = ["A", "B", "C", "D"]),
        "title": attr.string(),
        "unread": attr.label_list(allow_files = True),
    },
    toolchains = TOOLCHAINS,
)

def _element_test_impl(ctx):
    element = ctx.attr.index[ComponentInfo]
    unlocked = element.unlocked.to_list()
    if unlocked and ctx.attr.maturity == "release":
        fail("{} has component requirements that no lock covers; list them in a component with a test_case_coverage_lock"
            .format(unlocked[0]))
    checked = [
        check_coverage(ctx, "{}.lock{}".format(ctx.label.name, position), coverage, ctx.attr.maturity)
        for position, coverage in enumerate(element.coverage)
    ]

    # The checks above pin the tests, each against the results of its own component alone.
    settings, inputs = settings_for(ctx, ctx.label.name + ".gate", element, [])
    gate = run(ctx, ctx.label.name + ".gate", ["gate", "--no-lock"], inputs, "Judging %{label}", settings, may_fail = True)
    logs = checked + [gate.log]
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    shown = " ".join([quote(log.short_path) for log in logs])
    ctx.actions.write(script, _SHOW_VERDICT.format(shown, quote(gate.status.short_path)), is_executable = True)
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles(logs + [gate.status]))]

_element_test = rule(
    _element_test_impl,
    attrs = {
        "index": attr.label(providers = [ComponentInfo]),
        "maturity": attr.string(values = ["release", "development"]),
    },
    test = True,
    toolchains = TOOLCHAINS,
)

def dependable_element(
        name,
        components,
        integrity_level,
        requirements = [],
        tests = [],
        maturity = "release",
        assumptions_of_use = [],
        architectural_design = [],
        dependability_analysis = [],
        **kwargs):
    """A safety element out of context.

    `<name>` is a test. Building it checks the lock of each component, and it passes if the evidence proves each requirement
    of the element and its components. `<name>_index` is the report: `unit_test.html` and `test_case_coverage.html` in
    `<name>_index/traceability_report/`.

    Args:
      name: The test's name.
      components: Its `component` targets.
      integrity_level: `"A"`, `"B"`, `"C"` or `"D"`. It changes no verdict.
      requirements: Its `feature_requirements` and `assumed_system_requirements` targets.
      tests: Its system tests, which are in no lock.
      maturity: `"release"`, or `"development"`, under which a lock's drift and a test without a Given and a Then are only
        warnings. A test that has not passed is an error under both.
      assumptions_of_use: What its integrator must meet. Not read.
      architectural_design: Its design documents. Not read.
      dependability_analysis: Its safety analyses. Not read.
      **kwargs: Attributes of a test, such as `size`. The report gets `visibility`, `tags` and `target_compatible_with` too.
    """
    _index(
        name = name + "_index",
        title = name,
        components = components,
        requirements = requirements,
        tests = tests,
        integrity_level = integrity_level,
        unread = assumptions_of_use + architectural_design + dependability_analysis,
        testonly = True,
        **{key: kwargs[key] for key in ["tags", "target_compatible_with", "visibility"] if key in kwargs}
    )
    kwargs.setdefault("size", "small")
    _element_test(name = name, index = name + "_index", maturity = maturity, **kwargs)
