//! S-CORE's own files, against what `trlc` reads in them and what their lock holds.

mod support;

use serde_json::{Value, json};
use support::{Sandbox, shared};

const COMPONENT: &str = "-C seooc coverage-lock {} --model ../model requirements --evidence results \
                         --test-spec //unit_1:get_number_spec=unit_1/get_number_spec.rst --lock";

fn corpus() -> Sandbox {
    Sandbox::copy_of(&shared("corpus/score"))
}

/// An entity in the form of `records.jsonl`, less the fields that are not set.
fn as_record(entity: &Value) -> Value {
    let (own, mut fields) = (&entity["fields"], entity["custom"].clone());
    own["description"].as_str().into_iter().for_each(|text| fields["description"] = text.into());
    own["version"].as_str().into_iter().for_each(|text| fields["version"] = text.parse::<u64>().unwrap().into());
    let file = entity["file"].as_str().unwrap().rsplit('/').next();
    let sections = own.get("sections").cloned().unwrap_or(json!([]));
    json!({"id": entity["id"], "type": own["type"], "file": file, "line": entity["line"], "sections": sections, "fields": fields})
}

#[test]
#[ignore = "needs ../shared"]
fn every_record_and_field_is_what_trlc_reads() {
    let sandbox = corpus();
    for (model, expected, count) in [
        ("model seooc/requirements", "seooc/expected/records.jsonl", 22),
        ("model communication/requirements", "communication/records.jsonl", 470),
        ("trlc-syntax", "trlc-syntax/records.jsonl", 7),
    ] {
        let entities = sandbox.run(&format!("tracelock entities --json --model {model}")).json();
        let mut records: Vec<_> = entities.as_array().unwrap().iter().map(as_record).collect();
        records.sort_by(|a, b| a["id"].as_str().cmp(&b["id"].as_str()));
        let expected = sandbox.read(expected);
        assert_eq!((records.len(), expected.lines().count()), (count, count));
        for (record, line) in records.iter().zip(expected.lines()) {
            let mut expected: Value = serde_json::from_str(line).unwrap();
            expected["fields"].as_object_mut().unwrap().retain(|_, value| !value.is_null());
            expected["file"] = expected["file"].as_str().unwrap().rsplit('/').next().into();
            assert_eq!(*record, expected);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn stale_links_and_missing_fields_are_found() {
    let sandbox = corpus();
    for (directory, exit, errors) in [("communication/requirements", 0, 0), ("communication", 1, 15)] {
        let run = sandbox.run(&format!("tracelock validate --json --model model {directory}"));
        let findings = run.json();
        let (stale, others): (Vec<_>, Vec<_>) =
            findings.as_array().unwrap().iter().partition(|it| it["code"] == "stale-link");
        assert_eq!((run.exit, stale.len(), others.len()), (exit, 31, errors));
        assert!(
            others
                .iter()
                .all(|it| it["severity"] == "error" && it["message"].as_str().unwrap().ends_with("has no `safety`"))
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn given_when_then_come_from_names() {
    let sandbox = corpus();
    let table = sandbox.read("gwt-names.tsv");
    for row in table.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        sandbox
            .write("one.xml", format!("<testsuite name='S'><testcase classname='S' name='{}'/></testsuite>", row[0]));
        let case = sandbox.run("tracelock cases --json --evidence one.xml").json()[0].take();
        assert_eq!(
            ["given", "when", "then"].map(|part| case[part].as_str().unwrap_or_default()),
            row[2..],
            "{}",
            row[0]
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_committed_lock_holds_and_is_written_again() {
    let sandbox = corpus();
    let run = |command, lock| sandbox.run(&format!("tracelock {} {lock}", COMPONENT.replace("{}", command)));
    assert_eq!(run("check", "test_case_coverage.lock.yaml").exit, 0);

    let drifted = run("check --json", "expected/lock-before-specs.yaml");
    let drift = drifted.json()["locks"][0]["drift"].take();
    assert_eq!((drifted.exit, drift.as_array().unwrap().len()), (1, 1));
    assert_eq!([&drift[0]["sign"], &drift[0]["uid"]], ["+", "//Foo:GetNumberRepeatedly"]);

    let committed = sandbox.read("seooc/test_case_coverage.lock.yaml");
    let data = |text: &str| text.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n");
    assert_eq!([run("update", "new.yaml").exit, run("update", "expected/lock-before-specs.yaml").exit], [0, 0]);
    assert_eq!(data(&sandbox.read("seooc/new.yaml")), data(&committed));
    assert_eq!(sandbox.read("seooc/expected/lock-before-specs.yaml"), committed);
}
