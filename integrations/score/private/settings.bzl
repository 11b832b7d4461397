"""Writes what a tracelock.toml would say of the targets."""

load("//rr/private:labels.bzl", "shown_label")
load("//rr/private:toml.bzl", "write_toml")
load(":specification.bzl", "specification_files")

visibility("private")

def _paths(files):
    return [file.path for file in files]

def _lock(coverage, is_the_subject):
    return {
        "own_requirements": _paths(coverage.own.to_list()),
        "package": coverage.label.package,
        "path": coverage.lock.path,
        "update": "bazel run {}.update".format(shown_label(coverage.label)),
    } | ({} if is_the_subject else {"targets": [shown_label(test.label) for test in coverage.tests]})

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
    results = [file for test in subject.tests for file in test.reports]
    settings = write_toml(ctx, name, {
        "coverage_lock": [_lock(it, it == subject) for it in coverage],
        "evidence": _paths(results),
        "model": _paths(model),
        "test_specs": {label: file.path for label, file in specifications.items()},
        "trlc": {"scope": _paths(subject.own.to_list())},
    })
    checked = [it.checked for _, it in subject.specifications]
    return settings, model + results + specifications.values() + checked + [it.lock for it in coverage]
