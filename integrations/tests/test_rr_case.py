"""rr_case.h in a plain C++ program and under ctest, through to a verdict."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from cc_support import (
    FIXTURES,
    HOOKS,
    REPOSITORY,
    build,
    cases,
    compile_strictly,
    ctest,
    must,
    outcome,
    properties,
    run,
    verdicts,
)

ALL_VERIFIED = ["VERIFIED"] * 3
NAMES = {"starts", "stops", "untagged", "opens"}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """Built as C++11 against the installed package."""
    scratch = tmp_path_factory.mktemp("case build")
    must("cmake", "-S", HOOKS, "-B", scratch / "hooks")
    must("cmake", "--install", scratch / "hooks", "--prefix", scratch / "prefix")
    return build(scratch / "pump [1]", HOW="package", CMAKE_PREFIX_PATH=scratch / "prefix", CMAKE_CXX_STANDARD=11)


@pytest.fixture(scope="module")
def unforked(tmp_path_factory):
    path = tmp_path_factory.mktemp("unforked") / "pump"
    done = compile_strictly("-std=c++11", "-fno-exceptions", "-DRR_CASE_NO_FORK", FIXTURES / "pump_case.cc", "-o", path)
    assert (done.returncode, done.stderr) == (0, "")
    return path


@pytest.fixture
def xml(tmp_path):
    return tmp_path / "new directory/größe.xml"


@pytest.fixture
def pump(program, xml):
    """Runs the program over the green report of an earlier run."""
    must(program, f"--rr_junit={xml}")
    return lambda *flags, **env: run(program, *flags, XML_OUTPUT_FILE=str(xml), **env)


def hanging_process(output):
    return int(next(line for line in output if line.startswith("hanging")).split()[1])


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("fault", ["", "shared-state", "sigchld"])
def test_passes_verify(pump, xml, judge, fault):
    assert pump("--not-ours", FAULT=fault).returncode == 0
    report = judge(xml)
    assert (verdicts(report, 3), report.tainted) == (ALL_VERIFIED, {})
    assert set(report.cases) == {f"suite:pump#pump::{name}" for name in NAMES}
    starts = cases(xml)["starts"]
    assert "RR_CASE(starts" in Path(starts.get("file")).read_text().splitlines()[int(starts.get("line")) - 1]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("fail", r'terminated by SIGABRT: .*pump_case.cc:\d+: RR_CHECK\(!Fault\("fail"\).*\) failed'),
        ("skip-then-fail", "terminated by SIGABRT: .*"),
        ("crash", "terminated by SIGABRT"),
        ("segv", "terminated by SIGSEGV"),
        ("throw", "exited with status 1: uncaught exception: jammed"),
        ("status", re.escape(r'exited with status 3: <a b="c">&]]> größe 速度 \x01\xff\xed\xa0\x80')),
        ("exit", "exited with status 0 before the case finished"),
        ("quick-exit", "exited with status 0 before the case finished"),
    ],
)
def test_a_case_fails_alone(pump, xml, judge, fault, message):
    assert pump(FAULT=fault).returncode == 1
    assert verdicts(judge(xml), 3) == ["VERIFIED", "FAILED", "VERIFIED"]
    element, text = outcome(cases(xml)["stops"])
    assert element == "failure"
    assert re.fullmatch(message, text)


def test_a_skip_proves_nothing(pump, xml, judge):
    assert pump(FAULT="skip").returncode == 0
    assert verdicts(judge(xml), 3) == ["VERIFIED", "INCOMPLETE", "VERIFIED"]
    assert outcome(cases(xml)["stops"]) == ("skipped", "no pump")


def test_output_is_passed_on_whole(pump):
    lines = "".join(f"line {n}\n" for n in range(50000))
    assert f"RUN   pump::stops\n{lines}PASS  pump::stops\n" in pump(FAULT="chatty").stdout


def test_a_process_left_behind_does_not_hold_up_the_run(program):
    with subprocess.Popen([program], env={"FAULT": "daemon"}, stdout=subprocess.PIPE, text=True) as runner:
        left = hanging_process(runner.stdout)
        try:
            assert runner.wait(timeout=10) == 0
        finally:
            os.kill(left, signal.SIGKILL)


def test_a_killed_runner_names_the_case_and_takes_it_along(program, pump, xml, judge):
    command = [program, f"--rr_junit={xml}"]
    with subprocess.Popen(command, env={"FAULT": "hang"}, stdout=subprocess.PIPE, text=True) as runner:
        child = hanging_process(runner.stdout)
        assert is_running(child)
        runner.kill()
    deadline = time.monotonic() + 10
    while is_running(child) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not is_running(child)
    report = judge(xml)
    assert set(report.tainted) == {"suite:pump"}
    assert "VERIFIED" not in verdicts(report, 3)
    assert outcome(cases(xml)["stops"]) == ("error", "the run ended during this case")


def test_ill_formed_cases_are_errors_and_do_not_run(pump, xml, judge):
    done = pump(FAULT="listed")
    assert (done.returncode, done.stdout.count("RUN ")) == (1, 1)
    assert verdicts(judge(xml), 4) == ["VERIFIED", "INVALID", "INVALID", "FAILED"]
    found = cases(xml)
    assert all(outcome(found[name])[1].startswith("[RR-E104]") for name in ["two", "blank"])
    assert outcome(found["twin"]) == ("error", "duplicate case name `twin`; rename one of them")


def test_two_ids_do_not_compile(tmp_path):
    (tmp_path / "two.cc").write_text('#include "rr_case.h"\nRR_CASE(both, "REQ-1", "REQ-2") {}\n')
    done = compile_strictly("-std=c++11", "-fsyntax-only", tmp_path / "two.cc")
    assert done.returncode != 0
    assert "static assertion failed: [RR-E101]" in done.stderr


def test_every_case_is_stamped(pump, xml, judge):
    pump(TRACELOCK_BUILD="abc,board=rev-a")
    assert properties(cases(xml)["untagged"]) == {"artifact.board": "rev-a", "artifact.commit": "abc"}
    assert verdicts(judge(xml, flags=["--current-build", "commit=abc"]), 3) == ALL_VERIFIED
    assert "VERIFIED" not in verdicts(judge(xml, flags=["--current-build", "commit=def"]), 3)


@pytest.mark.parametrize(
    ("globs", "expected"), [("st*s", {"starts", "stops"}), ("pump::?pens, *gg*d*", {"opens", "untagged"}), (" ", NAMES)]
)
def test_the_filter_selects(pump, xml, globs, expected):
    assert pump(TESTBRIDGE_TEST_ONLY=globs).returncode == 0
    assert set(cases(xml)) == expected


def test_shards_run_each_case_once_and_may_be_empty(pump, xml, tmp_path):
    seen, status = [], tmp_path / "status"
    for index in range(5):
        done = pump(TEST_TOTAL_SHARDS="5", TEST_SHARD_INDEX=str(index), TEST_SHARD_STATUS_FILE=str(status))
        assert done.returncode == 0
        seen += cases(xml)
    assert sorted(seen) == sorted(NAMES)
    assert status.exists()


@pytest.mark.parametrize(
    ("flags", "env", "status", "cause"),
    [
        (["--rr_lsit"], {}, 2, "`--rr_lsit` is none of"),
        (["--rr_junit="], {}, 2, "`--rr_junit=` is none of"),
        ([], {"TRACELOCK_BUILD": "commit= "}, 2, "TRACELOCK_BUILD: `commit=` has an empty value"),
        ([], {"TEST_TOTAL_SHARDS": "2", "TEST_SHARD_INDEX": "2"}, 2, "TEST_SHARD_INDEX is `2`"),
        ([], {"TEST_TOTAL_SHARDS": "0"}, 2, "TEST_TOTAL_SHARDS is `0`"),
        ([], {"TESTBRIDGE_TEST_ONLY": "start"}, 1, "selects no case"),
        ([], {"FAULT": "no-cases"}, 1, "there are no cases"),
    ],
)
def test_a_run_that_cannot_start_replaces_the_old_report(pump, xml, judge, flags, env, status, cause):
    done = pump(*flags, **env)
    assert done.returncode == status
    assert cause in done.stderr
    report = judge(xml)
    assert (verdicts(report, 3), set(report.tainted)) == (["UNVERIFIED"] * 3, {"suite:pump"})


def test_listing_and_single_cases_leave_the_report_alone(pump, xml):
    before = xml.read_bytes()
    assert {"pump::starts [REQ-1]", "pump::untagged"} < set(pump("--rr_list").stdout.splitlines())
    assert pump("--rr_list", FAULT="one-listed").stdout == "pump::alone\n"
    assert pump("--rr_case=starts", FAULT="fail").returncode == 0
    assert pump("--rr_case=pump::stops", FAULT="fail").returncode == -signal.SIGABRT
    assert pump("--rr_case=stops", FAULT="exit").returncode == 1
    assert pump("--rr_case=stop").returncode == 2
    assert xml.read_bytes() == before


def test_a_link_or_a_pipe_is_written_to_and_not_replaced(program, tmp_path):
    link, pipe = tmp_path / "link.xml", tmp_path / "pipe"
    link.symlink_to("real.xml")
    must(program, f"--rr_junit={link}")
    assert set(cases(tmp_path / "real.xml")) == NAMES
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        must(program, f"--rr_junit={pipe}")
        assert set(cases(reader)) == NAMES


def test_a_report_that_cannot_be_written_stops_the_run(program, tmp_path):
    done = run(program, f"--rr_junit={tmp_path}")
    assert (done.returncode, done.stdout) == (2, "")
    assert f"cannot write the report {tmp_path}" in done.stderr


def test_without_fork_cases_pass_and_skip(unforked, tmp_path, judge):
    must(unforked, "--rr_junit=out.xml", cwd=tmp_path, FAULT="chdir")
    assert verdicts(judge(tmp_path / "out.xml"), 2) == ["VERIFIED", "VERIFIED"]
    must(unforked, "--rr_junit=out.xml", cwd=tmp_path, FAULT="skip")
    assert verdicts(judge(tmp_path / "out.xml"), 2) == ["VERIFIED", "INCOMPLETE"]
    assert outcome(cases(tmp_path / "out.xml")["untagged"]) is None


@pytest.mark.parametrize(("fault", "status"), [("fail", -signal.SIGABRT), ("exit", 1), ("quick-exit", 0)])
def test_without_fork_a_case_that_dies_taints_the_run(unforked, xml, judge, fault, status):
    assert run(unforked, f"--rr_junit={xml}", FAULT=fault).returncode == status
    report = judge(xml)
    assert "VERIFIED" not in verdicts(report, 2)
    assert (report.verdicts["REQ-2"], set(report.tainted)) == ("FAILED", {"suite:pump"})


def test_a_leak_fails_its_case(program, xml, judge, tmp_path):
    objects = program.parent.rglob("*_case.cc.o")
    must("g++", *objects, "-fsanitize=leak", "-o", tmp_path / "pump")
    assert run(tmp_path / "pump", f"--rr_junit={xml}", FAULT="leak").returncode == 1
    assert verdicts(judge(xml), 3) == ["VERIFIED", "FAILED", "VERIFIED"]
    assert outcome(cases(xml)["stops"])[1].startswith("exited with status 1: SUMMARY: LeakSanitizer")


def test_forked_cases_count_once_in_coverage(tmp_path):
    must(build(tmp_path, HOW="fetch", COVERAGE="ON", CMAKE_CXX_STANDARD=14))
    listing = must("gcov", "--stdout", next(tmp_path.rglob("pump_case.cc.gcda")), cwd=tmp_path).stdout
    for line in [r"\+\+starts;", r"StartProgram\(\);"]:
        assert re.findall(rf"(\S+): +\d+: +{line}", listing) == ["1"]


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ("crash", [True, False, True]),
        ("exit", [True, False, True]),
        ("before-run", [False] * 3),
        ("at-exit", [False] * 3),
    ],
)
def test_a_crash_under_parallel_ctest_leaves_no_pass(program, judge, fault, expected):
    assert ctest(program, "sharded").returncode == 0
    report = judge(program.parent / "results")
    assert (verdicts(report, 3), report.tainted) == (ALL_VERIFIED, {})
    assert ctest(program, "sharded", FAULT=fault).returncode != 0
    assert [verdict == "VERIFIED" for verdict in verdicts(judge(program.parent / "results"), 3)] == expected


@pytest.mark.parametrize("fault", ["hang", "hang-at-exit"])
def test_a_ctest_timeout_taints_the_run(program, judge, fault):
    assert ctest(program, "sharded", "--timeout", "1", FAULT=fault).returncode != 0
    assert "VERIFIED" not in verdicts(judge(program.parent / "results"), 3)


def test_ctest_drops_the_reports_of_another_number_of_shards(program):
    old = program.parent / "results/pump/shard_3_of_3/test.xml"
    must(program, f"--rr_junit={old}")
    assert ctest(program, "sharded").returncode == 0
    assert not old.exists()


def test_the_cmake_package_has_the_products_version():
    version = re.search(r'^version = "(.*)"', (REPOSITORY / "Cargo.toml").read_text(), re.MULTILINE)[1]
    assert f"project(tracelock VERSION {version} " in (HOOKS / "CMakeLists.txt").read_text()


# The builds above are C++11 and C++14.
@pytest.mark.parametrize("flags", ["-std=c++17 -fno-exceptions -fno-rtti", "-std=c++20"])
def test_it_compiles_without_warnings(flags):
    done = compile_strictly("-fsyntax-only", *flags.split(), FIXTURES / "pump_case.cc")
    assert (done.returncode, done.stderr) == (0, "")
