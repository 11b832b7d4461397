//! The protocol, with the Python examples and with extensions that misbehave.
#![cfg(unix)]

mod support;

use std::cell::RefCell;
use std::time::Duration;

use serde_json::{Value, json};
use support::{PASS, check_examples, config, examples, extension, load_example, project, source, words};
use tracelock_run::{Extension, Program, Role, Status, protocol};

fn example(file: &str) -> Extension {
    extension(Program::Command(words(&["python3", file])), &examples())
}

/// A script in which `say FIELDS` writes a message.
fn script(body: &str) -> Extension {
    let script = format!(r#"say() {{ echo "{{\"protocol\": \"{}\", $1}}"; }}; {body}"#, protocol::VERSION);
    extension(Program::Command(words(&["sh", "-c", &script])), &examples())
}

fn answering(selections: Value) -> Extension {
    script(&format!(r#"say '"type": "selections", "selections": {selections}'"#))
}

#[test]
fn the_python_catalog_and_scenario_examples_work() {
    check_examples(&example("catalog.py"), &example("scenario.py"));
}

#[test]
fn later_pages_are_loaded_without_the_first_ones_pin() {
    let mut pinned = source("api/tickets-1.json");
    (pinned["sha256"], pinned["snapshot"]) = ("abc".into(), "cache".into());
    let pins = RefCell::new(Vec::new());
    let load = |source: &Value| {
        pins.borrow_mut().push(json!([source["sha256"], source["snapshot"]]));
        load_example(source)
    };
    let answer = example("pages.py").select(&pinned, &["*", "x"], false, &load).unwrap();
    assert_eq!(answer[0].iter().flatten().map(|unit| &unit.0).collect::<Vec<_>>(), ["ticket:7", "ticket:12"]);
    assert!(answer[1].is_err());
    assert_eq!(pins.take(), [json!(["abc", "cache"]), json!([null, null])]);
}

#[test]
fn an_ingestor_reads_its_own_format_only() {
    let ingestor = example("rig_log.py");
    let records = ingestor.ingest(&examples().join("rig/bench.log")).unwrap().unwrap();
    assert_eq!(records[0], json!({"name": "boils one litre", "status": "passed", "requirement": "KETTLE-001"}));
    assert_eq!(ingestor.ingest(&examples().join("catalog.json")), Ok(None));
}

#[test]
fn a_fault_is_an_error_with_the_name_and_the_log() {
    let answer = r#"say '"type": "roles", "roles": ["source"]'"#;
    assert_eq!(script(answer).describe(Role::Source), Ok(()));
    for (body, cause) in [
        ("exit 3", "ended without an answer (exit status: 3)"),
        ("true", "ended without an answer"),
        ("sleep 60", "timed out"),
        ("echo hello", "not JSON"),
        ("echo '{}'", "without \"protocol\""),
        (r#"echo '{"protocol": "tracelock/extension/v2"}'"#, "speaks \"tracelock/extension/v2\""),
        (r#"say '"type": "roles"'"#, "missing field `roles`"),
        (r#"say '"type": "declined"'"#, "does not fit"),
        (r#"say '"type": "error", "message": "no token"'"#, "no token"),
        ("cat /dev/zero", "more than 128 MiB"),
        (&format!("{answer}; {answer}"), "after its answer"),
        (&format!("{answer}; exit 1"), "failed after its answer"),
        (&format!("{answer}; sleep 60"), "did not exit"),
    ] {
        let timeout = Duration::from_secs(if body.contains("sleep") { 1 } else { 60 });
        let faulty = Extension { timeout, ..script(&format!("echo logged >&2; {body}")) };
        let error = faulty.describe(Role::Source).unwrap_err();
        assert!(error.starts_with("extension `mine`: ") && error.contains(cause), "{body}: {error}");
        assert!(error.contains("\nlogged"), "{body}: {error}");
    }
}

#[test]
fn endless_calls_and_an_unread_request_end_in_time() {
    let selectors = vec!["a long selector"; 20_000];
    for body in ["sleep 60", r#"while :; do say '"type": "load"'; read -r reply; done"#] {
        let endless = Extension { timeout: Duration::from_secs(1), ..script(body) };
        assert!(endless.select(&source("catalog.json"), &selectors, false, &load_example).is_err());
    }
}

#[test]
fn locations_have_to_be_stable() {
    let select = |selections| answering(selections).select(&source("x"), &["a", "b"], false, &load_example);
    let (one, other) = (json!({"location": "l", "text": "one"}), json!({"location": "l", "text": "other"}));
    let once = Ok(vec![("l".into(), "one".into())]);
    assert_eq!(select(json!([{"units": [one, one]}, {"units": [one]}])), Ok(vec![once.clone(), once]));
    for (selections, cause) in [
        (json!([{"units": [one]}, {"units": [other]}]), "two texts for the location `l`"),
        (json!([{"units": [{"location": " ", "text": "t"}]}, {"units": []}]), "without a location"),
        (json!([{"units": [one]}]), "1 selections for 2 selectors"),
        (json!([{}, {}]), "a selection needs"),
    ] {
        assert!(select(selections).unwrap_err().contains(cause), "{cause}");
    }
}

#[test]
fn a_pass_needs_an_executed_test() {
    let runner = script(r#"say '"type": "result", "status": "passed", "tests": 0'"#);
    let result = tracelock_run::run(&runner, &config("mine", &["true"], &examples()), "a");
    assert_eq!(
        (result.status, result.message.as_str()),
        (Status::Error, "`mine` reports a pass, but no executed test")
    );
}

#[test]
fn a_second_command_cannot_pass_on_the_report_of_the_first() {
    let code = r#"
import json
request = json.loads(input())
for command in ["cp", "pass.xml", request["reports"]], ["true"]:
    print(json.dumps({"protocol": request["protocol"], "type": "execute", "command": command}), flush=True)
    reply = input()
print(reply)"#;
    let project = project(&[("pass.xml", PASS)]);
    let runner = extension(Program::Command(words(&["python3", "-c", code])), project.path());
    let result = tracelock_run::run(&runner, &config("mine", &["true"], project.path()), "a");
    assert!(result.status == Status::Error && result.message.contains("no JUnit report"), "{}", result.message);
}

#[test]
fn the_schema_pins_the_version() {
    assert_eq!(
        protocol::schema().as_value()["$defs"]["RequestLine"]["properties"]["protocol"]["const"],
        protocol::VERSION
    );
}
