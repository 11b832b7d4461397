"""The pytest plugin and runner, under real pytest."""

import json
import subprocess

import pytest
from python_project import Project, verdicts

PLUGIN = "tracelock.hooks.pytest_plugin"
ALONE_AND_XDIST = pytest.mark.parametrize("workers", [(), ("-n2",)], ids=["alone", "xdist"])


def installed(root, **files):
    """A project that finds the plugin by its entry point, as after `pip install`."""
    project = Project(root, **files)
    project.write("pytest.ini", "[pytest]\n")
    project.write("hooks-0.dist-info/METADATA", "Metadata-Version: 2.1\nName: hooks\nVersion: 0\n")
    project.write("hooks-0.dist-info/entry_points.txt", f"[pytest11]\n{PLUGIN} = {PLUGIN}\n")
    return project


def run(project, *arguments, **variables):
    return project.run("-m", "pytest", f"--junitxml={project.report}", *arguments, **variables)


OUTCOMES = """
    import pytest
    @pytest.fixture
    def broken(): raise OSError("no rig")
    @pytest.fixture
    def leaky():
        yield
        raise OSError("stuck")
    @pytest.mark.rr("REQ-1")
    def test_passes(): pass
    @pytest.mark.requirements("REQ-2")
    def test_fails(leaky): assert False
    @pytest.mark.rr("REQ-3")
    @pytest.mark.skip
    def test_skips(): pass
    @pytest.mark.rr("REQ-4")
    def test_set_up_fails(broken): pass
    @pytest.mark.rr("REQ-5")
    @pytest.mark.xfail(strict=False)
    def test_passes_unexpectedly(): pass
    @pytest.mark.rr("REQ-6", "REQ-7")
    def test_two_ids(): pass
    @pytest.mark.rr("REQ-8")
    @pytest.mark.xfail
    def test_raw_tag(record_property):
        record_property("requirement", "REQ-9")
        record_property("note", 'é <&"\\n\\x07')
        assert False
"""


@ALONE_AND_XDIST
def test_each_outcome_reaches_its_verdict(tmp_path, judge, workers):
    project = installed(tmp_path, test_it=OUTCOMES)
    done = run(project, *workers)
    assert done.returncode == 1
    assert "MultipleRequirementsWarning: [RR-E101] test_it.py::test_two_ids" in done.stdout
    raw = project.cases()["test_raw_tag"]
    assert (raw.outcome, raw.message[:9]) == ("failure", "[RR-E102]")
    assert raw.properties == [("requirement", "REQ-8"), ("rr.file", "test_it.py"), ("note", 'é <&"\n#x07')]
    report = judge(project.report)
    assert not report.tainted
    assert verdicts(report, 9) == [
        *("VERIFIED", "FAILED", "INCOMPLETE", "FAILED", "INCOMPLETE"),
        *("INVALID", "INVALID", "FAILED", "UNVERIFIED"),
    ]


SCOPES = """
    import unittest
    import pytest
    from tracelock import rr
    mark = pytest.mark.rr
    pytestmark = mark("MODULE", artifact={"rig": "a", "board": "1"})
    def test_module(): pass
    def test_added(): pass
    @mark(level="hil", artifact={"rig": "b"})
    def test_level_alone(): pass
    @mark("FUNCTION", level="unit")
    @pytest.mark.parametrize("n", [1, pytest.param(2, marks=mark("PARAM"))])
    def test_set(n): pass
    @mark("SAME", level="marker")
    @rr.verifies("SAME", level="decorator")
    def test_both(): pass
    @mark(["A", ("B",)], {"C"})
    @rr.verifies("D")
    def test_sum(): pass
    @mark("BASE")
    @rr.verifies(level="base")
    class Base:
        def test_inherited(self): pass
    @mark(level="middle")
    class Middle(Base): pass
    @rr.verifies("SUB")
    class TestSub(Middle):
        @rr.verifies("METHOD")
        @staticmethod
        def test_method(): pass
        class TestInner:
            def test_inner(self): pass
    @mark("MARKED")
    class TestMarked(Middle):
        test_inherited = None
        def test_marked(self): pass
    @rr.verifies("UNIT")
    class Old(unittest.TestCase):
        def test_old(self): pass
    def test_attribute(): pass
    test_attribute.__rr__ = {"ids": ["RAW"]}
"""


@ALONE_AND_XDIST
def test_the_nearest_scope_wins(tmp_path, workers):
    conftest = """
        import pytest
        @pytest.hookimpl(trylast=True)
        def pytest_collection_modifyitems(items):
            next(item for item in items if item.name == "test_added").add_marker(pytest.mark.rr("ADDED"))
    """
    project = installed(tmp_path, conftest=conftest)
    project.write("pack/__init__.py", "import pytest\npytestmark = pytest.mark.rr('PACKAGE', level='sil')")
    project.write("pack/test_it.py", SCOPES)
    project.write("pack/inner/__init__.py", "")
    project.write("pack/inner/test_bare.py", "def test_package(): pass")
    done = run(project, "--strict-markers", "-p", PLUGIN, *workers)
    assert done.returncode == 0, done.stdout
    cases = project.cases()
    assert {name: (*case.ids, dict(case.properties)["level"]) for name, case in cases.items()} == {
        "test_package": ("PACKAGE", "sil"),
        "test_module": ("MODULE", "sil"),
        "test_added": ("ADDED", "sil"),
        "test_level_alone": ("MODULE", "hil"),
        "test_set[1]": ("FUNCTION", "unit"),
        "test_set[2]": ("PARAM", "unit"),
        "test_both": ("SAME", "marker"),
        "test_sum": ("A", "B", "C", "D", "sil"),
        "test_inherited": ("SUB", "middle"),
        "test_method": ("METHOD", "middle"),
        "test_inner": ("SUB", "middle"),
        "test_marked": ("MARKED", "middle"),
        "test_old": ("UNIT", "sil"),
        "test_attribute": ("RAW", "sil"),
    }
    assert cases["test_level_alone"].properties[2:] == [
        ("artifact.board", "1"),
        ("artifact.rig", "b"),
        ("rr.file", "pack/test_it.py"),
    ]


def test_resolve_works_on_collected_items_without_the_plugin(tmp_path):
    conftest = """
        from tracelock.hooks.scopes import resolve
        def pytest_collection_finish(session):
            print([tuple(resolve(item)) for item in session.items])
    """
    test = "from tracelock import rr\n@rr.verifies('REQ-1', level='sil', artifact={'rig': 2})\ndef test_it(): pass"
    done = Project(tmp_path, conftest=conftest, test_it=test).run("-m", "pytest", "--co", "-p", f"no:{PLUGIN}")
    assert "[(('REQ-1',), 'sil', {'rig': '2'})]" in done.stdout


def test_stamps_and_measurements(tmp_path, judge):
    tests = """
        import pytest
        @pytest.mark.rr("REQ-1")
        def test_within(rr_measure): rr_measure("lag", 4.2, unit="ms", limit=["> 900 us", "< 5 ms"])
        @pytest.mark.rr("REQ-2")
        def test_beyond(rr_measure): rr_measure("lag", 6, unit="ms", limit="< 5 ms")
        @pytest.mark.rr("REQ-3", artifact={"commit": "old"})
        def test_own_stamp(rr_measure): rr_measure("count", 3)
        @pytest.mark.rr("REQ-4")
        def test_bad_limit(rr_measure): rr_measure("lag", 1, limit="5 ms")
    """
    project = installed(tmp_path, test_it=tests)
    assert "1 failed, 3 passed" in run(project, TRACELOCK_BUILD=" abc, ,board = a=b").stdout
    assert project.cases()["test_within"].properties[1:] == [
        ("artifact.board", "a=b"),
        ("artifact.commit", "abc"),
        ("rr.file", "test_it.py"),
        ("measurement.lag", "4.2 ms > 900 us < 5 ms"),
    ]
    report = judge(project.report, flags=["--current-build", "commit=abc"])
    assert verdicts(report, 4) == ["VERIFIED", "FAILED", "UNDER-VERIFIED", "FAILED"]


@pytest.mark.parametrize(
    ("stop", "arguments"),
    [
        ("os._exit(0)", ()),
        ("pytest.exit('enough', returncode=0)", ()),
        ("os.kill(os.getpid(), signal.SIGINT)", ()),
        ("request.addfinalizer(lambda: pytest.exit('enough', returncode=0))", ()),
        ("assert False", ("-x",)),
        ("pass", ("--setup-only",)),
        ("os._exit(0)", ("-n1",)),
    ],
)
def test_a_run_that_stops_midway_proves_nothing(tmp_path, judge, stop, arguments):
    tests = f"""
        import os, signal, pytest
        signal.signal(signal.SIGINT, signal.default_int_handler)
        @pytest.mark.rr("REQ-1")
        def test_first(): pass
        @pytest.mark.rr("REQ-2")
        def test_stops(request): {stop}
        @pytest.mark.rr("REQ-1")
        def test_last(): pass
    """
    project = installed(tmp_path, test_it=tests)
    project.write(project.report, '<testsuite name="pytest"><testcase name="old [rr:REQ-1]"/></testsuite>')
    run(project, *arguments)
    report = judge(project.report)
    assert list(report.tainted) == ["suite:pytest"]
    assert "VERIFIED" not in verdicts(report, 2)
    cases = project.cases()
    assert cases["<incomplete>"].message.startswith("the run did not finish")
    if (stop, arguments) != ("os._exit(0)", ()):
        assert (report.verdicts["REQ-2"], cases["test_stops"].ids) == ("FAILED", ["REQ-2"])


@pytest.mark.parametrize(
    ("files", "arguments", "variables", "says"),
    [
        ({"conftest": "import absent"}, (), {}, "absent"),
        ({"test_bad": "import absent"}, ("--continue-on-collection-errors",), {}, "1 passed, 1 error"),
        ({"test_bad": "import absent"}, ("-n1",), {}, "1 passed, 1 error"),
        ({"test_bad": "import pytest\n@pytest.mark.rr(levle='x')\ndef test(): pass"}, (), {}, "not `levle`"),
        ({"test_bad": "import pytest\n@pytest.mark.rr('A,B')\ndef test(): pass"}, ("-Werror",), {}, "ERROR: [RR-E101]"),
        ({}, (), {"TRACELOCK_BUILD": "board="}, "ERROR: TRACELOCK_BUILD: 'board='"),
    ],
)
def test_a_run_that_starts_badly_proves_nothing(tmp_path, judge, files, arguments, variables, says):
    project = installed(tmp_path, test_it="import pytest\n@pytest.mark.rr('REQ-1')\ndef test(): pass", **files)
    project.write(project.report, '<testsuite name="pump"><testcase name="old [rr:REQ-1]"/></testsuite>')
    assert says in run(project, "-o", "junit_suite_name=pump", *arguments, **variables).stdout
    report = judge(project.report)
    assert list(report.tainted) == ["suite:pump"]
    assert report.verdicts["REQ-1"] != "VERIFIED"


def test_a_project_that_does_not_use_it_is_left_alone(tmp_path):
    tests = """
        import pytest
        @pytest.mark.requirements(gpu=True)
        def test_bare(): pass
        def test_raw(request): request.node.user_properties.append(("requirement", "REQ-1"))
    """
    project = installed(tmp_path, test_it=tests)
    assert run(project, "-Werror").returncode == 0
    written = project.report.read_bytes()
    assert {name: case.properties for name, case in project.cases().items()} == {
        "test_bare": [],
        "test_raw": [("requirement", "REQ-1")],
    }
    assert run(project, "--help").returncode == 0
    assert project.report.read_bytes() == written
    assert [path.name for path in project.report.parent.iterdir()] == ["report.xml"]


MAIN = "import sys\nfrom tracelock.hooks import pytest_runner\nsys.exit(pytest_runner.main(__file__))"
THREE = "import pytest\n" + "".join(f"@pytest.mark.rr('REQ-{n}')\ndef test_{n}(): pass\n" for n in (3, 1, 2))


def test_the_runner_follows_bazel(tmp_path):
    project = Project(tmp_path)
    project.write("t.runfiles/_main/pkg/main.py", MAIN)
    project.write("t.runfiles/_main/pkg/test_it.py", THREE)
    project.write("test_outside.py", "assert False")

    def bazel(*arguments, **variables):
        variables.update(XML_OUTPUT_FILE=project.report, TEST_SRCDIR=tmp_path / "t.runfiles", TEST_WORKSPACE="_main")
        return project.run("t.runfiles/_main/pkg/main.py", *arguments, **variables).returncode, list(project.cases())

    status_file = tmp_path / "status"
    assert bazel(TEST_TOTAL_SHARDS=2, TEST_SHARD_INDEX=0, TEST_SHARD_STATUS_FILE=status_file) == (
        0,
        ["test_3", "test_1"],
    )
    assert status_file.exists()
    case = project.cases()["test_1"]
    assert (case.classname, dict(case.properties)["rr.file"]) == ("pkg.test_it", "pkg/test_it.py")
    assert bazel("-n1", TEST_TOTAL_SHARDS=4, TEST_SHARD_INDEX=3) == (0, [])
    assert bazel(TESTBRIDGE_TEST_ONLY="it.py::*2,t?st_3") == (0, ["test_3", "test_2"])
    assert bazel(TESTBRIDGE_TEST_ONLY="absent") == (5, [])
    assert bazel("t.runfiles/_main/pkg/test_it.py::test_2") == (0, ["test_2"])
    assert bazel(TEST_TOTAL_SHARDS=2, TEST_SHARD_INDEX=2) == (4, ["<incomplete>"])


def test_a_lost_shard_fails_the_gate(tmp_path, tracelock):
    project = installed(tmp_path, test_it=THREE)
    requirements = [{"id": f"REQ-{n}", "title": "It", "satisfies": ["UN-1"]} for n in (1, 2, 3)]
    project.write(
        "model.json", json.dumps({"user_needs": [{"id": "UN-1", "title": "It"}], "requirements": requirements})
    )
    settings = """
        model = ["model.json"]
        evidence = [{name = "linux", paths = ["results"], shards = 2}]
        config = {sets_lock = "verification.rrlock"}
    """
    project.write("tracelock.toml", settings)
    for index in range(2):
        arguments = ("-p", "tracelock.hooks.pytest_shards", f"--junitxml=results/shard-{index}/pytest.xml")
        assert project.run("-m", "pytest", *arguments, TEST_TOTAL_SHARDS=2, TEST_SHARD_INDEX=index).returncode == 0

    def command(*arguments):
        return subprocess.run([tracelock, *arguments], cwd=tmp_path, capture_output=True, text=True, check=False)

    assert command("sets", "lock", "--write").returncode == 0
    whole = command("gate")
    assert (whole.returncode, "3 of 3 requirements verified" in whole.stdout) == (0, True), whole
    (tmp_path / "results/shard-1/pytest.xml").unlink()
    partial = command("gate")
    assert (partial.returncode, "missing-shard" in partial.stdout) == (1, True), partial
