"""Runs the binary in build actions."""

visibility(["//rr/...", "//score/..."])

_TOOLCHAIN = Label("//rr:toolchain_type")
TOOLCHAINS = [_TOOLCHAIN]

_RUN = """
log=$1; shift
"$@" >"$log" 2>&1
status=$?
"""

# Bazel prints whatever an action prints, so one that has nothing to warn of stays silent. And it leaves the outputs of a
# failed action in bazel-bin, where they would pass for a finished report.
_FAIL_OR_WARN = """
if [ $status != 0 ] || grep -q warning: "$log"; then cat "$log"; fi
[ $status = 0 ] || rm -f -- {outputs}
exit $status
"""

_KEEP_STATUS = 'echo $status >"$log.status"'

def quote(word):
    """The word as a shell reads it back."""
    return "'" + word.replace("'", "'\\''") + "'"

def binary(ctx):
    """The File of the binary."""
    return ctx.toolchains[_TOOLCHAIN].binary

def run(ctx, name, arguments, inputs, message, settings = None, outputs = [], may_fail = False):
    """Runs the binary.

    Args:
      ctx: The rule's context.
      name: What to call the log.
      arguments: The binary's arguments.
      inputs: The Files that it reads.
      message: What Bazel shows meanwhile.
      settings: The File that it takes for tracelock.toml.
      outputs: The Files that it writes.
      may_fail: Whether to record its exit status, in place of failing the build.

    Returns:
      `log`, a File with what it printed, and with `may_fail` also `status`, a File with its exit status.
    """
    log = ctx.actions.declare_file(name + ".log")
    status = ctx.actions.declare_file(name + ".log.status") if may_fail else None
    chosen = ["--settings", settings.path if settings else "/dev/null"]
    ctx.actions.run_shell(
        command = _RUN + (_KEEP_STATUS if may_fail else _FAIL_OR_WARN.format(outputs = " ".join([quote(it.path) for it in outputs]))),
        arguments = [log.path, "./" + binary(ctx).path] + chosen + arguments,
        inputs = inputs + ([settings] if settings else []),
        outputs = outputs + [log] + ([status] if may_fail else []),
        tools = [binary(ctx)],
        toolchain = _TOOLCHAIN,
        use_default_shell_env = True,
        mnemonic = "Tracelock",
        progress_message = message,
    )
    return struct(log = log, status = status)
