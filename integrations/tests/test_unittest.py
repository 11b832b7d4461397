"""The unittest hook and the decorators, under real unittest."""

import pytest
from python_project import Project, verdicts

HEAD = "import os, sys, unittest\nfrom tracelock import rr\n"


def run(root, tests, *arguments, **variables):
    project = Project(root, test_it=f"{HEAD}if True:{tests}\nif __name__ == '__main__': rr.unittest_main()")
    project.write(project.report, '<testsuite name="test_it"><testcase name="old [rr:REQ-1]"/></testsuite>')
    return project, project.run("test_it.py", *arguments, XML_OUTPUT_FILE=project.report, **variables)


def test_each_outcome_reaches_its_verdict(tmp_path, judge):
    tests = """
    class Pump(unittest.TestCase):
        @rr.verifies("REQ-1")
        def test_passes(self):
            with self.subTest(n=1): pass
        @rr.verifies("REQ-2")
        def test_fails(self):
            for n in (1, 2):
                with self.subTest(n=n): self.assertEqual(n, 1)
        @unittest.skip("later")
        @rr.verifies("REQ-3")
        def test_skips(self): pass
        @rr.verifies("REQ-3")
        @unittest.expectedFailure
        def test_known(self): self.fail()
        @rr.verifies("REQ-3")
        def test_skips_a_part(self):
            with self.subTest(n=1): self.skipTest("later")
        @rr.verifies("REQ-4")
        @unittest.expectedFailure
        def test_surprise(self): pass
        @rr.verifies("REQ-5")
        @rr.verifies("REQ-6")
        def test_two_ids(self): pass
    @rr.verifies("REQ-7")
    class NoRig(unittest.TestCase):
        @classmethod
        def setUpClass(cls): raise OSError("no rig")
        @rr.verifies("REQ-8")
        def test_unreached(self): pass
    class Leaks(unittest.TestCase):
        @classmethod
        def tearDownClass(cls): raise OSError("stuck")
        @rr.verifies("REQ-9")
        def test_leaks(self): pass
    """
    project, done = run(tmp_path, tests)
    assert done.returncode == 1
    assert "[RR-E101] Pump.test_two_ids" in done.stdout
    cases = project.cases()
    assert {name: (case.outcome, *case.ids) for name, case in cases.items()} == {
        "test_passes": ("passed", "REQ-1"),
        "test_fails": ("failure", "REQ-2"),
        "test_fails (n=2)": ("failure", "REQ-2"),
        "test_skips": ("skipped", "REQ-3"),
        "test_known": ("skipped", "REQ-3"),
        "test_skips_a_part": ("skipped", "REQ-3"),
        "test_surprise": ("failure", "REQ-4"),
        "test_two_ids": ("passed", "REQ-5", "REQ-6"),
        "setUpClass": ("error", "REQ-7"),
        "test_unreached": ("error", "REQ-8"),
        "tearDownClass": ("error",),
        "test_leaks": ("error", "REQ-9"),
    }
    assert cases["test_fails (n=2)"].message == "AssertionError: 2 != 1"
    report = judge(project.report)
    assert "suite:test_it#test_it.Pump::test_passes" in report.cases
    assert verdicts(report, 9) == ["VERIFIED", "FAILED", "INCOMPLETE", "FAILED", *["INVALID"] * 2, *["FAILED"] * 3]


def test_inheritance_selection_and_stamps(tmp_path, judge):
    tests = """
    @rr.verifies("REQ-9", level="sil", artifact={"rig": "a"})
    class Base(unittest.TestCase):
        def test_inherited(self): pass
    @rr.verifies("REQ-1")
    class Sub(Base):
        @rr.verifies("REQ-2", artifact={"commit": "old"})
        def test_own(self): pass
    assert Sub.__rr__ == {"ids": ["REQ-1"], "own_ids": ["REQ-1"], "level": "sil", "artifact": {"rig": "a"}}
    code = rr.implements("REQ-3")(lambda: 1)
    assert vars(code) == {"__rr_implements__": ["REQ-3"]}
    """
    project, done = run(tmp_path, tests, "-q", "Sub", TRACELOCK_BUILD="abc")
    assert done.returncode == 0, done.stdout
    assert project.cases()["test_inherited"].properties == [
        ("requirement", "REQ-1"),
        ("level", "sil"),
        ("artifact.commit", "abc"),
        ("artifact.rig", "a"),
        ("rr.file", "test_it.py"),
    ]
    report = judge(project.report, flags=["--current-build", "commit=abc"])
    assert (*verdicts(report, 2), report.verdicts["REQ-9"]) == ("VERIFIED", "UNDER-VERIFIED", "UNVERIFIED")


@pytest.mark.parametrize("stop", ["os._exit(0)", "raise KeyboardInterrupt", "sys.exit(0)"])
def test_a_run_that_stops_midway_proves_nothing(tmp_path, judge, stop):
    tests = f"""
    @rr.verifies("REQ-1")
    class First(unittest.TestCase):
        def test_passes(self): pass
    class Second(unittest.TestCase):
        @classmethod
        def setUpClass(cls): {stop}
        def test_unreached(self): pass
    """
    project, _ = run(tmp_path, tests)
    report = judge(project.report)
    assert list(report.tainted) == ["suite:test_it"]
    assert report.verdicts["REQ-1"] != "VERIFIED"


@pytest.mark.parametrize(("build", "says"), [("", "no tests were found"), ("=a", "TRACELOCK_BUILD: '=a'")])
def test_a_run_of_nothing_fails(tmp_path, build, says):
    project, done = run(tmp_path, " pass", TRACELOCK_BUILD=build)
    assert (done.returncode, says in done.stdout, list(project.cases())) == (1, True, ["<incomplete>"])


def test_discovery(tmp_path, judge):
    project = Project(tmp_path)
    test = HEAD + "@rr.verifies('REQ-{}')\nclass It(unittest.TestCase):\n def test_{}(self): pass\n"
    project.write("checks/check_good.py", test.format(1, "good"))
    project.write("checks/check_off.py", test.format(2, "off") + "def setUpModule(): raise unittest.SkipTest('off')")
    command = ("-m", "tracelock.hooks.unittest", "--discover=checks", "--pattern=check*", "--junit-xml", project.report)
    assert project.run(*command).returncode == 0
    assert verdicts(judge(project.report), 2) == ["VERIFIED", "INCOMPLETE"]

    project.write("checks/check_bad.py", "import absent")
    assert project.run(*command).returncode == 1
    report = judge(project.report)
    assert list(report.tainted) == ["suite:checks"]
    assert report.verdicts["REQ-1"] != "VERIFIED"
