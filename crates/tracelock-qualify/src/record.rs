//! The record of a run: which binary, on what, against which requirements, and with what result.

use std::env::consts::{ARCH, OS};
use std::fmt::Write;

use tracelock_core::model::{Field, Kind, Model};
use tracelock_report::markdown::escape;

use crate::suite::Outcome;

pub const FILE: &str = "qualification.md";
/// Stands in the file while the tests run, so that an earlier record is not taken for that of a run that broke off.
pub const UNFINISHED: &str = "The tests have not finished. There is no result.\n";

const PURPOSE: &str = "This is input to a tool qualification, such as validation of the software tool under \
ISO 26262-8 clause 11, or the validation of development tools for IEC 62304. It is no certificate. You still have to \
describe your use of the tool, judge what a malfunction would do to your product and how likely you are to notice it, \
and decide whether these requirements cover that use.";

const METHOD: &str = "Each requirement names the scenarios that verify it. A scenario writes input files, runs this \
binary on them, and compares its exit statuses and output with a transcript that was reviewed when the scenario was \
written. The result above goes by those comparisons, and not only by the tool's own verdicts.

Beside this file are `requirements/`, `scenarios/` with the expected transcripts, `results.xml`, and the trace from \
requirements to results in `report.html` and `report.json`.

Not tested here: the test hooks, the Bazel rules, the editor, the scripts of the HTML report, import and export, and \
the commands that start other programs or use the network.";

/// `binary` is the file that was tested.
pub fn write(model: &Model, outcomes: &[Outcome], has_passed: bool, binary: &[u8]) -> String {
    let failure = |name: &str| {
        outcomes.iter().find(|it| it.name == name).map_or(Some("it was not run"), |it| it.failure.as_deref())
    };
    let passed = outcomes.iter().filter(|it| it.failure.is_none()).count();
    let facts = [
        (
            "Result",
            format!("**{}**: {passed} of {} scenarios", if has_passed { "passed" } else { "FAILED" }, outcomes.len()),
        ),
        ("Tool", format!("tracelock {}", env!("CARGO_PKG_VERSION"))),
        ("SHA-256 of the binary", format!("`{}`", tracelock_sources::sha256(&[binary]))),
        ("System", format!("{OS} on {ARCH}")),
        ("Run at", jiff::Timestamp::now().strftime("%Y-%m-%d %H:%M UTC").to_string()),
    ];
    let mut text = format!("# Test record of tracelock\n\n{PURPOSE}\n\n");
    text.extend(facts.map(|(label, fact)| format!("- {label}: {fact}\n")));
    _ = write!(text, "\n## Method\n\n{METHOD}\n\n## Requirements\n");
    for (id, need) in model.of_kind(Kind::Need) {
        _ = write!(text, "\n### {}: {}\n\n", need.id, escape(need.title()));
        _ = write!(text, "A malfunction would mean: {}\n\n", escape(need.text(Field::Rationale).unwrap_or_default()));
        text += "| Id | Requirement | Scenarios | Result |\n| --- | --- | --- | --- |\n";
        for &id in model.children(id) {
            let names: Vec<_> = model.claims_of(id).map(|claim| claim.matcher.written()).collect();
            let holds = !names.is_empty() && names.iter().all(|name| failure(name).is_none());
            let (statement, result) = (escape(model[id].statement()), if holds { "passed" } else { "**FAILED**" });
            _ = writeln!(text, "| {} | {statement} | {} | {result} |", model[id].id, names.join(", "));
        }
    }
    text += if passed == outcomes.len() { "\n## Anomalies\n\nNone.\n" } else { "\n## Anomalies\n" };
    for (name, why) in outcomes.iter().filter_map(|it| Some((&it.name, it.failure.as_ref()?))) {
        _ = write!(text, "\n### {name}\n\n");
        text.extend(why.lines().map(|line| format!("    {line}\n")));
    }
    text
}
