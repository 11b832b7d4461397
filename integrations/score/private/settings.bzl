"""Writes what a tracelock.toml would say of the targets."""

load(":specification.bzl", "local_label", "specification_files")

visibility("private")

def _paths(files):
    return [file.path for file in files]

def _table(heading, values):
    # Strings and lists of strings are written alike in JSON and TOML.
    return [heading] + ["{} = {}".format(json.encode(key), json.encode(value)) for key, value in values.items()]

def settings_for(ctx, name, subject, coverage):
    """Writes the settings for an action.

    Args:
      ctx: The rule's context.
      name: What to call the file.
      subject: Something with `model`, `own`, `tests` and `specifications`.
      coverage: The locks to read, as in `ComponentInfo`.

    Returns:
      The File, and a list of the Files that it names.
    """
    model = subject.model.to_list()
    specifications, _ = specification_files(subject.specifications)
    results = [file for test in subject.tests for file in test.files]
    lines = _table("", {"model": _paths(model), "evidence": [test.xml.path for test in subject.tests]})
    lines += _table("[test_specs]", {label: file.path for label, file in specifications.items()})
    lines += _table("[trlc]", {"scope": _paths(subject.own.to_list())})
    for it in coverage:
        lines += _table("[[coverage_lock]]", {
            "path": it.lock.path,
            "package": it.label.package,
            "own_requirements": _paths(it.own.to_list()),
            "update": "bazel run {}.update".format(str(it.label) if it.label.workspace_name else local_label(it.label)),
        } | ({} if it == subject else {"targets": [str(test.label) for test in it.tests]}))
    settings = ctx.actions.declare_file(name + ".toml")
    ctx.actions.write(settings, "\n".join(lines) + "\n")
    checked = [it.checked for _, it in subject.specifications]
    return settings, model + results + specifications.values() + checked + [it.lock for it in coverage]
