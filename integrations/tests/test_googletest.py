"""rr_gtest.h under googletest and ctest, through to a verdict."""

import pytest
from cc_support import FIXTURES, build, cases, compile_strictly, ctest, must, outcome, properties, run, verdicts

ALL_VERIFIED = ["VERIFIED"] * 4
SUITES = {"suite:Pump", "suite:ValveDeathTest", "suite:Adult/Rate"}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(tmp_path_factory.mktemp("gtest build"), RUNNER="gtest", HOW="subdirectory")


@pytest.fixture
def xml(tmp_path):
    return tmp_path / "new directory/größe.xml"


@pytest.fixture
def pump(program, xml):
    """Runs the program over the green report of an earlier run."""
    must(program, f"--gtest_output=xml:{xml}")
    return lambda *flags, **env: run(program, f"--gtest_output=xml:{xml}", *flags, **env)


def test_passes_verify_and_keep_googletests_keys(pump, xml, judge):
    assert pump().returncode == 0
    report = judge(xml)
    assert verdicts(report, 6) == [*ALL_VERIFIED, "UNVERIFIED", "UNVERIFIED"]
    assert not report.tainted
    assert "suite:Adult/Rate#Adult/Rate::IsPositive/0" in report.cases
    found = cases(xml)
    assert properties(found["Starts"]) == {"requirement": "REQ-1", "level": "sil", "artifact.board": "rev-b"}
    assert found["Starts"].get("file") == str(FIXTURES / "pump_gtest.cc")
    assert found["IsPositive/1"].get("value_param") == "2"
    assert outcome(found["DISABLED_Primes"]) == ("skipped", "disabled")
    assert list(xml.parent.iterdir()) == [xml]


def test_a_failure_keeps_its_text(pump, xml, judge):
    assert pump(FAULT="fail").returncode == 1
    assert verdicts(judge(xml), 2) == ["VERIFIED", "FAILED"]
    assert outcome(cases(xml)["Stops"])[1].endswith(r'<a b="c">&]]> größe 速度 \x01\xff\xed\xa0\x80')


def test_a_skip_proves_nothing(pump, xml, judge):
    assert pump(FAULT="skip").returncode == 0
    assert verdicts(judge(xml), 2) == ["VERIFIED", "INCOMPLETE"]
    assert outcome(cases(xml)["Stops"]) == ("skipped", "no pump")


def test_a_measurement_over_its_limit_fails(pump, xml, judge):
    pump(FAULT="slow")
    assert verdicts(judge(xml), 2) == ["VERIFIED", "FAILED"]


def test_two_ids_warn_once_and_are_quarantined(pump, xml, judge):
    assert pump(FAULT="two-ids").stderr.count("[RR-E101] Pump.Stops") == 1
    assert properties(cases(xml)["Stops"])["requirement"] == "REQ-2,REQ-7,REQ-8"
    report = judge(xml)
    assert (report.status, report.verdicts["REQ-2"], report.verdicts["REQ-7"]) == (3, "INVALID", "INVALID")


@pytest.mark.parametrize("fault", ["crash", "exit"])
def test_a_run_that_dies_names_the_test_and_proves_nothing(pump, xml, judge, fault):
    pump(FAULT=fault)
    report = judge(xml)
    assert set(report.tainted) == SUITES
    assert "VERIFIED" not in verdicts(report, 4)
    assert report.verdicts["REQ-2"] == "FAILED"
    assert outcome(cases(xml)["Stops"]) == ("error", "the run ended during this case")


def test_a_failure_in_set_up_comes_before_the_tag(pump, xml, judge):
    pump(FAULT="set-up")
    assert verdicts(judge(xml), 3) == ["UNVERIFIED", "UNVERIFIED", "VERIFIED"]
    assert outcome(cases(xml)["Starts"])[0] == "failure"


@pytest.mark.parametrize("fault", ["suite-set-up", "suite-tear-down"])
def test_a_suites_own_failure_taints_it_in_any_round(pump, xml, judge, fault):
    pump("--gtest_repeat=2", FAULT=fault)
    report = judge(xml)
    assert set(report.tainted) == {"suite:Pump"}
    assert [verdict == "VERIFIED" for verdict in verdicts(report, 4)] == [False, False, True, True]


@pytest.mark.parametrize("fault", ["environment-set-up", "environment-tear-down", "environment-throw"])
def test_an_environments_failure_taints_every_suite(pump, xml, judge, fault):
    assert pump(FAULT=fault).returncode == 1
    report = judge(xml)
    assert set(report.tainted) == SUITES
    assert "VERIFIED" not in verdicts(report, 4)


@pytest.mark.parametrize(("flag", "fault"), [("--gtest_repeat=1", "environment-skip"), ("--gtest_repeat=0", "")])
def test_a_test_that_never_ran_is_no_pass(pump, xml, flag, fault):
    pump(flag, FAULT=fault)
    assert outcome(cases(xml)["Untagged"]) == ("skipped", "did not run")


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ("", ["VERIFIED", "VERIFIED"]),
        ("second-round", ["VERIFIED", "FAILED"]),
        ("first-set-up", ["FAILED", "VERIFIED"]),
    ],
)
def test_the_worst_round_stays(pump, xml, judge, fault, expected):
    pump("--gtest_repeat=3", FAULT=fault)
    assert verdicts(judge(xml), 2) == expected


def test_a_leak_taints_every_suite(program, xml, judge, tmp_path):
    objects = program.parent.glob("CMakeFiles/pump.dir/*.o")
    must("g++", *objects, "-fsanitize=leak", "-lgtest", "-pthread", "-o", tmp_path / "pump")
    must(tmp_path / "pump", XML_OUTPUT_FILE=str(xml))
    assert verdicts(judge(xml), 4) == ALL_VERIFIED
    run(tmp_path / "pump", XML_OUTPUT_FILE=str(xml), FAULT="leak")
    assert set(judge(xml).tainted) == SUITES


def test_every_test_is_stamped_and_its_own_value_wins(pump, xml, judge):
    pump(TRACELOCK_BUILD=" abc ,, board = rev-a,url=a=b")
    stamps = {"artifact.commit": "abc", "artifact.board": "rev-a", "artifact.url": "a=b"}
    found = cases(xml)
    assert properties(found["Untagged"]) == properties(found["DISABLED_Primes"]) == stamps
    assert properties(found["Starts"])["artifact.board"] == "rev-b"
    assert verdicts(judge(xml, flags=["--current-build", "commit=abc"]), 4) == ALL_VERIFIED
    assert "VERIFIED" not in verdicts(judge(xml, flags=["--current-build", "commit=def"]), 4)


@pytest.mark.parametrize("stamp", ["commit=", "=abc"])
def test_an_ill_formed_stamp_stops_the_run(pump, xml, judge, stamp):
    done = pump(TRACELOCK_BUILD=stamp)
    assert done.returncode == 2
    assert f"TRACELOCK_BUILD: `{stamp}`" in done.stderr
    assert set(judge(xml).tainted) == SUITES


def test_an_empty_artifact_fails_its_test(pump, xml, judge):
    pump(FAULT="empty-artifact")
    assert judge(xml).verdicts["REQ-1"] == "FAILED"


def test_outside_a_test_only_a_stamp_reaches_the_cases(pump, xml, judge):
    pump(FAULT="outside", TRACELOCK_BUILD="abc")
    assert properties(cases(xml)["Untagged"]) == {"artifact.commit": "suite's"}
    assert judge(xml).verdicts["REQ-9"] == "UNVERIFIED"
    assert 'requirement="REQ-9" level="hil"' in xml.read_text()


@pytest.mark.parametrize("style", ["fast", "threadsafe"])
def test_death_tests_and_shuffling_leave_the_report_alone(pump, xml, judge, style):
    assert pump(f"--gtest_death_test_style={style}", "--gtest_shuffle").returncode == 0
    assert verdicts(judge(xml), 4) == ALL_VERIFIED


def test_listing_and_json_stay_googletests_own(program, tmp_path):
    assert "Pump.\n  Starts\n" in must(program, "--gtest_list_tests", cwd=tmp_path, TRACELOCK_BUILD="=").stdout
    must(program, cwd=tmp_path)
    assert not list(tmp_path.iterdir())
    must(program, "--gtest_output=json", cwd=tmp_path)
    assert '"requirement": "REQ-1"' in (tmp_path / "test_detail.json").read_text()


def test_files_are_named_as_googletest_names_them(program, tmp_path):
    for output in ["xml", "xml:out/", "xml:out/", "xml:a/b.xml"]:
        must(program, f"--gtest_output={output}", cwd=tmp_path, FAULT="chdir")
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")}
    assert written == {"test_detail.xml", "out/pump.xml", "out/pump_1.xml", "a/b.xml"}


def test_a_report_that_cannot_be_written_stops_the_run(program, xml, pump):
    done = run(program, f"--gtest_output=xml:{xml}/below.xml")
    assert done.returncode == 2
    assert "cannot write the report" in done.stderr


@pytest.mark.parametrize(
    ("label", "directory", "fault"),
    [
        ("discovered", "discovered", "crash"),
        ("sharded", "results", "crash"),
        ("sharded", "results", "exit"),
        ("sharded", "results", "before-run"),
        ("sharded", "results", "at-exit"),
    ],
)
def test_a_crash_under_parallel_ctest_leaves_no_pass(program, judge, label, directory, fault):
    assert ctest(program, label).returncode == 0
    report = judge(program.parent / directory)
    assert (verdicts(report, 4), report.tainted) == (ALL_VERIFIED, {})
    assert ctest(program, label, FAULT=fault).returncode != 0
    report = judge(program.parent / directory)
    assert report.tainted
    assert "VERIFIED" not in verdicts(report, 2)


# The build above is C++17.
@pytest.mark.parametrize("flags", ["-std=c++14 -fno-exceptions -fno-rtti", "-std=c++20"])
def test_it_compiles_without_warnings(flags):
    done = compile_strictly("-fsyntax-only", *flags.split(), FIXTURES / "pump_gtest.cc")
    assert (done.returncode, done.stderr) == (0, "")
