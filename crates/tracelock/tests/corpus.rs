//! Other people's files with their known outcomes. They lie in `../shared`, so these tests run only on request.

mod support;

use std::process::Command;

use serde_json::Value;
use support::{OUTCOMES, Run, Sandbox, assert_holds, shared, tally};

const THERMOSTAT: &str = "--model requirements --evidence testlogs evidence/panel_inspection.rr.yaml";

fn json_of(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

fn thermostat() -> Sandbox {
    Sandbox::copy_of(&shared("corpus/rr-thermostat"))
}

fn gate(sandbox: &Sandbox) -> Run {
    sandbox.run(&format!("tracelock gate {THERMOSTAT}"))
}

fn assert_fails_naming(run: &Run, names: &[&str]) {
    assert!(run.exit == 1 && names.iter().all(|name| run.stdout.contains(name)), "expected {names:?} in {run:#?}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_thermostat_gives_its_golden_report() {
    let sandbox = thermostat();
    let report = sandbox.run(&format!("tracelock report {THERMOSTAT} --json -"));
    assert_eq!(report.exit, 0);
    assert_holds(&report.json(), &json_of(&sandbox, "report.golden.json"), "report");
    assert_eq!(gate(&sandbox).exit, 0);
    assert_eq!(sandbox.run("tracelock check-report report.golden.json").exit, 0);
}

#[test]
#[ignore = "needs ../shared"]
fn the_thermostats_gate_names_each_harm() {
    const FILE: &str = "testlogs/interlock_test/test.xml";
    let whole = thermostat().read(FILE);
    let start = whole.find("<testcase").unwrap();
    let end = whole.find("</testcase>").unwrap();
    let first_case = ["REQ-5", "//:interlock_test#Interlock::NanReadingTrips"];
    for (harmed, names) in [
        (
            [&whole[..start], &whole[end + "</testcase>".len()..]].concat(),
            ["missing-case", first_case[0], first_case[1]],
        ),
        ([&whole[..end], "<skipped/>", &whole[end..]].concat(), ["skipped", first_case[0], first_case[1]]),
        ([&whole[..end], "<failure/>", &whole[end..]].concat(), ["failed", first_case[0], first_case[1]]),
        (whole[..end].to_owned(), ["cut off", first_case[0], FILE]),
    ] {
        let sandbox = thermostat();
        sandbox.write(FILE, harmed);
        assert_fails_naming(&gate(&sandbox), &names);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_thermostats_lock_keeps_its_cases_and_then_notices_rewording() {
    const LOCK: &str = "requirements/verification.rrlock";
    let sandbox = thermostat();
    let original = sandbox.read(LOCK);
    assert_eq!(sandbox.run(&format!("tracelock sets lock --write {THERMOSTAT}")).exit, 0);
    assert!(sandbox.read(LOCK).contains(&original[original.find("cases:").unwrap()..]));
    assert_eq!(gate(&sandbox).exit, 0);

    sandbox.replace("requirements/requirements.yaml", "35 °C", "40 °C");
    assert_fails_naming(&gate(&sandbox), &["suspect", "REQ-5"]);
    assert_eq!(sandbox.run("tracelock sets lock --write --reviewed REQ-5").exit, 0);
    assert_eq!(gate(&sandbox).exit, 0);
}

#[test]
#[ignore = "needs ../shared"]
fn generated_projects_get_their_known_verdicts() {
    for arguments in [
        "yaml 3000 --seed 11",
        "yaml 700 --seed 12 --per-file 700",
        "yaml 300 --seed 13 --per-file 1",
        "markdown 1500 --seed 14",
        "trlc 3000 --seed 15",
    ] {
        let sandbox = Sandbox::new();
        let mut generate = Command::new("python3");
        generate.arg(shared("tools/workload.py")).args(arguments.split(' ')).arg(sandbox.path(""));
        assert!(generate.status().unwrap().success());
        let report = sandbox.run("tracelock report --model model --evidence testlogs --json -").json();
        let requirements = report["requirements"].as_array().unwrap().iter();
        let verdicts: Value = requirements.map(|row| (row["id"].as_str().unwrap(), row["status"].clone())).collect();
        assert_eq!(verdicts, json_of(&sandbox, "truth.json"));
    }
}

/// Their namesakes stand in one suite element, where nothing tells them from repeats.
const MERGED: [&str; 2] = ["junit/cucumber-js.xml", "junit/testng-pulsar.xml"];
/// They have namesakes both within suites and across them.
const PARTLY_MERGED: [&str; 2] = ["junit/jest-large.xml", "junit/mocha-latex-utensils.xml"];

#[test]
#[ignore = "needs ../shared"]
fn every_result_file_has_its_expected_outcome() {
    let sandbox = Sandbox::copy_of(&shared("corpus/results"));
    let mut wrong = Vec::new();
    for (file, expected) in json_of(&sandbox, "expected.json").as_object().unwrap() {
        let forced = sandbox
            .run(&format!("tracelock cases --json --format {} --evidence {file}", file.split('/').next().unwrap()));
        let (counts, errors) = tally(&forced.json());
        let stated = |source: &Value| OUTCOMES.map(|outcome| source[outcome].as_u64().unwrap_or_default());
        let (merged, distinct) = (stated(expected), stated(expected.get("distinct").unwrap_or(expected)));
        let counts_fit = match file.as_str() {
            file if MERGED.contains(&file) => counts == merged,
            file if PARTLY_MERGED.contains(&file) => (0..5).all(|at| (merged[at]..=distinct[at]).contains(&counts[at])),
            _ => counts == distinct,
        };
        let is_flawed = expected.get("reject").or(expected.get("incomplete")).is_some();
        let recognised = sandbox.run(&format!("tracelock cases --json --evidence {file}"));
        if !counts_fit || (errors > 0) != is_flawed || tally(&recognised.json()) != (counts, errors) {
            wrong.push(format!(
                "{file}: {counts:?} and {errors} errors, not {distinct:?}\n{}{}",
                forced.stderr, recognised.stderr
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs ../shared"]
fn no_target_that_bazel_failed_reads_as_passed() {
    let sandbox = Sandbox::copy_of(&shared("corpus/bazel-testlogs-real"));
    let listing = sandbox.run("tracelock cases --json").json();
    let origin = sandbox.read("ORIGIN.md").replace("**", "");
    let rows = origin.lines().filter(|line| line.starts_with("| //") || line.starts_with("| @"));
    let verdicts: Vec<Vec<&str>> = rows.map(|row| row.split('|').map(str::trim).skip(1).take(2).collect()).collect();
    assert_eq!(verdicts.len(), 23);
    for row in verdicts {
        // The directory cannot tell which slashes are part of the name.
        let (target, verdict) = (row[0].replace("nested:dir/", "nested/dir:"), row[1]);
        let own: Value = listing.as_array().unwrap().iter().filter(|case| case["target"] == *target).cloned().collect();
        let ([passed, failed, error, _, flaky], taints) = tally(&own);
        let read = if failed + error > 0 || taints > 0 {
            "FAILED"
        } else if flaky > 0 {
            "FLAKY"
        } else if passed > 0 {
            "PASSED"
        } else {
            "nothing"
        };
        let expected = match (target.rsplit(':').next().unwrap(), verdict) {
            // Only the build events show that these files are left over.
            ("stale_test", _) => "PASSED",
            ("resharded_test", _) => "FAILED",
            // Bazel goes by the exit status, but their reports do not show a pass.
            ("red_exit_zero_test" | "truncated_xml_test" | "empty_xml_test", _) | (_, "TIMEOUT") => "FAILED",
            _ => verdict,
        };
        assert_eq!(read, expected, "{target}");
    }
}
