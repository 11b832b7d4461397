"""A copy of an example under examples/bazel, which tests edit and put back while its server stays warm."""

import fcntl
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[3]


def install(version):
    directory = Path(tempfile.gettempdir(), f"tracelock-bazel-{version}")
    # The installer has no stand-in for this rule. It is written last, and so marks a finished install.
    library = directory / "modules/rules_python/python/py_library.bzl"
    with open(f"{directory}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not library.exists():
            subprocess.run([REPOSITORY.parent / "shared/tools/bazel-offline.sh", directory, version], check=True)
            library.write_text("def py_library(name, srcs, imports):\n    native.filegroup(name = name, srcs = srcs)\n")
    return directory / "bin/bazel"


class Checkout:
    """As a context manager, it ends its server and removes its output base."""

    module = REPOSITORY / "integrations"

    def __init__(self, path, example, tracelock, version="8.7.0"):
        self.path, self.example, self.bazel = path, REPOSITORY / "examples/bazel" / example, install(version)
        self.environment = os.environ | {"TRACELOCK_BIN": tracelock}
        self.copy_into(".")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.run("clean", "--expunge")

    def copy_into(self, directory):
        skipped = shutil.ignore_patterns("bazel-*")
        shutil.copytree(self.example, self.path / directory, ignore=skipped, dirs_exist_ok=True)
        self.replace(Path(directory, "MODULE.bazel"), "../../../integrations", str(self.module))

    def restore(self):
        for entry in self.path.iterdir():
            if not entry.is_symlink() and not (self.example / entry.name).exists():
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        self.copy_into(".")

    def write(self, name, text):
        (self.path / name).write_text(text)

    def replace(self, name, old, new):
        text = (self.path / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new, 1))

    def run(self, command, *arguments):
        # The sandbox has a /tmp of its own, which would hide the module and the binary if they are there.
        flags = ["--test_output=all", "--sandbox_add_mount_pair=/tmp"]
        words = [self.bazel, command, *flags, *arguments]
        done = subprocess.run(words, cwd=self.path, env=self.environment, capture_output=True, text=True, check=False)
        return done.returncode, done.stdout + done.stderr

    def passes(self, *arguments):
        status, output = self.run(*arguments)
        assert status == 0, output
        return output

    def fails(self, *arguments):
        status, output = self.run(*arguments)
        assert status in (1, 3), output
        return output
