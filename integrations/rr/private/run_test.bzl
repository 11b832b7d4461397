"""Runs one test in an action of its own, so that only a change to that test runs it again."""

load(":actions.bzl", "TOOLCHAINS", "binary")

visibility(["//rr/...", "//score/..."])

_DeclaredInfo = provider("What a test's rule says, and no provider of Bazel's passes on.", fields = ["args", "kind", "tags"])

def _declared_impl(_, ctx):
    return [_DeclaredInfo(args = getattr(ctx.rule.attr, "args", []), kind = ctx.rule.kind, tags = ctx.rule.attr.tags)]

_declared = aspect(_declared_impl)

# In the target configuration, Bazel 7 finds the actions of a test in conflict with themselves.
TESTS_ATTRS = {"tests": attr.label_list(aspects = [_declared], cfg = "exec")}

def run_test(ctx, test, timeout = 300, local = False):
    """Runs a test, which may fail without failing the build.

    Args:
      ctx: The rule's context.
      test: A Target of `TESTS_ATTRS`.
      timeout: Its limit in seconds.
      local: Whether to keep it from remote executors.

    Returns:
      `xml` and `log`, Files that lie as they would in bazel-testlogs.
    """
    label, program = test.label, test[DefaultInfo].files_to_run
    declared = test[_DeclaredInfo]
    if not program.executable or not declared.kind.endswith("_test"):
        fail("{} is no test".format(label))
    if declared.args:
        fail("{} would run without its `args`, and might pass for that; give them to an rr_wrapped_test of it".format(label))
    needs = (["no-remote-exec"] if local else []) + ["no-cache" for tag in declared.tags if tag in ("external", "no-cache")]
    parts = [ctx.label.name, "testlogs", label.workspace_name and "external/" + label.workspace_name, label.package, label.name]
    xml, log = [ctx.actions.declare_file("/".join([it for it in parts if it] + [name])) for name in ("test.xml", "test.log")]
    environment = test[RunEnvironmentInfo].environment if RunEnvironmentInfo in test else {}
    shown = str(label) if label.workspace_name else "//{}:{}".format(label.package, label.name)
    flags = {"label": shown, "log": log.path, "timeout": timeout, "workspace": ctx.workspace_name, "xml": xml.path}
    arguments = ["run-test"] + ["--{}={}".format(*flag) for flag in flags.items()]
    ctx.actions.run(
        executable = binary(ctx),
        arguments = arguments + ["--env={}={}".format(*it) for it in environment.items()] + [program.executable.path],
        tools = [program],
        outputs = [xml, log],
        toolchain = TOOLCHAINS[0],
        use_default_shell_env = True,
        execution_requirements = {need: "1" for need in needs},
        mnemonic = "TracelockTest",
        progress_message = "Running {} for its evidence".format(shown.replace("%", "%%")),
    )
    return struct(xml = xml, log = log)
