"""A small project with one file of each kind that tracelock reads, and the command that reads each."""

import json
import os
import shlex
import shutil
import subprocess

YAML = """\
user_needs:
  - {id: UN-1, title: Fresh air}
requirements:
  - id: REQ-1
    title: Open the vent
    description: |
      It opens
      in time.
    satisfies: [UN-1]
    verified_by:
      - {target: "suite:unit", cases: ["t::vent"]}
  - {id: REQ-2, title: Close it, satisfies: [UN-1]}
"""
ELEMENT = """\
---
type: Requirement
id: REQ-MD-001
name: Open the vent
status: approved
---

The window shall open
in time.
"""
TEST_CASE = """\
---
type: TestCase
id: TC-MD-001
name: Opens
status: active
testLevel: L4
verifies: [REQ-MD-001]
---

```gherkin
Feature: Air
  Scenario: The vent opens
    Given a closed one
    Then it opens
```
"""
RSL = """\
package ScoreReq
type CompReq "A vent" {
  description String
  version Integer
}
"""
TRLC = """\
package Air
import ScoreReq
ScoreReq.CompReq Opens {
  description = '''The vent shall open
                   in time.'''
  version = 1
}
"""
DEFINITIONS = """\
version: 1
source: null
items:
  - id: DEF-1
    statement: The vent shall open.
    origin: original
    reason: Ours.
"""
MARKDOWN_DEFINITIONS = """\
---
version: 1
source: null
---

# DEF-2

![original](https://img.shields.io/badge/origin-original-blue)

The vent shall
close.

**reason**

Ours.
"""
RST = """\
Opening
=======

Test Goal
---------
Show that the vent
opens.

Test Focus
----------
- time

Test Steps
----------

Open
~~~~
:Action: Press.
:Expected: It opens.
"""
JUNIT = """\
<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="unit">
<testcase classname="t" name="vent"/>
<testcase classname="t" name="shuts"><failure message="stuck">at
noon</failure></testcase>
</testsuite>
"""
TRACED = """\
<testsuite name="Air">
<testcase classname="Air" name="Opens"><properties>
<property name="lobster-tracing" value="Air.Opens"/><property name="given" value="a vent"/>
<property name="when" value="pressed"/><property name="then" value="it opens"/>
</properties></testcase>
</testsuite>
"""
SHARED = """\
<testsuite name="unit">
<testcase classname="t" name="vent"><properties><property name="requirement" value="REQ-2"/></properties></testcase>
</testsuite>
"""
ROBOT = """\
<robot generator="Robot 7.0">
<suite name="Air">
<test name="The vent opens"><status status="PASS"/></test>
<status status="PASS"/>
</suite>
</robot>
"""
LIBTEST = """\
running 1 test
test air::vent ... ok

test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
"""
REQIF = """\
<REQ-IF><CORE-CONTENT><REQ-IF-CONTENT><SPEC-OBJECTS>
<SPEC-OBJECT IDENTIFIER="REQ-1" LONG-NAME="Open the vent"/>
</SPEC-OBJECTS></REQ-IF-CONTENT></CORE-CONTENT></REQ-IF>
"""
RFC = """\
1.  Air

   The vent MUST open
   in time.
"""


def indented(value):
    return json.dumps(value, indent=1) + "\n"


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


TAG = {"name": "@TC-MD-001"}
STEP = {"keyword": "Given ", "name": "air", "result": {"status": "passed"}}
SCENARIO = {"keyword": "Scenario", "type": "scenario", "name": "The vent opens", "tags": [TAG], "steps": [STEP]}
RESULTS = {
    "junit.xml": JUNIT,
    "robot.xml": ROBOT,
    "cucumber.json": indented([{"keyword": "Feature", "name": "Air", "uri": "air.feature", "elements": [SCENARIO]}]),
    "cargo.json": lines(
        {"type": "suite", "event": "started", "test_count": 1},
        {"type": "test", "event": "started", "name": "air::vent"},
        {"type": "test", "event": "ok", "name": "air::vent"},
        {"type": "suite", "event": "ok", "passed": 1, "failed": 0, "ignored": 0, "measured": 0, "filtered_out": 0},
    ),
    "cargo.libtest": LIBTEST,
    "walk.manual.csv": "Test,Verdict,Tester,Date,Fingerprint\nvent,fail,,2026-01-10,\n",
    "walk.rr.yaml": "evidence:\n  - {name: vent, status: passed, requirement: REQ-1}\n",
    "rig.rr.json": indented([{"testCase": "REQ-1", "scenario": "The vent opens", "verdict": "pass"}]),
    "session.json": indented(
        [{"testCase": "REQ-1", "scenario": "The vent opens", "result": "pass", "steps": [{"cmd": "open"}]}]
    ),
}
EVENTS = lines(
    {"id": {"targetConfigured": {"label": "//air:unit"}}, "configured": {"testSize": "SMALL"}},
    {"id": {"testSummary": {"label": "//vent:unit"}}, "testSummary": {"overallStatus": "FAILED"}},
    {"id": {"buildFinished": {}}, "lastMessage": True},
)
# By format: the file, its text, the scope, and a selector for the quote.
DOCUMENTS = {
    "html": ("manual.html", "<main>\n<p>The vent MUST open\nin time.</p>\n</main>\n", "p"),
    "xml": ("manual.xml", "<doc>\n<t>The vent MUST open\nin time.</t>\n</doc>\n", "t"),
    "markdown": ("manual.md", "# Air\n\nThe vent MUST open\nin time.\n", "p"),
    "json": ("manual.json", indented({"rules": ["The vent MUST open in time."]}), "$.rules[*]"),
    "text": ("manual.txt", "\nThe vent MUST open in time.\n", "lines:2"),
    "rfc": ("rfc.txt", RFC, "section-1"),
}


def quoting(format_, uri, selector):
    quote = {"selector": selector, "quote": "The vent MUST open in time."}
    return indented(
        {
            "sources": [{"id": "manual", "uri": uri, "format": format_, "selector": selector}],
            "requirements": [{"id": "REQ-1", "title": "Open", "quotes": [quote]}],
        }
    )


OPENS = {"id": "REQ-1", "title": "Open", "satisfies": ["UN-1"]}
FILES = {
    "model.yaml": YAML,
    "model.json": indented({"user_needs": [{"id": "UN-1", "title": "A vent"}], "requirements": [OPENS]}),
    "elements/REQ-MD-001.md": ELEMENT,
    "elements/TC-MD-001.md": TEST_CASE,
    "trlc/kinds.rsl": RSL,
    "trlc/air.trlc": TRLC,
    "traced.xml": TRACED,
    "shared.xml": SHARED,
    "defined/requirements.yaml": "version: 1\n# The vent\ndefinitions: [items.*]\nmarkdown: {experimental: true}\n",
    "defined/items.yaml": DEFINITIONS,
    "defined/items.md": MARKDOWN_DEFINITIONS,
    "settings/tracelock.toml": '# The vent\nmodel = ["../model.yaml"]\nevidence = ["../results/junit.xml"]\n',
    "stored/requirements/model.yaml": YAML,
    "gaps.txt": "REQ-2\tunverified\t-\n# The vent\n-\tfailed\tsuite:unit#t::shuts\n",
    "targets.txt": "suite:unit\n# The vent\n",
    "opening.rst": RST,
    "list.csv": "ID,Title\nREQ-1,Open the vent\n",
    "list.reqif": REQIF,
    "events.json": EVENTS,
    "code/air.c": "/* @rr(REQ-1): opens the vent */\nvoid open(void) {}\n// @rr(REQ-2)\nvoid shut(void) {}\n",
    "code/air.py": "# @rr(REQ-1): opens the vent\ndef opens():\n    pass\n",
    **{f"results/{name}": text for name, text in RESULTS.items()},
    **{name: text for name, text, _ in DOCUMENTS.values()},
    **{f"quotes-{format_}.json": quoting(format_, name, scope) for format_, (name, _, scope) in DOCUMENTS.items()},
}

JUDGED = "-m model.yaml --evidence results/junit.xml"
TRACING = "-m trlc --evidence traced.xml --lock coverage.lock.yaml"
# These add the files that tracelock writes itself.
PREPARATION = [
    f"sets lock --write {JUDGED} --sets-lock sets.rrlock",
    f"coverage-lock update {TRACING}",
    "migrate plan -m model.yaml --evidence shared.xml --out owners.rrplan",
    f"report {JUDGED} --json report.json",
    f"report {JUDGED} --json earlier.json",
    "coverage -m quotes-html.json --write-snapshot units.json",
    "-C stored ingest-results ../results/junit.xml",
]
# By kind: a glob for the file, and a command whose output depends on it.
READERS = {
    "yaml": ("model.yaml", f"report {JUDGED} --sets-lock sets.rrlock --json -"),
    "json": ("model.json", "entities -m model.json"),
    "element": ("elements/REQ-MD-001.md", "report -m elements --evidence results/cucumber.json --json -"),
    "gherkin": ("elements/TC-MD-001.md", "report -m elements --evidence results/cucumber.json --json -"),
    "rsl": ("trlc/kinds.rsl", "entities -m trlc"),
    "trlc": ("trlc/air.trlc", "report -m trlc --evidence traced.xml --json -"),
    "configuration": ("defined/requirements.yaml", "-C defined entities"),
    "definitions": ("defined/items.yaml", "-C defined entities"),
    "markdown-definitions": ("defined/items.md", "-C defined entities"),
    "settings": ("settings/tracelock.toml", "-C settings gate"),
    "sets-lock": ("sets.rrlock", f"sets check {JUDGED} --sets-lock sets.rrlock"),
    "coverage-lock": ("coverage.lock.yaml", f"coverage-lock check {TRACING}"),
    "baseline": ("gaps.txt", f"gate {JUDGED} --baseline gaps.txt"),
    "worksheet": ("owners.rrplan", "migrate plan -m model.yaml --evidence shared.xml --merge owners.rrplan"),
    "lane": ("targets.txt", f"gate {JUDGED} --lane fast --lane-targets targets.txt"),
    "known-targets": ("targets.txt", "validate model.yaml --known-targets targets.txt"),
    "rst": ("opening.rst", "test-spec opening.rst --json"),
    "csv": ("list.csv", "import list.csv --out imported --dry-run"),
    "reqif": ("list.reqif", "import list.reqif --out imported --dry-run"),
    "events": ("events.json", "cases --evidence results/junit.xml --build-events events.json"),
    "store": ("stored/**/*.results", "-C stored cases"),
    "check-report": ("report.json", "check-report report.json"),
    "diff": ("report.json", "diff earlier.json report.json"),
    "units": ("units.json", "coverage -m quotes-html.json --snapshot units.json"),
    "c": ("code/air.c", "scan -m model.yaml --root code --list"),
    "python": ("code/air.py", "scan -m model.yaml --root code --list"),
    **{name: (f"results/{name}", f"cases --evidence results/{name}") for name in RESULTS},
    **{f"quoted-{it}": (name, f"coverage -m quotes-{it}.json --json") for it, (name, _, _) in DOCUMENTS.items()},
}


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())


class Project:
    def __init__(self, tracelock, root):
        self.tracelock, self.root = tracelock, root

    @classmethod
    def create(cls, tracelock, root, reword=str):
        write(root, {name: reword(text) for name, text in FILES.items()})
        project = cls(tracelock, root)
        for command in PREPARATION:
            done = project.run(command)
            assert done.returncode == 0, (command, done.stderr)
        return project

    def copy(self, root):
        return Project(self.tracelock, shutil.copytree(self.root, root))

    def file(self, kind):
        (path,) = self.root.glob(READERS[kind][0])
        return path

    def run(self, command, launcher=(), env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 20, **options}
        words = [*launcher, self.tracelock, *shlex.split(command)]
        env = {**os.environ, **(env or {})}
        return subprocess.run(words, cwd=self.root, env=env, encoding="utf-8", check=False, **options)

    def read(self, kind, **options):
        return self.run(READERS[kind][1], **options)
