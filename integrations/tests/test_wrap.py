"""`tracelock wrap` around commands that end in every way."""

import os
import signal
import subprocess
import time
from xml.etree import ElementTree

import pytest

CASE = '<testcase name="{}"><properties><property name="requirement" value="{}"/></properties>{}</testcase>'
PASS = CASE.format("opens", "REQ-1", "")
FAILURE = CASE.format("shuts", "REQ-2", "<failure/>")
GREEN = f'<testsuite name="vent">{PASS}</testsuite>'
RED = f'<testsuite name="vent">{PASS}{FAILURE}</testsuite>'
LIBTEST = """
echo '{"test": "opens", "requirement": "REQ-1"}' >> "$RR_TRACE_FILE"
echo 'running 1 test'; echo 'test opens ... ok'
echo 'test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out'
"""
JUNIT = ["--format", "junit", "--junit-in", "in.xml"]


@pytest.fixture
def out(tmp_path):
    """It holds the green report of an earlier run."""
    (tmp_path / "out.xml").write_text(GREEN)
    return tmp_path / "out.xml"


@pytest.fixture
def start(tracelock, out):
    def start(script, *flags, **variables):
        return subprocess.Popen(
            [tracelock, "wrap", "--suite", "vent", *flags, "--", "sh", "-c", script],
            cwd=out.parent,
            env={**os.environ, "XML_OUTPUT_FILE": str(out), **variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    return start


@pytest.fixture
def wrap(start):
    def wrap(*words, **variables):
        with start(*words, **variables) as process:
            process.communicate(timeout=30)
        return process.returncode

    return wrap


def writes(report):
    return f"echo '{report}' > in.xml\n"


def test_output_is_streamed_and_input_is_passed_on(start, judge, out):
    with start(
        f'echo "ready$XML_OUTPUT_FILE" >&2; read -r answer; test "$answer" = go || exit 9; {LIBTEST}'
    ) as process:
        assert process.stdout.readline() == "ready\n"
        assert "test opens ... ok" in process.communicate("go\n")[0]
    assert process.returncode == 0
    assert judge(out).verdicts["REQ-1"] == "VERIFIED"


def test_a_reader_that_is_slow_or_gone_loses_no_result(start, judge, out):
    with start(f"yes | head -n 50000; {LIBTEST}") as process:
        time.sleep(1.5)
        assert process.stdout.read().endswith("0 filtered out\n")
    with start(f"yes | head -n 50000; {LIBTEST}") as process:
        process.stdout.close()
    assert process.returncode == 0
    assert judge(out).verdicts["REQ-1"] == "VERIFIED"


@pytest.mark.parametrize(("script", "flags"), [(LIBTEST, []), (writes(GREEN), JUNIT)], ids=["libtest", "junit"])
@pytest.mark.parametrize(("ending", "status"), [("exit 3", 3), ("kill -KILL $$", 137), ("sleep 30", 124)])
def test_a_bad_ending_taints_green_results(wrap, judge, out, script, flags, ending, status):
    assert wrap(script + ending, *flags, "--timeout", "1" if status == 124 else "0") == status
    report = judge(out)
    assert report.cases["suite:vent#opens" if flags else "suite:vent#vent::opens"]["status"] == "passed"
    assert report.verdicts["REQ-1"] != "VERIFIED"
    assert "vent::exit-status" in str(report.tainted["suite:vent"])


def test_a_failed_case_explains_a_status_but_not_a_signal(wrap, judge, out):
    assert wrap(writes(RED) + "exit 1", *JUNIT) == 1
    assert judge(out).verdicts["REQ-1"] == "VERIFIED"
    wrap(writes(RED) + "kill $$", *JUNIT)
    assert judge(out).verdicts["REQ-1"] != "VERIFIED"


def test_on_a_timeout_the_whole_group_has_two_seconds(wrap, tmp_path):
    tidy = "(trap 'sleep 1.2; touch tidied; exit' TERM; sleep 30 & wait) &"
    stubborn = "(trap '' TERM; while :; do echo >> beats; sleep 0.05; done) &"
    started = time.monotonic()
    assert wrap(f"{tidy} {stubborn} wait", "--timeout", "0.5") == 124
    assert 2.5 <= time.monotonic() - started < 15
    assert (tmp_path / "tidied").exists()
    beats = (tmp_path / "beats").read_text()
    time.sleep(0.2)
    assert (tmp_path / "beats").read_text() == beats


@pytest.mark.parametrize("fatal", [signal.SIGTERM, signal.SIGKILL])
def test_ending_wrap_itself_leaves_an_error(start, judge, out, fatal):
    with start(f"trap 'touch told' TERM; {LIBTEST} echo ready; read -r _") as process:
        while process.stdout.readline() not in ("ready\n", ""):
            pass
        process.send_signal(fatal)
        assert process.wait() == -fatal
    report = judge(out)
    assert (report.cases, list(report.tainted)) == ({}, ["suite:vent"])
    assert (out.parent / "told").exists() == (fatal == signal.SIGTERM)


def test_a_command_that_cannot_start_leaves_an_error(tracelock, judge, out):
    command = [tracelock, "wrap", "--junit-xml", out, "--target", "//a:vent", "--", "./absent"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 127
    assert "cannot start `./absent`" in done.stderr
    assert list(judge(out).tainted) == ["suite:vent"]


def test_a_program_is_found_among_the_runfiles(tracelock, judge, out, tmp_path):
    program = tmp_path / "vent_test"
    program.write_text(f"#!/bin/sh\n{LIBTEST}")
    program.chmod(0o755)
    env = {**os.environ, "TEST_SRCDIR": str(tmp_path)}
    subprocess.run([tracelock, "wrap", "--junit-xml", out, "--", program.name], env=env, check=True)
    assert list(judge(out).cases) == ["suite:vent_test#opens"]


def test_a_bad_build_stamp_leaves_no_old_report(wrap, judge, out):
    assert wrap(LIBTEST, TRACELOCK_BUILD="=1") == 2
    assert judge(out).verdicts["REQ-1"] == "UNVERIFIED"


@pytest.mark.parametrize(
    ("script", "flags"),
    [
        ("true", []),
        (
            "echo 'running 0 tests'; echo 'test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 4 filtered out'",
            [],
        ),
        (writes("<testsuites/>"), JUNIT),
        (writes('<testsuite name="other"/>'), JUNIT),
    ],
)
def test_a_run_without_tests_is_no_pass(wrap, judge, out, script, flags):
    assert wrap(script, *flags) == 0
    assert {key: case["status"] for key, case in judge(out).cases.items()} == {"suite:vent#[target]": "skipped"}


@pytest.mark.parametrize(
    "script", ["true", ": > in.xml", writes("<html/>"), writes(GREEN[:-5]), writes('<testsuite tests="2"/>')]
)
def test_a_report_that_is_old_empty_foreign_or_cut_is_an_error(wrap, judge, out, script):
    (out.parent / "in.xml").write_text(GREEN)
    assert wrap(script, *JUNIT) == 0
    report = judge(out)
    assert report.tainted
    assert not report.cases


def test_defaults_yield_to_what_a_report_says(wrap, out):
    own = '<properties><property name="level" value="hil"/><property name="artifact.fw" value="1"/></properties>'
    bare = '<testsuite name="b"><testcase name="x"/></testsuite>'
    report = f'<testsuites><testsuite name="a">{own}{PASS}</testsuite>{bare}</testsuites>'
    flags = ["--format", "junit", "--junit-in", "${HERE}/in.xml", "--level", "sil"]
    assert wrap(writes(report), *flags, HERE=str(out.parent), TRACELOCK_BUILD="abc, fw=2") == 0
    found = [
        [(it.get("name"), it.get("value")) for it in owner.findall("properties/property")]
        for suite in ElementTree.parse(out).getroot()
        for owner in (suite, suite.find("testcase"))
    ]
    assert found == [
        [("level", "hil"), ("artifact.fw", "1")],
        [("requirement", "REQ-1"), ("artifact.commit", "abc")],
        [("level", "sil")],
        [("artifact.commit", "abc"), ("artifact.fw", "2")],
    ]


def test_a_failed_case_does_not_explain_a_crash_that_a_shell_passes_on(tracelock, judge, tmp_path):
    script = '"$0" case --out in.xml --name a --requirement REQ-1; "$0" case --out in.xml --name b --status failed'
    wrap = [tracelock, "wrap", "--format", "junit", "--junit-in", "in.xml", "--junit-xml", "out.xml", "--"]
    assert (
        subprocess.run([*wrap, "sh", "-c", script + "; exit 139", tracelock], cwd=tmp_path, check=False).returncode
        == 139
    )
    assert judge(tmp_path / "out.xml").verdicts["REQ-1"] == "FAILED"
