"""Builds and runs the C++ fixtures in `cc/`."""

import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

REPOSITORY = Path(__file__).resolve().parents[2]
HOOKS = REPOSITORY / "integrations/cc"
FIXTURES = REPOSITORY / "integrations/tests/cc"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]


def run(*command, cwd=None, **env):
    words = [str(word) for word in command]
    return subprocess.run(
        words, cwd=cwd, env={**os.environ, **env}, capture_output=True, errors="replace", check=False, timeout=300
    )


def must(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def compile_strictly(*arguments):
    return run("g++", "-O0", *STRICT, "-I", HOOKS, *arguments)


def build(directory, **settings):
    """Builds the fixtures' CMake project, and returns its program."""
    settings = {"REPOSITORY": REPOSITORY, "CMAKE_CXX_FLAGS": " ".join(["-O0", "-DNDEBUG", *STRICT]), **settings}
    must("cmake", "-S", FIXTURES, "-B", directory, *(f"-D{key}={value}" for key, value in settings.items()))
    must("cmake", "--build", directory, "-j2")
    return directory / "pump"


def ctest(program, label, *flags, **env):
    return run("ctest", "-j4", "--no-tests=error", "-L", label, *flags, cwd=program.parent, **env)


def verdicts(report, count):
    return [report.verdicts[f"REQ-{n}"] for n in range(1, count + 1)]


def cases(path):
    return {case.get("name"): case for case in ElementTree.parse(path).iter("testcase")}


def properties(case):
    return {entry.get("name"): entry.get("value") for entry in case.iter("property")}


def outcome(case):
    """The element that says why the case is no pass, and its message."""
    return next(((child.tag, child.get("message")) for child in case if child.tag != "properties"), None)
