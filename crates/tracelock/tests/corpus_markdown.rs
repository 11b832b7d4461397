//! Markdown models, against what syscribe 0.37 prints for them. They lie in `../shared`, so these run only on request.

mod support;

use serde_json::{Value, json};
use support::{Sandbox, assert_holds, shared};

/// The codes that the expected findings were cut down to.
const CODES: &str = "E001 E002 E004 E005 E006 E007 E008 E009 E010 E011 E013 E014 E015 E101 E102 E103 E104 E105 E106 \
    E209 E600 E601 E602 E603 E604 E605 E606 W002 W003 W004 W009 W010 W015 W019 W028 W029 W305 W610 W611 W612 W613 W614 \
    W615 W616 W702 W809 I010";

#[test]
#[ignore = "needs ../shared"]
fn every_command_gives_what_syscribe_does_but_for_its_faults() {
    for (name, folders) in [
        ("model_auto", &["expected"][..]),
        ("model_sil", &["expected"]),
        ("hand_variants", &["expected", "expected-after-junit"]),
    ] {
        let sandbox = Sandbox::copy_of(&shared(&format!("corpus/syscribe/{name}")));
        for folder in folders {
            for line in sandbox.read(&format!("{folder}/commands.tsv")).lines().skip(1) {
                let [file, exit, command] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
                let run = sandbox.run(&command.replacen("syscribe", "tracelock", 1));
                let (expected, at) = (sandbox.read(&format!("{folder}/{file}")), format!("{name}/{folder}/{file}"));
                let exit = match (file, *folder) {
                    // Its one error is for a plan member that the configuration merely leaves out.
                    ("validate-base.json", _) => 0,
                    // A check on results that are not there must not hold.
                    ("validate-deny-W010.json", "expected") => 1,
                    _ => exit.parse::<i32>().unwrap().min(1),
                };
                assert_eq!(run.exit, exit, "{at}: {run:#?}");
                if file.starts_with("validate") {
                    compare_findings(&run.json(), &serde_json::from_str(&expected).unwrap(), name, &at);
                } else if file.ends_with(".json") {
                    let mut expected = serde_json::from_str(&expected).unwrap();
                    if name == "hand_variants" {
                        correct(&mut expected, file, *folder != "expected");
                    }
                    expected.as_object_mut().map(|object| object.shift_remove("note"));
                    assert_holds(&run.json(), &expected, &at);
                } else if file != "ingest.txt" {
                    compare_text(&run.stdout, &expected, &at);
                }
            }
        }
    }
}

fn compare_findings(actual: &Value, expected: &Value, model: &str, at: &str) {
    let list = |findings: &Value, code: &str| {
        let rows = findings.as_array().unwrap().iter().map(|it| [&it[code], &it["file"], &it["severity"]]);
        let rows = rows.filter_map(|row| Some(row.iter().map(|it| it.as_str()).collect::<Option<Vec<_>>>()?.join(" ")));
        rows.filter(|row| CODES.contains(&row[..4])).collect::<Vec<_>>()
    };
    let (mut actual, mut expected) = (list(actual, "alias"), list(expected, "code"));
    if model == "hand_variants" {
        expected.retain(|row| !row.starts_with("E601"));
        // The only test of REQ-PMP-006 is retired.
        expected.extend(["BASE", "RADIO"].map(|name| format!("W015 model/Configs/CONF-{name}-001.md warning")));
    }
    actual.sort();
    expected.sort();
    assert_eq!(actual, expected, "{at}");
}

/// The text is laid out differently, but names the same elements, with the same marks.
fn compare_text(actual: &str, expected: &str, at: &str) {
    let words: Vec<_> = expected.split([' ', '\n', '*']).collect();
    for (position, id) in
        words.iter().enumerate().filter(|(_, word)| word.matches('-').count() > 1 && word.ends_with(char::is_numeric))
    {
        let mark = words.get(position + 1).filter(|next| next.starts_with('[')).map(|mark| format!(" {mark}"));
        assert!(actual.contains(&format!("{id}{}", mark.unwrap_or_default())), "{at} lacks {id}:\n{actual}");
    }
}

/// Puts right what syscribe takes for covered: a retired test, a failure beside a pass, and results that are absent.
fn correct(expected: &mut Value, file: &str, has_results: bool) {
    let total =
        |covered: u32, applicable: u32, pct: f64| json!({"applicable": applicable, "covered": covered, "pct": pct});
    let mut set_row = |id: &str, base: &str, radio: &str| {
        let rows = expected["rows"].as_array_mut().unwrap();
        rows.retain(|row| row["id"] != id);
        rows.push(json!({"cells": {"CONF-BASE-001": base, "CONF-RADIO-001": radio}, "id": id}));
        rows.sort_by_key(|row| row["id"].to_string());
    };
    let [base, radio, overall] = match (file, has_results) {
        ("matrix.json", false) => {
            set_row("REQ-PMP-006", "gap", "gap");
            [total(5, 9, 55.6), total(7, 10, 70.), total(12, 19, 63.2)]
        }
        ("matrix.json", true) => {
            set_row("REQ-PMP-006", "gap", "gap");
            set_row("REQ-PMP-001", "failing", "failing");
            set_row("REQ-PMP-003", "na", "covered");
            [total(1, 9, 11.1), total(2, 10, 20.), total(3, 19, 15.8)]
        }
        ("matrix-gaps-only.json", _) => {
            set_row("REQ-PMP-006", "gap", "gap");
            [total(0, 3, 0.), total(1, 3, 33.3), total(1, 6, 16.7)]
        }
        ("matrix-plan-safe.json", true) => {
            set_row("REQ-PMP-001", "failing", "failing");
            [total(1, 2, 50.), total(1, 2, 50.), total(2, 4, 50.)]
        }
        ("testplan.json", true) => return expected["testPlans"][3]["coveragePct"] = json!(50.),
        ("testplan-TP-SAFE-001.json", true) => {
            let (half, overall) = (json!({"applicable": 2, "covered": 1}), json!({"applicable": 4, "covered": 2}));
            return expected["coverage"] = json!({"CONF-BASE-001": half, "CONF-RADIO-001": half, "overall": overall});
        }
        _ => return,
    };
    expected["coverage"] = json!({"overall": overall, "perConfig": {"CONF-BASE-001": base, "CONF-RADIO-001": radio}});
}
