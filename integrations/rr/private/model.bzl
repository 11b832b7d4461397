"""A model, and the targets that need no evidence."""

load(":actions.bzl", "TOOLCHAINS")
load(":inputs.bzl", "MODEL_ATTRS", "command", "inputs_of", "listed", "model_of", "model_paths")
load(":launcher.bzl", "IN_WORKSPACE", "launcher")
load(":providers.bzl", "RrModelInfo")

visibility("//rr/...")

def _model_impl(ctx):
    files = depset(ctx.files.srcs)
    return [
        DefaultInfo(files = files, runfiles = ctx.runfiles(ctx.files.srcs + ctx.files.lock + ctx.files.settings)),
        RrModelInfo(srcs = files, lock = ctx.file.lock, settings = ctx.file.settings),
    ]

_model = rule(
    _model_impl,
    attrs = {
        "lock": attr.label(allow_single_file = True),
        "settings": attr.label(allow_single_file = True),
        "srcs": attr.label_list(allow_files = True, allow_empty = False),
    },
)

def _validate_impl(ctx):
    inputs = inputs_of(ctx, in_runfiles = True)
    return [launcher(ctx, command(inputs, ["validate"] + (["--strict"] if ctx.attr.strict else [])), inputs.files)]

_validate_test = rule(_validate_impl, attrs = MODEL_ATTRS | {"strict": attr.bool()}, test = True, toolchains = TOOLCHAINS)

def rr_model(name, srcs, strict = False, validate = True, lock = None, settings = None, visibility = None, **kwargs):
    """A model, and `NAME_test`, which validates it and its lock and writes a JUnit case for each family of checks.

    Args:
      name: The target's name.
      srcs: Its files: YAML, JSON, Markdown, or TRLC with its `.rsl` files. The root of a Markdown model is the deepest
        directory that holds all its pages.
      strict: Whether warnings fail the test.
      validate: Whether to create the test.
      lock: The lock. An action sees only what is declared, so name it here even if `config.sets_lock` does.
      settings: A file with tables of `tracelock.toml`, such as `[trlc]`. It must not have `evidence`.
      visibility: Of the model.
      **kwargs: Attributes of the test.
    """
    _model(name = name, srcs = srcs, lock = lock, settings = settings, visibility = visibility)
    if validate:
        _validate_test(name = name + "_test", model = [name], strict = strict, **kwargs)

def _annotations_impl(ctx):
    inputs = inputs_of(ctx, in_runfiles = True, with_lock = False)
    words = ["scan"] + ["--files=" + file.short_path for file in ctx.files.srcs]
    return [launcher(ctx, command(inputs, words), inputs.files + ctx.files.srcs)]

_annotations_test = rule(
    _annotations_impl,
    attrs = MODEL_ATTRS | {"srcs": attr.label_list(allow_files = True, allow_empty = False)},
    test = True,
    toolchains = TOOLCHAINS,
)

def rr_annotations_test(name, model, srcs, **kwargs):
    """Fails if an annotation in these files names an id that the model does not have.

    Args:
      name: The test's name.
      model: An `rr_model`, or model files.
      srcs: The source files to scan.
      **kwargs: Attributes of any test.
    """
    _annotations_test(name = name, model = listed(model), srcs = srcs, **kwargs)

def _in_workspace_impl(ctx):
    model = model_of(ctx)
    arguments = ["--model=" + path for path in ctx.attr.paths or model_paths(model.files, lambda file: file.short_path)]
    if model.lock and ctx.attr.words[0] == "serve":
        arguments.append("--sets-lock=" + model.lock.short_path)
    settings = ["--settings", model.settings.short_path] if model.settings and ctx.attr.words[0] != "serve" else []
    return [launcher(ctx, settings + ctx.attr.words + arguments, [], IN_WORKSPACE)]

_in_workspace = rule(
    _in_workspace_impl,
    attrs = MODEL_ATTRS | {"paths": attr.string_list(), "words": attr.string_list()},
    executable = True,
    toolchains = TOOLCHAINS,
)

def rr_annotations_check(name, model, **kwargs):
    """For `bazel run`: scans the whole source tree, less what git ignores. Flags of `scan` go after `--`.

    Args:
      name: The target's name.
      model: An `rr_model`, or model files, in the source tree.
      **kwargs: Attributes of any executable.
    """
    _in_workspace(name = name, model = listed(model), words = ["scan"], **kwargs)

# buildifier: disable=unused-variable
def rr_editor(name, model, paths = [], evidence = ["bazel-testlogs"], args = [], deps = [], **kwargs):
    """For `bazel run`: starts the web editor on the files of the source tree, with the `tracelock.toml` at its root.

    Args:
      name: The target's name.
      model: An `rr_model`, in the source tree.
      paths: Files or directories to open in place of the model's, from the workspace's root.
      evidence: Where the results are, from the workspace's root. The default yields to `evidence` in `tracelock.toml`.
      args: More flags of `serve`.
      deps: Ignored: the assistants need no library.
      **kwargs: Attributes of any executable.
    """

    # `serve` looks there by itself, and then accepts that no test has run yet.
    named = [] if evidence == ["bazel-testlogs"] else evidence
    words = ["serve"] + ["--evidence=" + path for path in named] + args
    _in_workspace(name = name, model = listed(model), paths = paths, words = words, **kwargs)
