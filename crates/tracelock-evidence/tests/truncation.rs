//! No report that held a failure reads as whole and passing once it is cut short, wherever the cut is.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use tracelock_core::evidence::Status;
use tracelock_evidence::{Outcome, Reading};
use tracelock_input::files::{Found, Origin};

/// Whether each test of each suite passes.
type Run = Vec<Vec<bool>>;

/// Whether the file is taken in without a failure or an error. `None` if it is not taken for results at all.
fn reads_as_passing(path: &Path, bytes: &[u8], origin: Origin) -> Option<bool> {
    std::fs::write(path, bytes).unwrap();
    let file = Found {
        path: path.into(),
        shown: path.file_name().unwrap().to_string_lossy().into(),
        origin,
        depth: 0,
        is_link: false,
    };
    let Outcome::Read(report) = tracelock_evidence::read(&file, Reading::default()) else { return None };
    let mut results = report.batches.iter().flat_map(|batch| batch.cases.iter().chain(&batch.scoped));
    Some(results.all(|case| case.status() <= Status::Skipped))
}

/// Tries every cut but those that `leave_a_whole_file`, which no reader could tell from a shorter run.
fn check_cuts(name: &str, whole: &[u8], leave_a_whole_file: fn(&[u8]) -> bool) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join(name);
    for length in (0..=whole.len()).filter(|&length| length == whole.len() || !leave_a_whole_file(&whole[..length])) {
        let origin = [Origin::Named, Origin::Directory][length % 2];
        let outcome = reads_as_passing(&path, &whole[..length], origin);
        assert_eq!(outcome, Some(false), "{name}, cut to:\n{}", String::from_utf8_lossy(&whole[..length]));
    }
}

fn never(_: &[u8]) -> bool {
    false
}

/// Nothing follows the totals of a Rust binary that says whether another comes.
fn after_totals(kept: &[u8]) -> bool {
    let kept = String::from_utf8_lossy(kept);
    let last = kept.trim_end().lines().last().unwrap_or_default();
    (last.starts_with("test result: ok") && last.contains("filtered out"))
        || (last.contains("\"passed\":") && last.ends_with('}'))
}

fn tests(suite: &[bool]) -> impl Iterator<Item = (usize, bool)> {
    suite.iter().copied().enumerate()
}

fn each_suite(run: &Run, write: impl Fn(usize, &[bool]) -> String) -> String {
    run.iter().enumerate().map(|(number, suite)| write(number, suite)).collect()
}

fn junit(run: &Run) -> String {
    let case = |(n, passes): (usize, bool)| {
        format!(
            "<testcase name=\"t{n}\">{}</testcase>\n",
            if passes { "" } else { "<failure><![CDATA[no]]></failure>" }
        )
    };
    let suites = each_suite(run, |s, suite| {
        format!("<testsuite name=\"s{s}\">{}</testsuite>\n", tests(suite).map(case).collect::<String>())
    });
    format!("<?xml version=\"1.0\"?>\n<testsuites>\n{suites}</testsuites>\n")
}

fn robot(run: &Run) -> String {
    let test = |(n, passes): (usize, bool)| {
        format!("<test name=\"t{n}\"><status status=\"{}\"/></test>\n", if passes { "PASS" } else { "FAIL" })
    };
    let suites = each_suite(run, |s, suite| {
        format!("<suite name=\"s{s}\">{}</suite>\n", tests(suite).map(test).collect::<String>())
    });
    format!("<robot generator=\"Robot 7\">\n<suite name=\"All\">{suites}</suite>\n</robot>\n")
}

fn libtest(run: &Run) -> String {
    each_suite(run, |s, suite| {
        let lines: String = tests(suite)
            .map(|(n, passes)| format!("test t{n} ... {}\n", if passes { "ok" } else { "FAILED" }))
            .collect();
        let failed: Vec<_> = tests(suite).filter(|(_, passes)| !passes).map(|(n, _)| format!("    t{n}\n")).collect();
        let (list, word) = if failed.is_empty() {
            (String::new(), "ok")
        } else {
            (format!("\nfailures:\n\nfailures:\n{}", failed.concat()), "FAILED")
        };
        let totals = format!(
            "{} passed; {} failed; 0 ignored; 0 measured; 0 filtered out",
            suite.len() - failed.len(),
            failed.len()
        );
        format!(
            "     Running tests/s{s}.rs (target/debug/deps/s{s}-0123456789abcdef)\n\nrunning {} tests\n{lines}{list}\ntest result: {word}. {totals}; finished in 0.00s\n\n",
            suite.len()
        )
    })
}

fn cargo_json(run: &Run, prefix: &str) -> String {
    each_suite(run, |s, suite| {
        let word = |passes| if passes { "ok" } else { "failed" };
        let name = |n| format!("{}t{n}", prefix.replace('#', &s.to_string()));
        let mut records = vec![json!({"type": "suite", "event": "started", "test_count": suite.len()})];
        for (n, passes) in tests(suite) {
            records.extend(
                ["started", word(passes)].map(|event| json!({"type": "test", "event": event, "name": name(n)})),
            );
        }
        let failed = suite.iter().filter(|passes| !**passes).count();
        records.push(json!({"type": "suite", "event": word(failed == 0), "passed": suite.len() - failed, "failed": failed, "ignored": 0}));
        records.iter().map(|record| format!("{record}\n")).collect()
    })
}

fn cucumber(run: &Run) -> String {
    let scenario = |(n, passes): (usize, bool)| json!({"keyword": "Scenario", "name": format!("t{n}"), "line": n + 1, "steps": [{"result": {"status": if passes { "passed" } else { "failed" }}}]});
    let feature = |(s, suite): (usize, &Vec<bool>)| json!({"uri": format!("s{s}.feature"), "elements": tests(suite).map(scenario).collect::<Vec<_>>()});
    json!(run.iter().enumerate().map(feature).collect::<Vec<_>>()).to_string()
}

/// `key` is `verdict` for records and `result` for a session log.
fn json_records(run: &Run, key: &str) -> String {
    let record = |(n, passes): (usize, bool)| json!({"testCase": "TC-1", "scenario": format!("t{n}"), "steps": ["look"], key: if passes { "pass" } else { "fail" }});
    json!(tests(&run.concat()).map(record).collect::<Vec<_>>()).to_string()
}

fn yaml_records(run: &Run) -> String {
    let record = |(n, passes): (usize, bool)| {
        format!("  - name: t{n}\n    status: {}\n", if passes { "passed" } else { "failed" })
    };
    format!("evidence:\n{}", tests(&run.concat()).map(record).collect::<String>())
}

/// A YAML list has no end mark.
fn between_records(kept: &[u8]) -> bool {
    [&b"status: passed"[..], b"status: pass"].iter().any(|end| kept.trim_ascii_end().ends_with(end))
}

proptest! {
    #![proptest_config(Config { cases: 4, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_cut_never_hides_a_failure(mut run in prop::collection::vec(prop::collection::vec(prop::bool::weighted(0.9), 1..4), 1..4)) {
        run.last_mut().unwrap().push(false);
        check_cuts("junit.xml", junit(&run).as_bytes(), never);
        check_cuts("output.xml", robot(&run).as_bytes(), never);
        check_cuts("cucumber.json", cucumber(&run).as_bytes(), never);
        check_cuts("rig.json", json_records(&run, "verdict").as_bytes(), never);
        check_cuts("session.json", json_records(&run, "result").as_bytes(), never);
        check_cuts("bench.rr.yaml", yaml_records(&run).as_bytes(), between_records);
        check_cuts("unit.libtest.txt", libtest(&run).as_bytes(), after_totals);
        check_cuts("cargo.json", cargo_json(&run, "").as_bytes(), after_totals);
        check_cuts("nextest.json", cargo_json(&run, "app::s#$").as_bytes(), after_totals);
    }
}
