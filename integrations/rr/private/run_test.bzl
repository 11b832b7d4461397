"""Runs one test in an action of its own, so that only a change to that test runs it again."""

load(":actions.bzl", "TOOLCHAINS", "binary", "quote")
load(":declared.bzl", "DeclaredInfo", "declared")
load(":labels.bzl", "shown_label")

visibility(["//rr/...", "//score/..."])

_SECONDS = {"eternal": 3600, "long": 900, "moderate": 300, "short": 60}

# The tags that Bazel reads as needs of an action, by how they start.
_NEEDS = ("block-", "cpu:", "no-", "requires-", "resources:")

_BEYOND_AN_ACTION = {
    "exclusive": "an action cannot keep others from running beside it",
    "exclusive-if-local": "an action cannot keep others from running beside it",
    "external": "an action runs again only if its inputs change, so an old pass would stand",
}

_FOR_EVIDENCE = {"//command_line_option:collect_code_coverage": False, "//rr/private:for_evidence": True}

# In the target configuration itself, Bazel 7 finds the actions of a test in conflict with themselves. The exec configuration
# would drop the user's flags, and its `-c opt` turns off `assert`.
_for_evidence = transition(implementation = lambda _settings, _attr: _FOR_EVIDENCE, inputs = [], outputs = _FOR_EVIDENCE.keys())

TESTS_ATTRS = {"tests": attr.label_list(aspects = [declared], cfg = _for_evidence)}

def _refuse_if_it_would_differ(ctx, label, asked):
    if not asked.is_test:
        fail("{} is no test; list each test itself".format(label))
    otherwise = "run it with `bazel test`, and `tracelock gate` on bazel-testlogs"
    for tag in asked.tags:
        if tag in _BEYOND_AN_ACTION:
            fail("{} is tagged `{}`, but {}; {}".format(label, tag, _BEYOND_AN_ACTION[tag], otherwise))
    for name in asked.env_inherit:
        if name not in ctx.configuration.test_env:
            fail("{0} has {1} in `env_inherit`, but an action cannot see your shell; pass --test_env={1}=VALUE, or {2}"
                .format(label, name, otherwise))

def _starter(ctx, name, test):
    """A script that adds what the runner has no flag for, and beside it the test's runfiles, where the runner looks."""
    program = test[DefaultInfo].files_to_run.executable
    script, link = ctx.actions.declare_file(name + ".sh"), ctx.actions.declare_symlink(name + ".sh.runfiles")
    lines = [
        "#!/bin/sh",
        '[ -z "$TEST_TOTAL_SHARDS" ] || export {0}="$TEST_TMPDIR/.shard" G{0}="$TEST_TMPDIR/.shard"'.format("TEST_SHARD_STATUS_FILE"),
        " ".join(["exec"] + [quote(word) for word in ["./" + program.short_path] + test[DeclaredInfo].args]),
    ]
    ctx.actions.write(script, "\n".join(lines) + "\n", is_executable = True)
    ctx.actions.symlink(output = link, target_path = "../" * link.path.count("/") + program.path + ".runfiles")
    return [script, link]

def _shards(count):
    """The directory and the variables of each run."""
    if count < 2:
        return {"": {}}
    return {
        "/shard_{}_of_{}".format(index + 1, count): {
            prefix + name: value
            for prefix in ("TEST_", "GTEST_")
            for name, value in [("SHARD_INDEX", index), ("TOTAL_SHARDS", count)]
        }
        for index in range(count)
    }

def run_test(ctx, test, timeout = 0, local = False):
    """Runs a test as `bazel test` would, or refuses to. It may fail without failing the build.

    Args:
      ctx: The rule's context.
      test: A Target of `TESTS_ATTRS`.
      timeout: A limit in seconds besides the test's own; 0 for none.
      local: Whether to keep it from remote executors.

    Returns:
      Its `label`, and its `reports` and `logs`: a File for each shard, which lies as it would in bazel-testlogs.
    """
    label, shown, program, asked = test.label, shown_label(test.label), test[DefaultInfo].files_to_run, test[DeclaredInfo]
    _refuse_if_it_would_differ(ctx, shown, asked)
    needs = (["no-remote-exec"] if local else []) + [tag for tag in asked.tags if tag == "local" or tag.startswith(_NEEDS)]
    seconds = min(_SECONDS[asked.timeout], timeout or _SECONDS[asked.timeout])
    path = "/".join([it for it in (label.workspace_name and "external/" + label.workspace_name, label.package, label.name) if it])
    starter = _starter(ctx, "{}/starters/{}".format(ctx.label.name, path), test) if asked.args or asked.shard_count > 1 else []
    environment = {"TEST_BINARY": program.executable.short_path, "TEST_SIZE": asked.size, "TEST_TIMEOUT": seconds}
    environment |= ctx.configuration.test_env | {name: it for name, it in asked.env.items() if name not in asked.env_inherit}
    reports, logs = [], []
    for shard, variables in _shards(asked.shard_count).items():
        xml, log = [ctx.actions.declare_file("{}/testlogs/{}{}/test.{}".format(ctx.label.name, path, shard, it)) for it in ("xml", "log")]
        flags = {"label": shown, "log": log.path, "timeout": seconds, "workspace": ctx.workspace_name, "xml": xml.path}
        arguments = ["run-test"] + ["--{}={}".format(*flag) for flag in flags.items()]
        arguments += ["--env={}={}".format(*it) for it in (environment | variables).items()]
        ctx.actions.run(
            executable = binary(ctx),
            arguments = arguments + [(starter[0] if starter else program.executable).path],
            inputs = starter,
            tools = [program],
            outputs = [xml, log],
            toolchain = TOOLCHAINS[0],
            use_default_shell_env = True,
            execution_requirements = {need: "" for need in needs},
            mnemonic = "TracelockTest",
            progress_message = "Running {} for its evidence".format(shown.replace("%", "%%")),
        )
        reports.append(xml)
        logs.append(log)
    return struct(label = label, reports = reports, logs = logs)
