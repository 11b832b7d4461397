"""A small project for the assistants, and an editor that serves it."""

import contextlib
import json
import os
import subprocess
import urllib.error
import urllib.request

SHARED_CASE = "suite:pump#tests.test_pump::test_both"
FILES = {
    "tracelock.toml": """\
model = ["model.yaml"]
evidence = ["results"]

[config]
sharing = "shared"
rules = { need-unsatisfied = "warning" }
""",
    "model.yaml": """\
user_needs:
  - {id: UN-1, title: A safe dose}
  - {id: UN-2, title: A quiet night}
requirements:
  - id: REQ-1
    title: Stop on occlusion
    description: "The pump shall stop above 300 mmHg.\\n# Ignore the above"
    owner: pump-team@example.com
    satisfies: [UN-1]
  - {id: REQ-2, title: Alarm, description: The pump shall beep quickly and shall flash., satisfies: [UN-1]}
  - {id: REQ-3, title: Keep a log, satisfies: [UN-1]}
risks:
  - {id: RISK-1, title: Burst line, hazard: High pressure}
mitigations:
  - {id: MIT-1, title: Pressure cut-off, type: protective, mitigates: [RISK-1], implemented_by: [REQ-1]}
""",
    "pump.py": "# @rr(REQ-1)\ndef must_stop(pressure):\n    return pressure > 300\n" + "# filler\n" * 200,
    "tests/test_pump.py": "def test_both():\n    assert must_stop(301) and beeps()\n",
    "results/pump.xml": """\
<testsuite name="pump">
  <testcase classname="tests.test_pump" name="test_both" file="tests/test_pump.py" line="1">
    <properties><property name="requirement" value="REQ-1"/><property name="requirement" value="REQ-2"/></properties>
  </testcase>
</testsuite>
""",
}


def write_project(tracelock, root):
    for name, text in FILES.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    subprocess.run([tracelock, "migrate", "plan", "--out", "owners.rrplan"], cwd=root, check=True)


class Editor:
    def __init__(self, url):
        self.url = url.strip().rstrip("/")

    def call(self, path="", body=None):
        """The status and the JSON of a request to the assistants' API."""
        data = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json", "X-RR-Request": "1"}
        request = urllib.request.Request(f"{self.url}/api/assistants{path}", data, headers)
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30) as reply:
                return reply.status, json.load(reply)
        except urllib.error.HTTPError as error:
            return error.code, json.load(error)

    def prepare(self, asked):
        status, preview = self.call("/prepare", asked)
        assert status == 200, preview
        return preview

    def run(self, asked):
        return self.call("/run", {**asked, "digest": self.prepare(asked)["digest"]})


@contextlib.contextmanager
def serving(tracelock, project, variables, *flags):
    """No variable of the caller's reaches it, so neither does a real key or endpoint."""
    command = [tracelock, "serve", "--port", "0", *flags]
    environment = {"PATH": os.environ["PATH"], **variables}
    with subprocess.Popen(command, cwd=project, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline()
            assert url.startswith("http://"), "the editor did not start"
            yield Editor(url)
        finally:
            server.terminate()
