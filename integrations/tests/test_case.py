"""`tracelock case`, as scripts call it."""

import fcntl
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest
from python_project import Project


@pytest.fixture
def out(tmp_path):
    return tmp_path / "new directory/out.xml"


@pytest.fixture
def case(tracelock, out):
    return lambda name, *flags: subprocess.run([tracelock, "case", "--out", out, "--name", name, *flags], check=True)


def test_parallel_calls_lose_no_case(case, judge, out):
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda n: case(f"check {n}", "--suite", f"s{n % 2}", "--requirement", "REQ-1"), range(80)))
    report = judge(out)
    assert (len(report.cases), report.verdicts["REQ-1"]) == (80, "VERIFIED")
    assert [suite.get("tests") for suite in ElementTree.parse(out).getroot()] == ["40", "40"]
    assert os.listdir(out.parent) == [out.name]


def test_it_and_junit_writer_lose_none_of_each_others_cases(case, judge, out, tmp_path):
    script = """
        import os, sys, time
        from tracelock import rr

        print("ready", flush=True)
        count = 0
        while not (count and os.path.exists("stop")):
            writer = rr.JUnitWriter("rr")
            writer.add(f"python {count}", "REQ-2")
            writer.write(sys.argv[1], append=True)
            count += 1
            time.sleep(0.002)
        print(count)
    """
    with Project(tmp_path, script=script).start("script.py", out) as python:
        try:
            assert python.stdout.readline() == "ready\n"
            with ThreadPoolExecutor(4) as pool:
                list(pool.map(lambda n: case(f"shell {n}", "--requirement", "REQ-1"), range(30)))
        finally:
            (tmp_path / "stop").touch()
        total = 30 + int(python.stdout.read())
    [suite] = ElementTree.parse(out).getroot()
    assert (suite.get("tests"), len(suite)) == (str(total), total)
    report = judge(out)
    assert (len(report.cases), report.verdicts["REQ-1"], report.verdicts["REQ-2"]) == (total, "VERIFIED", "VERIFIED")
    assert os.listdir(out.parent) == [out.name]


def test_it_waits_for_another_writer_and_adds_to_that_ones_file(case, judge, out):
    case("first")
    other = out.with_name("other")
    other.write_text('<testsuite name="bench"><testcase name="theirs"/></testsuite>', encoding="utf-16")
    other.chmod(0o640)
    with ThreadPoolExecutor() as pool:
        with out.open() as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            waiting = pool.submit(case, "ours")
            time.sleep(0.3)
            assert not waiting.done()
            other.replace(out)
        waiting.result()
    assert sorted(judge(out).cases) == ["suite:bench#theirs", "suite:rr#rr::ours"]
    assert out.stat().st_mode & 0o777 == 0o640


def test_text_stays_text(case, out):
    text = '- <a href="x">&amp; ]]>\tпомпа\r\nsecond line'
    case("a\nb\x01", "--status", "failed", "--message", text + "\x1b\uffff")
    written = ElementTree.parse(out).find("testsuite/testcase")
    assert written.get("name") == "a\nb#x01"
    assert written.find("failure").text == text + "#x1B#xFFFF"
    assert written.find("failure").get("message") == text.splitlines()[0]
