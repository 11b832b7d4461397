//! The migration corpus, with Python tests written to its description. It lies in `../shared`.

mod support;

use support::{Sandbox, shared};

const PLAN: &str = "tracelock migrate plan --model requirements --evidence evidence";
const SOURCES: [(&str, &str); 6] = [
    (
        "config",
        r#"import pytest

# All of this file is about configuration.
pytestmark = pytest.mark.requirements("REQ-1", "REQ-2")


def test_parses_minimal_file():
    pass


def test_rejects_missing_key():
    pass


@pytest.mark.parametrize("text", ["", "{", "]"])
def test_rejects_garbage(text):
    pass


class TestRoundTrip:
    def test_dump_then_load(self):
        pass
"#,
    ),
    (
        "link",
        r#"import pytest

pytestmark = [
    pytest.mark.requirements("REQ-3", "REQ-1", level="sil"),
    pytest.mark.filterwarnings("ignore::ResourceWarning"),
]


def test_reconnects_after_drop():
    pass


def test_backs_off_exponentially():
    pass
"#,
    ),
    (
        "legacy",
        r#"import unittest

from tracelock import rr


@rr.verifies("REQ-1", "REQ-3", level="simulation")
class LegacyTest(unittest.TestCase):
    def test_reads_old_format(self):
        pass

    @rr.verifies("REQ-2")
    def test_rejects_old_garbage(self):
        pass


if __name__ == "__main__":
    rr.unittest_main()
"#,
    ),
    (
        "obsolete",
        "import pytest\n\npytestmark = pytest.mark.requirements(\"REQ-4\", \"REQ-5\")\n\n\ndef test_helper_shape():\n    pass\n",
    ),
    (
        "modes",
        r#"import pytest

pytestmark = pytest.mark.rr("REQ-1", "REQ-3")


@pytest.mark.parametrize("mode", ["fast", "slow"])
def test_modes(mode):
    pass
"#,
    ),
    (
        "smoke",
        "import pytest\n\n\n@pytest.mark.rr(\"REQ-3\")\ndef test_boots():\n    pass\n\n\ndef test_prints_version():\n    pass\n",
    ),
];

fn project() -> Sandbox {
    let sandbox = Sandbox::copy_of(&shared("corpus/rr-migrate"));
    SOURCES.iter().for_each(|(name, text)| sandbox.write(format!("app/tests/test_{name}.py"), text));
    sandbox
}

#[test]
#[ignore = "needs ../shared"]
fn the_plan_is_the_expected_one_and_keeps_its_decisions() {
    let sandbox = project();
    assert_eq!(sandbox.run(&format!("{PLAN} --json -")).stdout, sandbox.read("expected/plan.json"));
    let summary = &sandbox.run(&format!("{PLAN} --json - --merge decided.rrplan")).json()["summary"];
    assert_eq!((&summary["decided"], &summary["open"]), (&16.into(), &0.into()));
}

#[test]
#[ignore = "needs ../shared"]
fn an_undecided_plan_rewrites_nothing() {
    let sandbox = project();
    let run = sandbox.run("tracelock migrate apply expected/plan.json --stage tags");
    assert!(run.exit == 1 && run.stdout.contains("0 rewritten, 5 refused"), "{run:#?}");
    SOURCES.iter().for_each(|(name, text)| assert_eq!(sandbox.read(&format!("app/tests/test_{name}.py")), *text));
}

#[test]
#[ignore = "needs ../shared and pytest"]
fn the_decided_plan_is_applied_once() {
    let sandbox = project();
    let apply = "tracelock migrate apply decided.rrplan --stage tags";
    let run = sandbox.run(apply);
    assert_eq!(run.exit, 0, "{run:#?}");
    let sources = SOURCES.map(|(name, _)| format!("== {name}\n{}", sandbox.read(&format!("app/tests/test_{name}.py"))));
    insta::assert_snapshot!(run.stdout + &sources.concat());
    let again = sandbox.run(apply);
    assert!(again.exit == 0 && again.stdout.contains("0 rewritten"), "{again:#?}");
}
