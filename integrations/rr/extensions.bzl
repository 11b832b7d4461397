"""Finds the binary: at $TRACELOCK_BIN, else in the archive that is pinned for this machine, else on the PATH."""

_CPUS = {"amd64": "x86_64", "arm64": "aarch64"}

def _repository_impl(ctx):
    path = ctx.getenv("TRACELOCK_BIN")
    if not path and ctx.attr.urls:
        ctx.download_and_extract(ctx.attr.urls, "archive", sha256 = ctx.attr.sha256)
        path = "archive/" + ctx.attr.path
    path = path or (ctx.getenv("PATH") and ctx.which("tracelock"))
    if not path:
        fail("tracelock is not on the PATH; install it, set TRACELOCK_BIN, or pin it with `binary.archive`")
    if not ctx.path(path).exists:
        fail("there is no binary at {}; TRACELOCK_BIN needs an absolute path, and an archive its `path`".format(path))
    ctx.symlink(ctx.path(path), "tracelock")
    ctx.file("BUILD.bazel", 'exports_files(["tracelock"])\n')

_repository = repository_rule(
    _repository_impl,
    attrs = {"path": attr.string(), "sha256": attr.string(), "urls": attr.string_list()},
)

def _binary_impl(ctx):
    here = (ctx.os.name.split(" ")[0].replace("mac", "macos"), _CPUS.get(ctx.os.arch, ctx.os.arch))
    pins = [pin for module in ctx.modules if module.is_root for pin in module.tags.archive]
    for pin in pins:
        if len(pin.sha256) != 64:
            fail("the archive {} needs its SHA-256, as 64 hexadecimal digits".format(pin.urls))
    own = [{"path": it.path, "sha256": it.sha256, "urls": it.urls} for it in pins if (it.os, it.cpu) == here]
    _repository(name = "tracelock_binary", **(own[0] if own else {}))
    return ctx.extension_metadata(reproducible = True)

_archive = tag_class(
    doc = "A release archive. Only the root module's count.",
    attrs = {
        "cpu": attr.string(mandatory = True, values = ["aarch64", "x86_64"]),
        "os": attr.string(mandatory = True, values = ["linux", "macos"]),
        "path": attr.string(default = "tracelock", doc = "The binary's path in the archive."),
        "sha256": attr.string(mandatory = True),
        "urls": attr.string_list(mandatory = True, allow_empty = False),
    },
)

binary = module_extension(_binary_impl, tag_classes = {"archive": _archive}, arch_dependent = True, os_dependent = True)
