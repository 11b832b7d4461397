"""Requirements in TRLC."""

load("//rr/private:actions.bzl", "TOOLCHAINS", "run")
load(":providers.bzl", "RequirementsInfo")

visibility("//score")

def _requirements_impl(ctx):
    needed = [it[RequirementsInfo].model if RequirementsInfo in it else it.files for it in ctx.attr.deps]
    model = depset(ctx.files.srcs + ctx.files.spec, transitive = needed)
    files = model.to_list()
    arguments = ["validate", "--model"] + [file.path for file in files]
    checked = run(ctx, ctx.label.name, arguments, files, "Checking the requirements %{label}").log
    return [
        DefaultInfo(files = depset(ctx.files.srcs)),
        OutputGroupInfo(_validation = depset([checked])),
        RequirementsInfo(model = model, own = depset(ctx.files.srcs), needs_lock = ctx.attr._needs_lock),
    ]

def _requirements_rule(doc, needs_lock = False):
    return rule(
        _requirements_impl,
        doc = doc + " A record that does not fit its type, or a link that leads nowhere, fails the build.",
        attrs = {
            "srcs": attr.label_list(
                doc = "The `.trlc` files.",
                allow_empty = False,
                allow_files = [".trlc"],
                mandatory = True,
            ),
            "deps": attr.label_list(
                doc = "What they refer to: other requirements targets, or files such as those with assumptions of use.",
                allow_files = [".rsl", ".trlc"],
            ),
            "spec": attr.label(
                doc = """The `.rsl` file with the record types, or a `filegroup` of several. The default is a flag, which
                names this module's S-CORE types unless it is set.""",
                allow_files = [".rsl"],
                default = "//score:types",
            ),
            "_needs_lock": attr.bool(default = needs_lock),
        },
        provides = [RequirementsInfo],
        toolchains = TOOLCHAINS,
    )

assumed_system_requirements = _requirements_rule("What an element assumes of the system around it: `AssumedSystemReq` records.")
feature_requirements = _requirements_rule("The requirements of a `dependable_element`: `FeatReq` records.")
component_requirements = _requirements_rule("The requirements of a `component`: `CompReq` records.", needs_lock = True)
