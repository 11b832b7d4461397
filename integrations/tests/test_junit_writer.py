"""JUnitWriter in real scripts, and the modules that hand over to the binary."""

import textwrap
import xml.etree.ElementTree as ET

import pytest
from python_project import Project, verdicts

HEAD = "import os, sys\nfrom tracelock import rr\nwriter = rr.JUnitWriter('rig')\n"


def run(root, script, **variables):
    project = Project(root, script=HEAD + textwrap.dedent(script))
    return project, project.run("script.py", XML_OUTPUT_FILE=project.report, **variables)


def test_each_outcome_reaches_its_verdict(tmp_path, judge):
    script = """
        with writer.case("passes", "REQ-1", level="hil"): pass
        try:
            with writer.case("fails", "REQ-2"): raise OSError("stuck\\nat 3 °C \\x1b\\udc80")
        except OSError:
            writer.not_reached(["later"], "it stuck", tags={"later": "REQ-3"})
        writer.add("skips", "REQ-4", "skipped", "no wind", classname="vent", file="")
        writer.add("set-up", "REQ-5", "error", duration=1.23456)
        writer.add("two", requirements=["REQ-6", "REQ-7"])
        writer.add("old", "REQ-8", artifact={"commit": "old"})
        assert [case.requirement for case in writer.cases[:2]] == ["REQ-1", "REQ-2"]
        writer.write()
        assert writer.to_string() == open(os.environ["XML_OUTPUT_FILE"], encoding="utf-8").read()
    """
    project, done = run(tmp_path, script, TRACELOCK_BUILD="abc", LANG="C")
    assert done.returncode == 0, done.stdout
    assert "script.py:12: MultipleRequirementsWarning: [RR-E101]" in done.stdout
    cases = project.cases()
    assert [cases[name].message for name in ("fails", "later", "set-up")] == [
        "OSError: stuck",
        "not reached: it stuck",
        "error",
    ]
    assert cases["passes"].properties[1:] == [("level", "hil"), ("artifact.commit", "abc"), ("rr.file", "script.py")]
    assert (cases["passes"].classname, cases["skips"].classname) == ("rig", "vent")
    assert "rr.file" not in dict(cases["skips"].properties)
    suite = ET.parse(project.report).find("testsuite")
    assert [suite.get(counter) for counter in ("tests", "failures", "errors", "skipped")] == ["7", "2", "1", "1"]
    assert suite.find("testcase/failure").text == "OSError: stuck\nat 3 °C #x1B#xDC80"
    assert verdicts(judge(project.report, flags=["--current-build", "commit=abc"]), 8) == [
        *("VERIFIED", "FAILED", "FAILED", "INCOMPLETE", "FAILED"),
        *("INVALID", "INVALID", "UNDER-VERIFIED"),
    ]


def test_a_script_that_dies_leaves_no_old_pass(tmp_path, judge):
    run(tmp_path, "writer.add('a', 'REQ-1'); writer.write()")
    project, _ = run(tmp_path, "writer.start(); writer.add('a', 'REQ-1'); os._exit(0)")
    report = judge(project.report)
    assert (list(report.tainted), report.verdicts["REQ-1"]) == (["suite:rig"], "UNVERIFIED")


def test_bad_arguments_are_refused_and_record_nothing(tmp_path):
    script = """
        for call in ("add('a', 'A,B')", "add('a', '')", "add('a', 'A B')", "case('a', ' A').__enter__()",
                     "add('a', status='ok')", "add('a', 'A', requirements=['A'])", "add('a', artifact={'k': ''})"):
            try:
                eval("writer." + call)
            except Exception as error:
                print(type(error).__name__, str(error).split()[0])
        print(writer.cases)
    """
    assert run(tmp_path, script)[1].stdout.splitlines() == [
        *["ValueError [RR-E104]"] * 4,
        *("ValueError the", "TypeError give", "ValueError the", "()"),
    ]


def test_source_paths(tmp_path):
    script = """
        for path in ("/o/t.runfiles/_main/a/b.py", "/o/t.runfiles/dep+/b.py", "/o/bazel-out/k8/bin/a/b.py",
                     "/work space/a/b.py", "/work space2/b.py"):
            print(rr.JUnitWriter("rig", file=path).file)
    """
    _, done = run(tmp_path, script, BUILD_WORKSPACE_DIRECTORY="/work space")
    assert done.stdout.splitlines() == ["a/b.py", "external/dep+/b.py", "a/b.py", "a/b.py", "/work space2/b.py"]


def test_parallel_appends_lose_nothing(tmp_path, judge):
    script = """
        for n in range(25):
            writer = rr.JUnitWriter(sys.argv[1])
            writer.add(f"{os.getpid()}-{n}", "REQ-1")
            writer.write("out/report.xml", append=True)
    """
    project = Project(tmp_path, script=HEAD + textwrap.dedent(script))
    children = [project.start("script.py", suite) for suite in "aabb"]
    assert [child.communicate()[0] for child in children] == [""] * 4
    suites = ET.parse(project.report).getroot()
    assert sorted((it.get("name"), it.get("tests"), len(it)) for it in suites) == [("a", "50", 50), ("b", "50", 50)]
    assert list(project.report.parent.iterdir()) == [project.report]
    assert judge(project.report).verdicts["REQ-1"] == "VERIFIED"


APPEND = "writer.add('new', 'REQ-1'); writer.write(append=True)"


def test_append_keeps_the_mode_and_what_the_header_admits(tmp_path, judge):
    project = Project(tmp_path)
    project.write(project.report, '\ufeff<testsuite name="rig" tests="2" failures="1"><testcase name="é"/></testsuite>')
    project.report.chmod(0o640)
    run(tmp_path, APPEND)
    assert (list(project.cases()), project.report.stat().st_mode & 0o777) == (["é", "new"], 0o640)
    assert list(judge(project.report).tainted) == ["suite:rig"]


@pytest.mark.parametrize("content", ["<testsuites><testsuite>", "<html/>"])
def test_append_leaves_an_unreadable_file_as_it_is(tmp_path, content):
    Project(tmp_path).write("out/report.xml", content)
    project, done = run(tmp_path, APPEND)
    assert "report.xml: cannot append, as it is not JUnit XML" in done.stdout
    assert project.report.read_text() == content


def test_the_modules_hand_over_to_the_binary(tmp_path):
    project = Project(tmp_path)
    project.write("program", '#!/bin/sh\necho "$@"\nexit 3\n')
    (tmp_path / "program").chmod(0o755)
    for module, says in (("tracelock", "-- a b\n"), ("tracelock.hooks.wrap", "wrap -- a b\n")):
        done = project.run("-m", module, "--", "a b", TRACELOCK_BIN=tmp_path / "program")
        assert (done.returncode, done.stdout) == (3, says)
    done = project.run("-m", "tracelock", TRACELOCK_BIN="", PATH=tmp_path)
    assert (done.returncode, "set TRACELOCK_BIN" in done.stdout) == (2, True)
