"""The node:test hook, as npm installs it. `NODE` names another node to run it with."""

import json
import os
import shutil
import signal
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
NODE = os.environ.get("NODE", "node")
LAUNCHER = "node_modules/.bin/tracelock-node"
REPORTER = "--test-reporter=tracelock-node/reporter"


def run(command, cwd, **env):
    return subprocess.run(
        command, cwd=cwd, env={**os.environ, **env}, capture_output=True, encoding="utf-8", timeout=60, check=False
    )


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A clean directory with the packed tarball installed, and the fixtures in `test/`."""
    root = tmp_path_factory.mktemp("node") / "my prüfstand"
    shutil.copytree(HERE / "js", root / "test")
    (root / "package.json").write_text("{}")
    packed = run(["npm", "pack", "--silent", HERE.parent / "js"], root)
    installed = run(["npm", "install", "--offline", "--no-audit", f"./{packed.stdout.strip()}"], root)
    assert installed.returncode == 0, packed.stderr + installed.stderr
    return root


@pytest.fixture
def xml(tmp_path):
    return tmp_path / "node.xml"


def command(way, xml, file, flags=()):
    if way == "launcher":
        return [NODE, *flags, LAUNCHER, "--output", xml, f"test/{file}"]
    return [NODE, *flags, "--test", REPORTER, f"--test-reporter-destination={xml}", f"test/{file}"]


@pytest.fixture(params=["reporter", "launcher"])
def way(request):
    return request.param


@pytest.fixture
def node(way, project, xml):
    """Runs one fixture, in each of the two ways."""
    return lambda file, flags=(), **env: run(command(way, xml, file, flags), project, **env)


def statuses(report):
    return {key.split("#", 1)[1]: case["status"] for key, case in report.cases.items()}


def properties(xml, name):
    return [
        (it.get("name"), it.get("value")) for it in ET.parse(xml).findall(f".//testcase[@name='{name}']/*/property")
    ]


def errors(xml):
    """The target-scope errors, with their messages."""
    return {
        f"{case.get('classname')}::{case.get('name')}": case.find("error").get("message")
        for case in ET.parse(xml).iter("testcase")
        if case.find("*/property[@name='rr.scope'][@value='target']") is not None
    }


def test_outcomes_reach_verdicts(node, xml, judge):
    done = node("outcomes.test.js", TRACELOCK_BUILD=" abc123 ,, board = rev2")
    report = judge(xml)
    assert done.returncode == 1
    assert statuses(report) == {
        "outcomes::passes": "passed",
        "outcomes::fails": "failed",
        "outcomes::skips": "skipped",
        "outcomes::two raw ids": "passed",
        "outcomes::two ids": "failed",
        "outcomes::bad id": "failed",
        "outcomes::own stamp": "passed",
        "outcomes::too slow": "failed",
        "outcomes::todo that passes": "skipped",
        "outcomes::todo that fails": "skipped",
        "outcomes::fails after skip": "failed",
        "outcomes::twin": "failed",
        "outcomes::twin [2]": "passed",
        'outcomes::温度 <&"> \\u0000': "passed",
        "outcomes::times out": "error",
        "outcomes > todo parent::child": "skipped",
        "outcomes::skipped": "skipped",
        "outcomes > outer > parent::good": "passed",
        "outcomes > outer > parent::bad": "failed",
    }
    verdicts = [report.verdicts[f"REQ-{n}"] for n in (1, 2, 3, 4, 5, 6, 8)]
    assert verdicts == ["VERIFIED", "FAILED", "INCOMPLETE", "INVALID", "INVALID", "FAILED", "VERIFIED"]
    assert not report.tainted
    assert '[RR-E101] "two raw ids" names REQ-4 and REQ-5' in done.stderr
    assert "several tests are outcomes::twin" in done.stderr

    failures = {case.get("name"): case.find("failure") for case in ET.parse(xml).iter("testcase")}
    assert failures["fails"].get("message") == "too <hot>"
    assert "second line\n    at " in failures["fails"].text
    assert failures["fails after skip"].get("message") == "a string"
    assert "[RR-E101]" in failures["two ids"].get("message")
    assert "[RR-E104]" in failures["bad id"].get("message")

    assert properties(xml, "passes") == [
        ("requirement", "REQ-1"),
        ("level", "sil"),
        ("artifact.board", "rev2"),
        ("artifact.commit", "abc123"),
        ("rr.file", "test/outcomes.test.js"),
    ]
    assert ("artifact.board", "a=b") in properties(xml, "own stamp [rr:REQ-8]")
    assert judge(xml, flags=["--current-build", "commit=other"]).verdicts["REQ-1"] == "UNDER-VERIFIED"


def test_failing_hooks_and_parents(node, xml, judge):
    node("hooks.test.js")
    assert errors(xml) == {
        "hooks > before::<hooks>": "no rig",
        "hooks > after::<hooks>": "no rig",
        "hooks > impatient::<hooks>": "test timed out after 20ms",
        "hooks > parent::<hooks>": "no rig",
    }
    report = judge(xml)
    assert statuses(report)["hooks > impatient::cancelled"] == "error"
    assert statuses(report)["hooks > before::cancelled"] == "error"
    assert statuses(report)["hooks > beforeEach::not run"] == "error"
    assert report.verdicts["REQ-1"] == report.verdicts["REQ-2"] == "FAILED"


def test_a_tagged_parent_can_fail_its_requirement_but_not_verify_it(node, xml, judge):
    node("parents.test.js")
    report = judge(xml)
    assert [report.verdicts[f"REQ-{n}"] for n in range(1, 5)] == ["FAILED", "FAILED", "VERIFIED", "UNVERIFIED"]
    assert statuses(report)["parents > tagged::<parent>"] == "failed"


def test_tags_outside_a_case_only_warn(node, xml, judge):
    done = node("tags.test.js")
    assert done.returncode == 0
    assert [name for name, verdict in judge(xml).verdicts.items() if verdict != "UNVERIFIED"] == ["REQ-3"]
    assert "REQ-1, REQ-2 in a root hook reaches no case" in done.stderr
    assert 'REQ-4 on the parent "parent" reaches no case' in done.stderr
    assert ("level", "hil") in properties(xml, "child")


@pytest.mark.parametrize(
    ("file", "env", "error", "message", "status"),
    [
        ("ends", {"ENDING": "exit0"}, "<incomplete>", "process.exit", 0),
        ("ends", {"ENDING": "exit3"}, "<exit-status>", "status 3", 3),
        ("ends", {"ENDING": "exit3", "FAIL": "1"}, "<incomplete>", "status 3", 3),
        ("ends", {"ENDING": "kill"}, "<exit-status>", "SIGKILL", -signal.SIGKILL),
        ("ends", {"ENDING": "status"}, "<exit-status>", "status 3", 3),
        ("ends", {"ENDING": "late", "FAIL": "1"}, "<exit-status>", "Error: late", 1),
        ("exits-at-once", {}, "<incomplete>", "process.exit", 0),
        ("load", {}, "<load>", "no driver", 1),
        ("root-after", {}, "<file>", "still hot", None),
    ],
)
def test_a_failure_outside_the_tests_taints_the_file(node, way, xml, judge, file, env, error, message, status):
    done = node(f"{file}.test.js", **env)
    assert list(errors(xml)) == [f"{file}::{error}"]
    assert message in errors(xml)[f"{file}::{error}"]
    report = judge(xml)
    assert list(report.tainted) == [f"suite:test/{file}.test.js"]
    assert report.verdicts["REQ-1"] == ("FAILED" if file in ("ends", "root-after") else "UNVERIFIED")
    if way == "launcher" and status is not None:
        assert done.returncode == status


def test_a_forced_exit_is_a_finished_run(node, way, project, xml, judge):
    node("ends.test.js", ["--test-force-exit"], ENDING="linger")
    report = judge(xml)
    # That runner may exit before any reporter's file is written.
    if way == "reporter" and run([NODE, "--version"], project).stdout.startswith("v20.") and report.tainted:
        assert report.verdicts["REQ-1"] != "VERIFIED"
    else:
        assert list(statuses(report).values()) == ["passed"] * 4


def test_processes_that_a_test_starts_are_left_alone(node, xml, judge):
    node("forks.test.js")
    assert statuses(judge(xml)) == {"forks::forks": "passed"}


def test_a_bad_build_stamp_replaces_the_report(node, xml):
    node("module.test.mjs")
    done = node("module.test.mjs", TRACELOCK_BUILD="commit=")
    assert done.returncode == 2
    assert "TRACELOCK_BUILD" in done.stderr
    assert list(errors(xml)) == ["module::<incomplete>"]


def test_keys_are_the_same_both_ways_and_in_any_directory(project, tmp_path, xml, judge):
    files = ["a/sync.test.js", "b/sync.test.js", "empty.test.js", "module.test.mjs"]
    done = run(
        [*command("reporter", xml, files[0], ["--test-concurrency=4"]), *(f"test/{f}" for f in files[1:])], project
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert [suite.get("name") for suite in ET.parse(xml).iter("testsuite")] == [f"test/{file}" for file in files]
    assert properties(xml, "shared") == [("rr.file", "test/shared.js")] * 2
    assert ("rr.file", "test/module.test.mjs") in properties(xml, "named")

    moved = shutil.copytree(project, tmp_path / "moved", symlinks=True)
    (tmp_path / "link").symlink_to(moved)
    for index, file in enumerate(files):
        run([NODE, LAUNCHER, "-o", tmp_path / f"each/{index}.xml", tmp_path / "link/test" / file], moved)
    for report in (judge(xml), judge(tmp_path / "each")):
        assert sorted(report.cases) == [
            "suite:test/a/sync.test.js#sync::shared",
            "suite:test/b/sync.test.js#sync::shared",
            "suite:test/module.test.mjs#module::default",
            "suite:test/module.test.mjs#module::named",
        ]
        assert report.verdicts["REQ-1"] == report.verdicts["REQ-2"] == "VERIFIED"


def test_the_reporter_works_without_the_test_flag(project, xml, judge):
    run([NODE, REPORTER, f"--test-reporter-destination={xml}", "test/module.test.mjs"], project)
    assert statuses(judge(xml)) == {"module::default": "passed", "module::named": "passed"}


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_leaves_no_pass(node, way, project, xml, judge, sent):
    node("module.test.mjs")
    assert judge(xml).verdicts["REQ-1"] == "VERIFIED"
    words = command(way, xml, "ends.test.js", ["--test-reporter=tap", "--test-reporter-destination=stdout"])
    env = {**os.environ, "ENDING": "wait", "TMPDIR": str(xml.parent)}
    with subprocess.Popen(words, cwd=project, env=env, stdout=subprocess.PIPE, text=True, start_new_session=True) as it:
        assert any("waiting" in line for line in it.stdout)
        # SIGKILL cannot be forwarded, so it goes to the child too.
        (os.killpg if sent == signal.SIGKILL else os.kill)(it.pid, sent)
        it.wait(timeout=30)
    report = judge(xml)
    assert report.tainted
    assert report.verdicts["REQ-1"] != "VERIFIED"
    if way == "launcher":
        assert it.returncode == -sent
        (message,) = errors(xml).values()
        assert message == "the run did not finish" + (": node was killed by SIGTERM" if sent == signal.SIGTERM else "")


@pytest.mark.parametrize(
    ("file", "status", "result"),
    [("module.test.mjs", 0, "passed"), ("hooks.test.js", 1, "failed"), ("exits-at-once.test.js", 0, "failed")],
)
def test_plain_mode_gives_one_result(project, xml, judge, file, status, result):
    done = run(command("launcher", xml, file), project, RR_NODE_TEST_PLAIN="1")
    assert done.returncode == status
    assert statuses(judge(xml)) == {"[target]": result}


def test_a_generated_entry_point_passes_on_flags_arguments_and_level(project, tmp_path, xml):
    runfiles = tmp_path / "args_test.runfiles/_main"
    (runfiles / "pkg").mkdir(parents=True)
    (runfiles / "pkg/args.test.js").write_text(
        'require("node:test")("sees", () => console.log(JSON.stringify([typeof gc, ...process.argv.slice(2)])));'
    )
    options = {"test": "pkg/args.test.js", "args": ["--output", "a b"], "level": "hil"}
    (project / "main.cjs").write_text(f'require("tracelock-node/launcher").launch({json.dumps(options)});')
    env = {"XML_OUTPUT_FILE": str(xml), "BUILD_WORKSPACE_DIRECTORY": str(project)}
    done = run([NODE, "--expose-gc", project / "main.cjs"], runfiles, **env)
    assert '["function","--output","a b"]' in done.stdout
    assert properties(xml, "sees") == [("level", "hil"), ("rr.file", "pkg/args.test.js")]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "name the test file"),
        (["test/empty.test.js"], "name the report"),
        (["--levle", "sil", "test/empty.test.js"], "--levle"),
        (["--output", "test", "test/empty.test.js"], "cannot write the report test"),
    ],
)
def test_bad_usage(project, words, message):
    done = run([project / LAUNCHER, *words], project)
    assert done.returncode == 2
    assert message in done.stderr
