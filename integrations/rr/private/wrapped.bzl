"""Tests that run under `tracelock wrap`."""

load(":actions.bzl", "TOOLCHAINS")
load(":declared.bzl", "DeclaredInfo", "declared", "expanded", "with_locations")
load(":labels.bzl", "shown_label")
load(":launcher.bzl", "launcher")

visibility("//rr/...")

_OF_THE_WRAPPER = ["args", "env", "env_inherit", "flaky", "size", "tags", "timeout", "visibility"]

def _wrapped_impl(ctx):
    test = ctx.attr.test
    inner = test[DeclaredInfo] if DeclaredInfo in test else struct(args = [], env = {}, env_inherit = [])
    words = ["wrap", "--target=" + shown_label(ctx.label)] + ctx.attr.flags
    words += ["--", "./" + ctx.executable.test.short_path] + inner.args
    words += [with_locations(ctx, it, ctx.attr.data) for it in ctx.attr.arguments]
    needed = [it[DefaultInfo].default_runfiles for it in [test] + ctx.attr.data]
    environment = {name: expanded(ctx, ctx.attr, value) for name, value in ctx.attr.env.items()}
    return [
        launcher(ctx, words, [ctx.executable.test] + ctx.files.data, more = needed),
        RunEnvironmentInfo(inner.env | environment, inner.env_inherit + ctx.attr.env_inherit),
    ]

_wrapped_test = rule(
    _wrapped_impl,
    attrs = {
        "arguments": attr.string_list(),
        "data": attr.label_list(allow_files = True),
        "env": attr.string_dict(),
        "env_inherit": attr.string_list(),
        "flags": attr.string_list(),
        "test": attr.label(allow_files = True, aspects = [declared], cfg = "target", executable = True),
    },
    test = True,
    toolchains = TOOLCHAINS,
)

def rr_wrapped_test(name, test, format = "libtest", junit_in = "", level = "", args = [], **kwargs):
    """Runs an executable, keeps its exit status, and writes a JUnit report that also shows a crash.

    Args:
      name: The test's name.
      test: The executable. If it is a test, tag it `manual`. Its own `args`, `env` and `env_inherit` hold.
      format: `libtest` for Rust's test output, or `junit` for a report that it writes itself.
      junit_in: With `junit`, where it writes that. `$VARIABLES` are expanded as it runs.
      level: The level of cases that name none.
      args: More arguments, after its own; `$(location)` of `data` is expanded.
      **kwargs: `data`, `env`, `env_inherit`, and attributes of any test.
    """
    if format not in ("junit", "libtest") or (format == "junit") != bool(junit_in):
        fail('write `format = "junit"` together with `junit_in`, or neither')
    flags = {"format": format, "junit-in": junit_in, "level": level}
    flags = ["--{}={}".format(flag, value) for flag, value in flags.items() if value]
    _wrapped_test(name = name, test = test, flags = flags, arguments = args, **kwargs)

def rr_rust_test(name, rule, level = "", **kwargs):
    """A Rust test whose `rr::verifies!` calls reach the report. `NAME_bin` is the `rust_test`, and `NAME` wraps it.

    Args:
      name: The test's name.
      rule: `rust_test`, from rules_rust.
      level: The level of cases that name none.
      **kwargs: `args`, `env`, `env_inherit`, `flaky`, `size`, `tags`, `timeout` and `visibility` are the wrapper's. The
        others are the `rust_test`'s.
    """
    rule(name = name + "_bin", tags = ["manual"], **{k: v for k, v in kwargs.items() if k not in _OF_THE_WRAPPER})
    rr_wrapped_test(name, name + "_bin", level = level, **{k: v for k, v in kwargs.items() if k in _OF_THE_WRAPPER + ["data"]})
