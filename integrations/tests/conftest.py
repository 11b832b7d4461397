"""Takes what a hook wrote under its real runner through to a verdict."""

import json
import os
import subprocess
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]


class Report:
    """The JSON report on REQ-1 to REQ-9, and the exit status of `report`."""

    def __init__(self, status, document):
        self.status = status
        self.document = document
        self.verdicts = {row["id"]: row["status"] for row in document["requirements"]}
        self.cases = {row["case"]: row for row in document["cases"]}
        targets = document["attribution"]["targets"].items()
        self.tainted = {name: row["tainted"] for name, row in targets if "tainted" in row}


@pytest.fixture(autouse=True)
def _outside_any_runner(monkeypatch):
    """The hooks read these, and the suite may itself run under Bazel or in CI."""
    prefixes = ("TEST_", "TESTBRIDGE_", "RR_", "XML_OUTPUT_FILE", "TRACELOCK_BUILD", "BUILD_WORK")
    for name in [name for name in os.environ if name.startswith(prefixes)]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def tracelock():
    """The path of the binary under test."""
    return os.environ.get("TRACELOCK", str(REPOSITORY / "target/debug/tracelock"))


@pytest.fixture
def judge(tracelock, tmp_path_factory):
    """`judge(path, ..., flags=[...])` assesses those results."""

    def run(*evidence, flags=()):
        project = tmp_path_factory.mktemp("model")
        model = {
            "user_needs": [{"id": "UN-1", "title": "Need"}],
            "requirements": [
                {"id": f"REQ-{n}", "title": f"Requirement {n}", "satisfies": ["UN-1"]} for n in range(1, 10)
            ],
        }
        (project / "model.json").write_text(json.dumps(model))
        command = [tracelock, "report", "--model", "model.json", "--json", "-", *flags, "--evidence", *evidence]
        done = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
        assert done.stdout, done.stderr
        return Report(done.returncode, json.loads(done.stdout))

    return run
