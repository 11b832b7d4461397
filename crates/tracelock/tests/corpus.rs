//! Other people's files with their known outcomes. They lie in `../shared`, so these tests run only on request.

mod support;

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use support::{Run, Sandbox};

const THERMOSTAT: &str = "--model requirements --evidence testlogs evidence/panel_inspection.rr.yaml";

fn shared(path: &str) -> PathBuf {
    support::repository().join("../shared").join(path)
}

fn json_of(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

/// Asserts that `actual` has every value of `expected`, in the same place.
fn assert_holds(actual: &Value, expected: &Value, at: &str) {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            let compared =
                expected.iter().filter(|(key, _)| !matches!(key.as_str(), "schema" | "implemented_in" | "verified_in"));
            let places: Vec<_> = compared
                .map(|(key, value)| {
                    assert_holds(
                        actual.get(key).unwrap_or_else(|| panic!("{at}.{key} is missing")),
                        value,
                        &format!("{at}.{key}"),
                    );
                    actual.keys().position(|known| known == key)
                })
                .collect();
            assert!(places.is_sorted(), "the keys of {at} are in another order");
        }
        (Value::Array(actual), Value::Array(expected)) if actual.len() == expected.len() => {
            actual
                .iter()
                .zip(expected)
                .for_each(|(actual, expected)| assert_holds(actual, expected, &format!("{at}[]")));
        }
        _ => assert_eq!(actual, expected, "at {at}"),
    }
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
    for arguments in ["3000 --seed 11", "700 --seed 12 --per-file 700", "300 --seed 13 --per-file 1"] {
        let sandbox = Sandbox::new();
        let mut generate = Command::new("python3");
        generate.arg(shared("tools/workload.py")).arg("yaml").args(arguments.split(' ')).arg(sandbox.path(""));
        assert!(generate.status().unwrap().success());
        let report = sandbox.run("tracelock report --model model --evidence testlogs --json -").json();
        let requirements = report["requirements"].as_array().unwrap().iter();
        let verdicts: Value = requirements.map(|row| (row["id"].as_str().unwrap(), row["status"].clone())).collect();
        assert_eq!(verdicts, json_of(&sandbox, "truth.json"));
    }
}
