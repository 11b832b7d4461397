"""The toolchain that gives the rules their binary."""

def _toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(binary = ctx.file.binary)]

tracelock_toolchain = rule(
    _toolchain_impl,
    doc = "A tracelock binary, for `toolchain(toolchain_type = \"@tracelock//rr:toolchain_type\")`.",
    attrs = {"binary": attr.label(doc = "The executable.", allow_single_file = True, cfg = "exec", mandatory = True)},
)
