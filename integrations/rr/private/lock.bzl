"""Checks and updates the lock."""

load(":actions.bzl", "TOOLCHAINS")
load(":inputs.bzl", "EVIDENCE_ATTRS", "command", "inputs_of", "listed")
load(":launcher.bzl", "UPDATING", "in_source_tree", "launcher", "of_any_target")

visibility("//rr/...")

_ATTRS = EVIDENCE_ATTRS | {"lock": attr.label(allow_single_file = True)}

def _inputs(ctx):
    inputs = inputs_of(ctx, in_runfiles = True)
    if not inputs.lock:
        fail("there is no lock; give `lock` to the rr_model, starting with an empty file")
    return inputs

def _check_impl(ctx):
    inputs = _inputs(ctx)
    return [launcher(ctx, command(inputs, ["sets", "check"]), inputs.files)]

def _update_impl(ctx):
    inputs = _inputs(ctx)
    out = "--out=" + in_source_tree(inputs.lock)
    return [launcher(ctx, command(inputs, ["sets", "lock", "--write"]), inputs.files, UPDATING, out)]

_check_test = rule(_check_impl, attrs = _ATTRS, test = True, toolchains = TOOLCHAINS)
_update = rule(_update_impl, attrs = _ATTRS, executable = True, toolchains = TOOLCHAINS)

def rr_sets_lock_test(name, model, evidence, lock = None, **kwargs):
    """Fails if the cases of a set differ from the lock.

    `bazel run :NAME.update` writes the lock anew. Flags of `sets lock`, such as `--allow-removals` and `--reviewed ID`, go
    after `--`.

    Args:
      name: The test's name.
      model: `rr_model` targets, or model files.
      evidence: `rr_evidence` targets, or result files in any format.
      lock: The lock, if the model names none.
      **kwargs: Attributes of any test.
    """
    inputs = {"evidence": evidence, "lock": lock, "model": listed(model)}
    _check_test(name = name, **(inputs | kwargs))
    _update(name = name + ".update", testonly = True, **(inputs | of_any_target(kwargs)))
