"""The whole path to one requirement for each test case, with real pytest."""

import os
import subprocess
import sys

import pytest
import yaml
from conftest import REPOSITORY

MODEL = """\
user_needs:
  - {id: UN-1, title: Fresh air}
requirements:
  # The two directions.
  - id: REQ-1
    title: Open
    satisfies: [UN-1]
  - id: REQ-2
    title: Close
    satisfies: [UN-1]
"""
TESTS = """\
import pytest

pytestmark = pytest.mark.rr("REQ-1", "REQ-2", level="sil")


def test_opens():
    pass


@pytest.mark.parametrize("way", ["up", "down"])
def test_moves(way):
    pass


class TestRain:
    def test_closes(self):
        pass

    def test_stays_closed(self):
        pass


def test_helper():
    pass
"""
OWNERS = {
    "test_vent::test_opens": "REQ-1",
    "test_vent::test_moves[up]": "REQ-1",
    "test_vent::test_moves[down]": "REQ-2",
    "test_vent.TestRain::test_closes": "REQ-2",
    "test_vent.TestRain::test_stays_closed": "REQ-2",
    "test_vent::test_helper": "none",
}


def test_from_shared_tags_to_a_locked_gate(tracelock, tmp_path):
    def run(line, status=0):
        done = subprocess.run([tracelock, *line.split()], cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    def run_tests(results):
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-p",
            "tracelock.hooks.pytest_plugin",
            f"--junitxml={results}/out.xml",
        ]
        environment = {**os.environ, "PYTHONPATH": str(REPOSITORY / "integrations/python")}
        subprocess.run(command, cwd=tmp_path, env=environment, check=True)

    model, tests, plan = (tmp_path / name for name in ["model.yaml", "test_vent.py", "owners.rrplan"])
    model.write_text(MODEL)
    tests.write_text(TESTS)
    (tmp_path / "tracelock.toml").write_text('model = "model.yaml"\nevidence = "results"\n')
    run_tests("before")
    run("gate --evidence before", status=3)

    run("migrate plan --evidence before --out owners.rrplan")
    apply = f"migrate apply owners.rrplan --stage tags --python {sys.executable}"
    run(apply, status=1)
    assert tests.read_text() == TESTS
    worksheet = yaml.safe_load(plan.read_text())
    for case in (case for group in worksheet["groups"] for case in group["cases"]):
        case["owner"] = OWNERS[case["path"]]
    plan.write_text(yaml.safe_dump(worksheet))

    assert "1 rewritten" in run(apply)
    subprocess.run([sys.executable, "-m", "ruff", "format", "--isolated", "--check", tests], check=True)
    run("migrate verify --worksheet owners.rrplan --evidence before", status=1)
    run_tests("results")
    run("migrate verify --worksheet owners.rrplan --baseline before")

    run("migrate apply owners.rrplan --stage model --compress --evidence results")
    assert "# The two directions." in model.read_text()
    assert "test_vent.TestRain::*" in model.read_text()
    model.write_text(model.read_text() + "config: {attribution: model, sets_lock: sets.rrlock}\n")
    run("sets lock --write")
    assert "gate passed: 2 of 2" in run("gate --strict")
    found = {row[0].split("#")[1]: row[1] for row in map(str.split, run("attribution").splitlines())}
    assert found == {path: owner.replace("none", "-") for path, owner in OWNERS.items()}

    tests.write_text(tests.read_text().replace("test_stays_closed", "stays_closed"))
    run_tests("results")
    assert "missing-case" in run("gate", status=1)


WORKSHEET = """\
schema: rules_requirements/attribution-worksheet/v1
groups:
- {target: "suite:pytest", group: test_vent, counts_toward: [REQ-1, REQ-2], owner: REQ-1, cases: [{path: "test_vent::test_opens"}]}
"""
SHARED = 'import pytest\n\n\n@pytest.mark.rr("REQ-1", "REQ-2")\ndef test_opens():\n    pass\n'
MARKS_ALL = 'def pytest_collection_modifyitems(items):\n    for item in items:\n        item.add_marker(__import__("pytest").mark.rr("REQ-2"))\n'


@pytest.mark.parametrize(
    ("fault", "flags", "said"),
    [
        ("conftest", [], "[collection-check]"),
        ("conftest", ["--dry-run"], "held back"),
        ("import", [], "no_such_module"),
        ("link", ["--no-collect-check"], "link"),
    ],
)
def test_a_refusal_leaves_the_tests_as_they_are(tracelock, tmp_path, fault, flags, said):
    (tmp_path / "owners.rrplan").write_text(WORKSHEET)
    tests = tmp_path / "test_vent.py"
    if fault == "link":
        tests.symlink_to("vent.txt")
    tests.write_text(SHARED)
    (tmp_path / "conftest.py").write_text({"conftest": MARKS_ALL, "import": "import no_such_module\n"}.get(fault, ""))
    command = [tracelock, "migrate", "apply", "owners.rrplan", "--stage", "tags", "--python", sys.executable, *flags]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, tests.read_text()) == (1, SHARED)
    assert said in done.stdout + done.stderr
