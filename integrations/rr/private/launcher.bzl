"""Executables with their arguments baked in, since `args` reaches a test only under `bazel test` and `bazel run`."""

load(":actions.bzl", "TOOLCHAINS", "binary", "quote")

visibility("//...")

# Under `bazel run` the binary would go to the user's directory. It stays among the runfiles, as under `bazel test`.
IN_RUNFILES = "unset BUILD_WORKING_DIRECTORY BUILD_WORKSPACE_DIRECTORY"
IN_WORKSPACE = ': "${BUILD_WORKSPACE_DIRECTORY:?start this with bazel run}"; unset BUILD_WORKING_DIRECTORY'

# Sets $root, for an update of a source file from the runfiles.
UPDATING = 'root="${BUILD_WORKSPACE_DIRECTORY:?start this with bazel run}"; ' + IN_RUNFILES

def script(ctx, lines, files, more = []):
    """The DefaultInfo of a shell script whose runfiles are `files` and the `more` runfiles."""
    file = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(file, "\n".join(["#!/bin/sh", "set -e"] + lines) + "\n", is_executable = True)
    return DefaultInfo(executable = file, runfiles = ctx.runfiles(files).merge_all(more))

def _invocation(ctx, arguments):
    return " ".join([quote(word) for word in ["./" + binary(ctx).short_path] + arguments])

def launcher(ctx, arguments, files, place = IN_RUNFILES, unquoted = "", more = []):
    """The DefaultInfo of a script that runs the binary with `arguments`, then `unquoted`, then its own."""
    return script(ctx, [place, 'exec {} {} "$@"'.format(_invocation(ctx, arguments), unquoted)], [binary(ctx)] + files, more)

def in_source_tree(file):
    """The shell's word for a source file under $root."""
    if not file.is_source or file.owner.workspace_name:
        fail("{} is no source file of the root module, so it cannot be updated from here".format(file.owner))
    return '"$root"/' + quote(file.short_path)

def of_any_target(kwargs):
    """The attributes of a test that its `.update` or other companion shares."""
    shared = ["compatible_with", "tags", "target_compatible_with", "visibility"]
    return {key: value for key, value in kwargs.items() if key in shared}

def _command_line_impl(ctx):
    file = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = file, target_file = binary(ctx), is_executable = True)
    return [DefaultInfo(executable = file)]

command_line = rule(_command_line_impl, executable = True, toolchains = TOOLCHAINS)
