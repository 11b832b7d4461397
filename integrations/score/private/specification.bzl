"""Formal test specifications, and the labels that tests name them by."""

load("//rr/private:actions.bzl", "TOOLCHAINS", "run")
load("//rr/private:labels.bzl", "local_label")
load(":providers.bzl", "SpecificationInfo")

visibility("//score")

def _test_specification_impl(ctx):
    src = ctx.file.src
    checked = run(ctx, ctx.label.name, ["test-spec", src.path], [src], "Checking the test specification %{label}").log
    return [
        DefaultInfo(files = depset([src, checked])),
        SpecificationInfo(
            file = src,
            checked = checked,
            local_labels = [local_label(ctx.label), local_label(ctx.attr.src.label)],
        ),
    ]

test_specification = rule(
    _test_specification_impl,
    doc = """A formal test specification, for the `test_specs` of a `unit`.

    A malformed file fails the build of this target and of all that lists it, under either maturity.
    """,
    attrs = {"src": attr.label(doc = "The reStructuredText file.", allow_single_file = [".rst"], mandatory = True)},
    provides = [SpecificationInfo],
    toolchains = TOOLCHAINS,
)

def _files_by_label(pairs):
    files = {}
    for label, file in pairs:
        files.setdefault(label, {})[file] = None
    return files

def specification_files(specifications):
    """Works out which file each label names.

    Args:
      specifications: List of (label as a unit spells it, SpecificationInfo).

    Returns:
      A dict from each label that names one file to that File, and a list of the spellings that name several.
    """
    spelled = _files_by_label([(spelling, it.file) for spelling, it in specifications])
    local = _files_by_label([(label, it.file) for _, it in specifications for label in it.local_labels])
    return (
        {label: files.keys()[0] for label, files in (local | spelled).items() if len(files) == 1},
        [label for label, files in spelled.items() if len(files) > 1],
    )
