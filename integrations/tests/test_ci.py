"""The GitHub action, the GitLab job and the pre-commit hooks, run as their hosts would run them."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml
from conftest import REPOSITORY


def load(path):
    return yaml.safe_load((REPOSITORY / path).read_text())


@pytest.fixture
def repository(tracelock, tmp_path, monkeypatch):
    """A git repository with the starter project in `product/`."""
    monkeypatch.setenv("PATH", f"{Path(tracelock).parent}{os.pathsep}{os.environ['PATH']}")
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    subprocess.run([tracelock, "init", tmp_path / "product"], check=True)
    return tmp_path


def reword_a_requirement(repository):
    model = repository / "product/requirements/kettle.yaml"
    before, after = model.read_text().split("- id: REQ-1\n")
    model.write_text(before + "- id: REQ-1\n" + after.replace("title: ", "title: Now ", 1))


def run_action(repository, args=""):
    files = {name: repository / name for name in ["GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "GITHUB_PATH"]}
    environment = {**os.environ, **files, "GITHUB_ACTION_PATH": REPOSITORY, "RUNNER_TEMP": repository, "ARGS": args}
    for step in load("action.yml")["runs"]["steps"]:
        command = ["bash", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(
            command, cwd=repository / "product", env=environment, capture_output=True, text=True, check=False
        )
    return done


def test_action_passes_and_writes_a_summary(repository):
    done = run_action(repository, "--title 'Kettle $(false) *'")
    assert (done.returncode, done.stdout) == (0, "")
    outputs = dict(line.split("=", 1) for line in (repository / "GITHUB_OUTPUT").read_text().splitlines())
    assert json.loads(Path(outputs["report"]).read_text())["title"] == "Kettle $(false) *"
    assert json.loads(Path(outputs["sarif"]).read_text())["runs"][0]["results"] == []
    assert "requirements verified" in (repository / "GITHUB_STEP_SUMMARY").read_text()


def test_action_fails_on_the_line_of_the_repository(repository):
    reword_a_requirement(repository)
    done = run_action(repository)
    assert done.returncode == 1
    assert done.stdout.startswith("::error file=product/requirements/kettle.yaml,line=")


def test_gitlab_job_fails_with_a_code_quality_report(repository):
    reword_a_requirement(repository)
    job = load("integrations/ci/gitlab.yml")[".tracelock-gate"]
    assert (
        subprocess.run(["sh", "-ec", "\n".join(job["script"])], cwd=repository / "product", check=False).returncode == 1
    )
    [remark] = json.loads((repository / "product" / job["artifacts"]["reports"]["codequality"]).read_text())
    assert (remark["check_name"], remark["location"]["path"]) == ("suspect", "product/requirements/kettle.yaml")
    assert all((repository / "product" / path).exists() for path in job["artifacts"]["paths"])


def test_pre_commit_hooks_refuse_an_undefined_id(repository):
    def statuses():
        entries = [shlex.split(hook["entry"]) for hook in load(".pre-commit-hooks.yaml")]
        return [subprocess.run(entry, cwd=repository / "product", check=False).returncode for entry in entries]

    assert statuses() == [0, 0]
    (repository / "product/boil.c").write_text("// @rr(REQ-99)\nvoid boil(void) {}\n")
    assert statuses() == [0, 1]


def test_bash_completes_a_command(tracelock):
    script = 'source <("$0" completions bash); COMP_WORDS=(tracelock ga); COMP_CWORD=1; _tracelock tracelock ga; '
    done = subprocess.run(
        ["bash", "-c", script + 'echo "${COMPREPLY[@]}"', tracelock], capture_output=True, text=True, check=False
    )
    assert done.stdout == "gate\n"
