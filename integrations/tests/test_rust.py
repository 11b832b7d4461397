"""`rr::verifies!` under cargo test and nextest."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

INTEGRATIONS = Path(__file__).resolve().parents[1]
CARGO_TEST = ["cargo", "test", "--offline", "--no-fail-fast"]
NEXTEST = ["cargo", "nextest", "run", "--offline"]
NEXTEST_REPORT = "target/nextest/default/junit.xml"
VERDICTS = {
    "REQ-1": "VERIFIED",
    "REQ-2": "FAILED",
    "REQ-3": "UNVERIFIED",
    "REQ-4": "FAILED",
    "REQ-5": "INVALID",
    "REQ-6": "INVALID",
    "REQ-7": "VERIFIED",
    "REQ-8": "FAILED",
    "REQ-9": "UNVERIFIED",
}
# Each test is a process there, so a tag from any thread is its own.
NEXTEST_VERDICTS = {**VERDICTS, "REQ-9": "VERIFIED"}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """A copy, which also shows that the hook builds outside this repository."""
    root = tmp_path_factory.mktemp("with space")
    for part in ("rust", "tests/rust"):
        shutil.copytree(INTEGRATIONS / part, root / part, ignore=shutil.ignore_patterns("target"))
    return root / "tests/rust"


@pytest.fixture
def run(workspace):
    def run(*command, **variables):
        env = {**os.environ, "CARGO_TARGET_DIR": str(workspace / "target"), **variables}
        return subprocess.run(
            command, cwd=workspace, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
        )

    return run


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.xml"


@pytest.fixture
def wrap(run, tracelock, out):
    return lambda *words, **variables: run(tracelock, "wrap", "--junit-xml", out, *words, **variables)


def test_wrap_and_raw_output_give_the_same_cases(wrap, run, judge, out, tmp_path):
    done = wrap("--", *CARGO_TEST)
    assert done.returncode == 101, done.stdout
    assert "belong to no test of this run, and tag nothing: 2" in done.stdout
    wrapped = judge(out)
    assert (wrapped.verdicts, wrapped.tainted) == (VERDICTS, {})
    statuses = {key: case["status"] for key, case in wrapped.cases.items()}
    assert statuses["suite:pump#tests::is_ignored"] == "skipped"
    assert statuses["suite:pump-doctests#pump/src/lib.rs - rate"] == "passed"
    assert statuses["suite:pump-doctests#pump/src/lib.rs - rate [2]"] == "failed"
    assert (statuses["suite:smoke#opens"], statuses["suite:smoke#opens [2]"]) == ("passed", "failed")
    assert 'message="the rate is &lt;low&gt;"' in out.read_text()

    raw = tmp_path / "cargo.libtest.txt"
    raw.write_text(run(*CARGO_TEST, RR_TRACE_FILE=str(tmp_path / "cargo.rrtrace.jsonl")).stdout)
    direct = judge(raw)
    assert direct.verdicts == VERDICTS
    assert {key: case["status"] for key, case in direct.cases.items()} == statuses


@pytest.mark.parametrize("flags", [["--test-threads=1"], ["--test-threads=1", "--nocapture"], ["--show-output"]])
def test_libtest_flags_change_no_verdict(wrap, judge, out, flags):
    wrap("--", *CARGO_TEST, "--tests", "--", *flags)
    assert judge(out).verdicts == VERDICTS


@pytest.mark.parametrize("threads", [1, 2])
def test_a_crash_fails_its_test_and_taints_its_binary(wrap, judge, out, threads):
    wrap("--", *CARGO_TEST, "-p", "valve", "--", f"--test-threads={threads}", CRASH="1")
    report = judge(out)
    assert report.cases["suite:smoke#shuts"]["status"] == "error"
    assert report.verdicts["REQ-3"] == "FAILED"
    assert report.verdicts["REQ-8"] != "VERIFIED"
    assert list(report.tainted) == ["suite:smoke"]


def test_a_binary_that_is_run_directly_has_the_same_keys(wrap, run, judge, out):
    built = run(*CARGO_TEST, "-p", "valve", "--no-run", "--quiet", "--message-format=json").stdout.splitlines()
    (binary,) = filter(None, (json.loads(line).get("executable") for line in built))
    assert wrap("--", binary, "--test-threads=2", CRASH="1").returncode == 128 + 6
    report = judge(out)
    assert report.cases["suite:smoke#shuts"]["status"] == "error"
    assert report.verdicts["REQ-3"] == "FAILED"


def test_binaries_that_cannot_be_told_apart_get_no_tag(wrap, judge, out):
    wrap("--", "sh", "-c", '"$@" 2>/dev/null', "sh", *CARGO_TEST, "--test", "smoke")
    report = judge(out)
    assert (report.verdicts["REQ-7"], report.verdicts["REQ-8"]) == ("UNVERIFIED", "UNVERIFIED")
    assert report.tainted


def test_the_build_is_stamped(wrap, run, judge, out, tmp_path):
    command = [*CARGO_TEST, "-p", "pump", "--test", "smoke"]
    assert wrap("--", *command, TRACELOCK_BUILD="abc").returncode == 0
    raw = tmp_path / "cargo.libtest.txt"
    raw.write_text(run(*command, RR_TRACE_FILE=str(tmp_path / "cargo.rrtrace.jsonl"), TRACELOCK_BUILD="abc").stdout)
    for evidence in (out, raw):
        assert judge(evidence, flags=["--current-build", "commit=abc"]).verdicts["REQ-7"] == "VERIFIED"
        assert judge(evidence, flags=["--current-build", "commit=def"]).verdicts["REQ-7"] != "VERIFIED"


def test_a_tag_that_cannot_be_recorded_fails_its_test(run, tmp_path):
    command = [*CARGO_TEST, "-p", "pump", "--test", "smoke"]
    assert run(*command).returncode == 0
    for variables, cause in [
        ({"RR_TRACE_FILE": "here.jsonl"}, "must be an absolute path"),
        ({"RR_TRACE_FILE": str(tmp_path)}, "cannot write RR_TRACE_FILE"),
        ({"RR_TRACE_FILE": str(tmp_path / "t"), "TRACELOCK_BUILD": "fw="}, "TRACELOCK_BUILD: `fw=`"),
    ]:
        done = run(*command, **variables)
        assert done.returncode == 101
        assert cause in done.stdout


def test_nextest_through_wrap(wrap, judge, out):
    command = ["--format", "junit", "--junit-in", NEXTEST_REPORT, "--", *NEXTEST]
    done = wrap(*command, TRACELOCK_BUILD="abc")
    assert done.returncode == 100, done.stdout
    assert judge(out, flags=["--current-build", "commit=abc"]).verdicts == NEXTEST_VERDICTS
    assert judge(out, flags=["--current-build", "commit=def"]).verdicts["REQ-1"] != "VERIFIED"
    wrap(*command, CRASH="1")
    assert judge(out).verdicts == {**NEXTEST_VERDICTS, "REQ-3": "FAILED", "REQ-8": "VERIFIED"}


def test_nextest_with_traces_beside_its_report(run, judge, workspace):
    report = workspace / NEXTEST_REPORT
    shutil.rmtree(report.parent, ignore_errors=True)
    traces = str(report.with_suffix(".rrtrace.jsonl"))
    run(*NEXTEST, RR_TRACE_FILE=traces, TRACELOCK_BUILD="old")
    assert judge(report.parent).verdicts == NEXTEST_VERDICTS

    # As if the next run were killed before it wrote its report.
    old = report.read_bytes()
    run(*NEXTEST, RR_TRACE_FILE=traces, TRACELOCK_BUILD="new")
    report.write_bytes(old)
    assert judge(report.parent, flags=["--current-build", "commit=new"]).verdicts["REQ-1"] != "VERIFIED"
