"""Each way to install tracelock, tried in a clean directory outside the checkout."""

import json
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from conftest import REPOSITORY

SCRIPTS = "Scripts" if os.name == "nt" else "bin"
TAGGED_TEST = """
import pytest
from tracelock import rr

@pytest.mark.rr("REQ-1")
def test_marked(): ...

@rr.verifies("REQ-2")
def test_decorated(): ...
"""
builds_from_git = pytest.mark.skipif(
    "TRACELOCK_TEST_GIT_INSTALLS" not in os.environ,
    reason="builds the last commit from nothing; set TRACELOCK_TEST_GIT_INSTALLS",
)


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_gates_a_new_project(scripts, directory):
    directory.mkdir()
    run(scripts / "tracelock", "init", cwd=directory)
    assert "gate passed" in run(scripts / "tracelock", "gate", cwd=directory)


def assert_pip_gives_binary_and_plugin(package, directory):
    venv.create(directory / "venv", with_pip=True)
    scripts = directory / "venv" / SCRIPTS
    run(scripts / "python", "-m", "pip", "install", "--quiet", package, "pytest", cwd=directory)
    assert_gates_a_new_project(scripts, directory / "project")

    (directory / "test_tagged.py").write_text(TAGGED_TEST)
    run(scripts / "pytest", "--strict-markers", "--junitxml=out.xml", "test_tagged.py", cwd=directory)
    cases = run(scripts / "python", "-m", "tracelock", "cases", "--evidence", "out.xml", cwd=directory)
    assert [line.split("\t")[1:3] for line in cases.splitlines()] == [["passed", "REQ-2"], ["passed", "REQ-1"]]


def test_wheel(tmp_path):
    wheel = os.environ.get("TRACELOCK_WHEEL")
    if wheel is None:
        run(sys.executable, "-m", "maturin", "build", "--strip=false", "--out", tmp_path, cwd=REPOSITORY)
        [wheel] = tmp_path.glob("*.whl")
    assert_pip_gives_binary_and_plugin(Path(wheel).resolve(), tmp_path)


@builds_from_git
def test_pip_from_git(tmp_path):
    assert_pip_gives_binary_and_plugin(f"git+{REPOSITORY.as_uri()}", tmp_path)


@builds_from_git
def test_cargo_from_git(tmp_path):
    run("cargo", "install", "--root", tmp_path, "--git", REPOSITORY.as_uri(), "tracelock", cwd=tmp_path)
    assert_gates_a_new_project(tmp_path / "bin", tmp_path / "project")


def test_all_packages_have_one_version():
    def of_crate(path):
        return re.search(r'^version = "(.+)"', (REPOSITORY / path).read_text(), re.MULTILINE)[1]

    of_npm = json.loads((REPOSITORY / "integrations/js/package.json").read_text())["version"]
    assert of_crate("Cargo.toml") == of_crate("integrations/rust/Cargo.toml") == of_npm
