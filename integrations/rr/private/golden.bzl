"""Compares an output with a committed copy."""

load(":actions.bzl", "quote")
load(":labels.bzl", "shown_label")
load(":launcher.bzl", "UPDATING", "in_source_tree", "of_any_target", "script")

visibility("//rr/...")

_ATTRS = {"golden": attr.label(allow_single_file = True), "src": attr.label(allow_single_file = True)}

def _compare_impl(ctx):
    files = [ctx.file.golden, ctx.file.src]
    advice = quote("If the change is meant: bazel run {}.update".format(shown_label(ctx.label)))
    paths = " ".join([quote(file.short_path) for file in files])
    return [script(ctx, ["diff -u -- {} || {{ echo {}; exit 1; }}".format(paths, advice)], files)]

def _update_impl(ctx):
    # `cp` would pass on the output's read-only mode.
    copy = "cat -- {} >{}".format(quote(ctx.file.src.short_path), in_source_tree(ctx.file.golden))
    return [script(ctx, [UPDATING, copy], [ctx.file.src])]

_compare_test = rule(_compare_impl, attrs = _ATTRS, test = True)
_update = rule(_update_impl, attrs = _ATTRS, executable = True)

def rr_golden_test(name, src, golden, **kwargs):
    """Fails, with a diff, if an output differs from its committed copy. `bazel run :NAME.update` writes the copy anew.

    Args:
      name: The test's name.
      src: The output, such as `:report.json`.
      golden: The copy. Start with an empty file.
      **kwargs: Attributes of any test.
    """
    _compare_test(name = name, src = src, golden = golden, **kwargs)
    _update(name = name + ".update", src = src, golden = golden, testonly = True, **of_any_target(kwargs))
