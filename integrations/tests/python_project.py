"""A scratch project in which the Python hooks run as a user would run them."""

import os
import subprocess
import sys
import textwrap
import xml.etree.ElementTree as ET
from pathlib import Path

HOOKS = Path(__file__).resolve().parents[1] / "python"
#: Set this to try the hooks on another Python, or another pytest.
PYTHON = os.environ.get("HOOKS_PYTHON", sys.executable)


class Project:
    def __init__(self, root, **files):
        self.root = root
        self.report = root / "out" / "report.xml"
        for stem, text in files.items():
            self.write(f"{stem}.py", text)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")

    def start(self, *arguments, **variables):
        environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST_")}
        environment.update(PYTHONPATH=str(HOOKS), **{key: str(value) for key, value in variables.items()})
        return subprocess.Popen(
            [PYTHON, *map(str, arguments)],
            cwd=self.root,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def run(self, *arguments, **variables):
        with self.start(*arguments, **variables) as child:
            output, _ = child.communicate()
        return subprocess.CompletedProcess(arguments, child.returncode, output)

    def cases(self, report=None):
        """Each case of the report, by name."""
        return {case.get("name"): Case(case) for case in ET.parse(report or self.report).iter("testcase")}


class Case:
    def __init__(self, element):
        outcome = next((child for child in element if child.tag in ("failure", "error", "skipped")), None)
        self.classname = element.get("classname")
        self.outcome = "passed" if outcome is None else outcome.tag
        self.message = "" if outcome is None else outcome.get("message")
        self.properties = [(pair.get("name"), pair.get("value")) for pair in element.iter("property")]
        self.ids = [value for name, value in self.properties if name == "requirement"]


def verdicts(report, count):
    """The verdicts of REQ-1 to REQ-`count`."""
    return [report.verdicts[f"REQ-{n}"] for n in range(1, count + 1)]
