"""Each way in which a CheckPlan's run can end, through to a verdict."""

import textwrap

import pytest
from python_project import Project, verdicts

SCRIPT = """
import os, sys
from contextlib import suppress
from tracelock import rr
writer = rr.JUnitWriter("rig")
writer.start()
plan = rr.CheckPlan(
    writer,
    {{"boot": ["power", "link"], "dose": ["rate"]}},
    tags={{"boot.power": "REQ-1", "boot.link": "REQ-2", "dose.rate": "REQ-3"}},
    is_infrastructure=lambda error: isinstance(error, ConnectionError),
)
def boot(link=lambda: None):
    with plan.step("boot"):
        plan.passed("power")
        with plan.check("link"): link()
def dose():
    with plan.step("dose"), plan.check("rate"): pass
def throw(error): raise error
try:
    with plan.run():
{}
finally:
    writer.write()
"""

VERDICTS = {"passed": "VERIFIED", "failure": "FAILED", "error": "FAILED", "skipped": "INCOMPLETE"}
PASSED = ("passed", "")
NEVER = ("error", "planned check never executed (harness bug)")


def rig(cause):
    return ("skipped", f"not run: rig trouble: {cause}")


def misuse(cause):
    return ("error", f"not run: harness bug: HarnessError: {cause}")


#: The script, its exit status, the three checks, and the extra case.
ENDINGS = {
    "normal": ("boot(); dose()", 0, [PASSED] * 3, None),
    "normal, with a check left out": ("boot()", 0, [PASSED, PASSED, NEVER], None),
    "explicit results": (
        "boot(lambda: plan.skipped('link', 'no cable')); plan.failed('dose.rate', 'slow')",
        0,
        [PASSED, ("skipped", "no cable"), ("failure", "slow")],
        None,
    ),
    "device": (
        "boot(lambda: 1 / 0)",
        1,
        [
            PASSED,
            ("failure", "ZeroDivisionError: division by zero"),
            ("failure", "not reached: boot failed: ZeroDivisionError: division by zero"),
        ],
        None,
    ),
    "device, after a step that left a check out": (
        "with plan.step('boot'): plan.passed('power')\nwith plan.step('dose'): sys.exit(3)",
        3,
        [PASSED, NEVER, ("failure", "not reached: dose failed: SystemExit: 3")],
        None,
    ),
    "device, before any step": (
        "plan.setup_done(); throw(OSError())",
        1,
        [("failure", "not reached: run failed: OSError")] * 3,
        None,
    ),
    "device, after all checks": ("boot(); dose(); throw(OSError())", 1, [PASSED] * 3, "after_checks"),
    "device, after a failed check": (
        "boot(); plan.failed('dose.rate', 'slow'); throw(OSError())",
        1,
        [PASSED, PASSED, ("failure", "slow")],
        None,
    ),
    "rig, in set-up": ("throw(OSError('no port'))", 1, [rig("OSError: no port")] * 3, "rig"),
    "rig, by its kind": ("boot(lambda: throw(ConnectionError()))", 1, [PASSED, *[rig("ConnectionError")] * 2], "rig"),
    "rig, by Ctrl-C": ("boot(); throw(KeyboardInterrupt())", -2, [PASSED, PASSED, rig("KeyboardInterrupt")], "rig"),
    "rig, by an early exit": ("boot(); sys.exit(0)", 0, [PASSED, PASSED, rig("SystemExit: 0")], "rig"),
    "clean exit": ("boot(); dose(); sys.exit()", 0, [PASSED] * 3, None),
    "unknown step": ("plan.step('bot').__enter__()", 1, [misuse("'bot' is no planned step")] * 3, "harness"),
    "unknown check": (
        "boot(lambda: plan.passed('lnk'))",
        1,
        [PASSED, *[misuse("'lnk' is no planned check of the step 'boot'")] * 2],
        "harness",
    ),
    "nested step": (
        "boot(dose)",
        1,
        [PASSED, *[misuse("the step 'dose' is inside the step 'boot'; steps do not nest")] * 2],
        "harness",
    ),
    "check outside a step": (
        "plan.passed('power')",
        1,
        [misuse("'power' is no planned check outside a step; write 'step.check'")] * 3,
        "harness",
    ),
    "recorded twice": (
        "boot(); boot()",
        1,
        [PASSED, PASSED, misuse("the check 'boot.power' is recorded twice")],
        "harness",
    ),
    "swallowed misuse": (
        "boot(); dose()\nwith suppress(ValueError): plan.failed('dose.rate', 'slow')",
        0,
        [PASSED] * 3,
        "harness",
    ),
}


def run(root, body, **variables):
    project = Project(root, script=SCRIPT.format(textwrap.indent(body, " " * 8)))
    return project, project.run("script.py", XML_OUTPUT_FILE=project.report, **variables)


@pytest.mark.parametrize(("body", "status", "checks", "extra"), ENDINGS.values(), ids=list(ENDINGS))
def test_how_the_run_ends(tmp_path, judge, body, status, checks, extra):
    project, done = run(tmp_path, body)
    assert done.returncode == status, done.stdout
    cases = project.cases()
    planned = [cases.pop(name) for name in ("power", "link", "rate")]
    assert [(case.outcome, case.message) for case in planned] == checks
    assert [case.classname for case in planned] == ["rig.boot", "rig.boot", "rig.dose"]
    others = [(name, case.classname, case.outcome, case.ids) for name, case in cases.items()]
    assert others == ([(extra, "rig", "error", [])] if extra else [])
    report = judge(project.report)
    assert not report.tainted
    assert verdicts(report, 3) == [VERDICTS[outcome] for outcome, _ in checks]


def test_a_crash_proves_nothing(tmp_path, judge):
    project, _ = run(tmp_path, "boot(); os._exit(0)")
    report = judge(project.report)
    assert (list(report.tainted), verdicts(report, 3)) == (["suite:rig"], ["UNVERIFIED"] * 3)


def test_checks_carry_the_build(tmp_path, judge):
    project, _ = run(tmp_path, "boot(); dose()", TRACELOCK_BUILD="old")
    assert verdicts(judge(project.report, flags=["--current-build", "commit=new"]), 3) == ["UNDER-VERIFIED"] * 3


@pytest.mark.parametrize(
    ("plan", "says"),
    [
        ("{'a.b': ['c']}", "needs a name without '.'"),
        ("{'a': ['b', 'b']}", "'a.b' is planned twice"),
        ("{'a': 'bc'}", "must be a list"),
        ("{'a': ['b']}, tags={'a.c': 'REQ-1'}", "'a.c' has a tag, but is no planned check"),
        ("{'a': ['b']}, tags={'a.b': 'REQ-1,REQ-2'}", "[RR-E104]"),
    ],
)
def test_a_bad_plan_is_refused(tmp_path, plan, says):
    done = Project(tmp_path).run("-c", f"from tracelock import rr; rr.CheckPlan(rr.JUnitWriter('rig'), {plan})")
    assert (done.returncode, says in done.stdout) == (1, True)
