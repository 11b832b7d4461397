"""Turns `model` and `evidence` attributes into the binary's settings and arguments."""

load(":providers.bzl", "RrEvidenceInfo", "RrModelInfo")
load(":toml.bzl", "write_toml")

visibility("//rr/...")

MODEL_ATTRS = {"model": attr.label_list(allow_files = True, allow_empty = False)}
EVIDENCE_ATTRS = MODEL_ATTRS | {"evidence": attr.label_list(allow_files = True)}

def listed(labels):
    """One label is as good as a list of it."""
    return [labels] if type(labels) in ("string", "Label") else labels

def _the_only(files, what):
    distinct = depset([file for file in files if file]).to_list()
    if len(distinct) > 1:
        fail("there can be only one {}, but these are named: {}".format(what, [file.short_path for file in distinct]))
    return distinct[0] if distinct else None

def model_of(ctx):
    """The files, lock and settings of the targets in `model`, and of the rule's own `lock` if it has one."""
    models = [it[RrModelInfo] for it in ctx.attr.model if RrModelInfo in it]
    return struct(
        files = depset(ctx.files.model).to_list(),
        lock = _the_only([it.lock for it in models] + [getattr(ctx.file, "lock", None)], "lock"),
        settings = _the_only([it.settings for it in models], "settings file"),
    )

def model_paths(files, path):
    """The paths of a model's files. Markdown goes by its directory, from which its qualified names start.

    Args:
      files: The model's Files.
      path: Gives a File's path.

    Returns:
      The values for `--model`.
    """
    paths = [path(file) for file in files]
    pages = sorted([it.split("/")[:-1] for it in paths if it.endswith(".md")])
    if not pages:
        return paths
    first, last = pages[0], pages[-1]
    shared = [first[:length] for length in range(len(first) + 1) if first[:length] == last[:length]][-1]
    return ["/".join(shared) or "."] + [it for it in paths if it.split("/")[:len(shared)] != shared]

def _evidence(ctx, path):
    entries, files = [], []
    for target in getattr(ctx.attr, "evidence", []):
        ran = target[RrEvidenceInfo] if RrEvidenceInfo in target else None
        results = [file for file in target.files.to_list() if not ran or file.extension == "xml"]
        paths = [path(file) for file in results]
        files += results
        if ran and ran.config:
            name = "{} {}".format(target.label.name.replace("/", "-"), len(entries) + 1)
            entries.append({"config": ran.config, "name": name, "paths": paths})
        else:
            entries += paths
    return entries, files

def inputs_of(ctx, in_runfiles, with_lock = True):
    """What the binary needs to read the rule's model and evidence.

    Args:
      ctx: The rule's context.
      in_runfiles: Whether it is to run among the runfiles, and not in an action.
      with_lock: Whether its command reads a lock.

    Returns:
      `settings`, a File; `arguments`, for after the command's name; `files`, with all that they name; and `lock`.
    """

    def path(file):
        return file.short_path if in_runfiles else file.path

    model = model_of(ctx)
    evidence, results = _evidence(ctx, path)
    settings = write_toml(ctx, ctx.label.name + ".evidence", {"evidence": evidence})
    if model.settings:
        parts, settings = [settings, model.settings], ctx.actions.declare_file(ctx.label.name + ".toml")
        ctx.actions.run_shell(
            command = 'out=$1; shift; cat "$@" >"$out"',
            arguments = [file.path for file in [settings] + parts],
            inputs = parts,
            outputs = [settings],
            use_default_shell_env = True,
        )
    locks = [model.lock] if model.lock and with_lock else []
    return struct(
        settings = settings,
        arguments = ["--model=" + it for it in model_paths(model.files, path)] + ["--sets-lock=" + path(file) for file in locks],
        files = [settings] + model.files + locks + results,
        lock = model.lock,
    )

def command(inputs, words):
    """The arguments of a launcher."""
    return ["--settings", inputs.settings.short_path] + words + inputs.arguments
