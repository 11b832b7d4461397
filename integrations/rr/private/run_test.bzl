"""Runs one test in an action of its own, so that only a change to that test runs it again."""

load(":actions.bzl", "TOOLCHAINS", "binary")

visibility(["//rr/...", "//score/..."])

def run_test(ctx, test, timeout = 300, local = False):
    """Runs a test, which may fail without failing the build.

    Args:
      ctx: The rule's context.
      test: The Target, in the exec configuration.
      timeout: Its limit in seconds.
      local: Whether to keep it from remote executors.

    Returns:
      `xml` and `log`, Files that lie as they would in bazel-testlogs.
    """
    label, program = test.label, test[DefaultInfo].files_to_run
    if not program.executable:
        fail("{} is no test".format(label))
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
        execution_requirements = {"no-remote-exec": "1"} if local else {},
        mnemonic = "TracelockTest",
        progress_message = "Running {} for its evidence".format(shown.replace("%", "%%")),
    )
    return struct(xml = xml, log = log)
