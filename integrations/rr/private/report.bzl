"""The report and the gate."""

load(":actions.bzl", "TOOLCHAINS", "run")
load(":inputs.bzl", "EVIDENCE_ATTRS", "command", "inputs_of", "listed")
load(":launcher.bzl", "launcher")
load(":providers.bzl", "RrReportInfo")

visibility("//rr/...")

_FORMATS = ["html", "json", "md"]
_ATTRS = EVIDENCE_ATTRS | {
    "current_build": attr.string_dict(),
    "lane": attr.string(),
    "lane_targets": attr.label(allow_single_file = True),
    "strict": attr.bool(),
}

def _given(values):
    return ["--{}={}".format(flag, value) for flag, value in values.items() if value]

def _flags(ctx, lane_targets):
    stamps = ["--current-build={}={}".format(*stamp) for stamp in ctx.attr.current_build.items()]
    return stamps + _given({"lane": ctx.attr.lane, "lane-targets": lane_targets}) + (["--strict"] if ctx.attr.strict else [])

def _report_impl(ctx):
    inputs, targets, outputs = inputs_of(ctx, in_runfiles = False), ctx.file.lane_targets, ctx.outputs.outs
    arguments = ["report"] + inputs.arguments + _flags(ctx, targets and targets.path)
    arguments += _given({"on-attribution-error": ctx.attr.on_attribution_error, "title": ctx.attr.title})
    arguments += ["--out=" + file.path for file in outputs]
    arguments += (["--scan"] if ctx.files.srcs else []) + ["--files=" + file.path for file in ctx.files.srcs]
    read = inputs.files + ctx.files.srcs + ctx.files.lane_targets
    run(ctx, ctx.label.name, arguments, read, "Writing the report %{label}", inputs.settings, outputs)
    as_json = [file for file in outputs if file.extension == "json"]
    return [
        DefaultInfo(files = depset(outputs)),
        RrReportInfo(
            json = as_json[0] if as_json else None,
            lane = ctx.attr.lane,
            on_attribution_error = ctx.attr.on_attribution_error,
            lock = inputs.lock,
        ),
    ]

_report = rule(
    _report_impl,
    attrs = _ATTRS | {
        "on_attribution_error": attr.string(values = ["fail", "warn"]),
        "outs": attr.output_list(allow_empty = False),
        "srcs": attr.label_list(allow_files = True),
        "title": attr.string(),
    },
    toolchains = TOOLCHAINS,
)

def _check_impl(ctx):
    return [launcher(ctx, ["check-report", ctx.file.report.short_path], [ctx.file.report])]

_check_test = rule(_check_impl, attrs = {"report": attr.label(allow_single_file = True)}, test = True, toolchains = TOOLCHAINS)

def rr_report(
        name,
        model,
        evidence = [],
        srcs = [],
        formats = _FORMATS,
        title = "",
        strict = False,
        current_build = {},
        check = None,
        lane = "",
        lane_targets = None,
        on_attribution_error = "fail",
        testonly = True,
        **kwargs):
    """Builds `NAME.html`, `NAME.json` and `NAME.md`.

    The build fails for an invalid model, a quarantined case or an error of attribution. It does not fail for a requirement
    that is not verified: that is for `rr_gate_test`.

    Args:
      name: The target's name.
      model: `rr_model` targets, or model files.
      evidence: `rr_evidence` targets, or result files in any format.
      srcs: Source files to scan for annotations.
      formats: Which of the three to build.
      title: In place of the project's name.
      strict: Whether warnings fail the build.
      current_build: The stamps of the build under test. A pass that is stamped otherwise is stale.
      check: Whether to create `NAME_check_test`, which runs `check-report`; by default if JSON is built.
      lane: The lane that the evidence comes from.
      lane_targets: A file with the targets that this lane runs, one on each line.
      on_attribution_error: With `warn`, a quarantined case does not fail the build. It still proves nothing.
      testonly: As for any target.
      **kwargs: Attributes of any target.
    """
    for unknown in [it for it in formats if it not in _FORMATS]:
        fail("`formats` has {}; choose from {}".format(repr(unknown), _FORMATS))
    if check and "json" not in formats:
        fail('`check` reads the JSON report; add "json" to `formats`')
    _report(
        name = name,
        model = listed(model),
        evidence = evidence,
        srcs = srcs,
        outs = [name + "." + it for it in formats],
        title = title,
        strict = strict,
        current_build = current_build,
        lane = lane,
        lane_targets = lane_targets,
        on_attribution_error = on_attribution_error,
        testonly = testonly,
        **kwargs
    )
    if "json" in formats and check != False:
        _check_test(name = name + "_check_test", report = name + ".json", size = "small", **kwargs)

def _gate_impl(ctx):
    inputs, targets = inputs_of(ctx, in_runfiles = True), ctx.file.lane_targets
    words = ["gate"] + _flags(ctx, targets and targets.short_path) + _given({"config": ctx.attr.config, "plan": ctx.attr.plan})
    return [launcher(ctx, command(inputs, words), inputs.files + ctx.files.lane_targets)]

_gate_test = rule(
    _gate_impl,
    attrs = _ATTRS | {"config": attr.string(), "plan": attr.string()},
    test = True,
    toolchains = TOOLCHAINS,
)

def rr_gate_test(name, model, evidence, config = "", plan = "", **kwargs):
    """Passes only if the evidence proves every requirement in scope.

    Args:
      name: The test's name.
      model: `rr_model` targets, or model files.
      evidence: `rr_evidence` targets, or result files in any format.
      config: Gate only this product variant; by default each.
      plan: Gate only this test plan.
      **kwargs: `strict`, `current_build`, `lane` and `lane_targets` as for `rr_report`, and attributes of any test.
    """
    _gate_test(name = name, model = listed(model), evidence = evidence, config = config, plan = plan, **kwargs)
