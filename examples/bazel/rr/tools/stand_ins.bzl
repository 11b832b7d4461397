"""Stands in for rules_js, so that the example needs no download. It uses the system's node."""

def _js_test_impl(ctx):
    entry, script = ctx.file.entry_point, ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(script, '#!/bin/sh\nexec node "{}" "$@"\n'.format(entry.short_path), is_executable = True)
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles([entry] + ctx.files.data))]

js_test = rule(
    _js_test_impl,
    attrs = {"data": attr.label_list(allow_files = True), "entry_point": attr.label(allow_single_file = True)},
    test = True,
)
