//! A test that may or may not write a report, as Bazel runs it.
#![cfg(unix)]

use std::process::Command;

use tracelock_run::record::{Source, Wrap};

/// The exit status and the completed report.
fn run(script: &str) -> (u8, String) {
    let directory = tempfile::tempdir().unwrap();
    let [own, out] = ["own.xml", "test.xml"].map(|name| directory.path().join(name));
    let mut command = Command::new("sh");
    command.args(["-c", script]).env("XML_OUTPUT_FILE", &own);
    let wrap = Wrap {
        source: Source::AnyTest(own),
        out: Some(out.clone()),
        suite: "t".into(),
        suite_is_classname: false,
        level: None,
        timeout: None,
    };
    let status = wrap.run(command, &mut std::io::sink()).unwrap().ending.status();
    (status, std::fs::read_to_string(out).unwrap())
}

#[test]
fn without_a_report_the_exit_status_is_the_one_case() {
    for (status, failures) in [(0, 0), (3, 1)] {
        let (ended, report) = run(&format!("exit {status}"));
        assert_eq!(ended, status);
        assert!(report.contains(&format!(r#"tests="1" failures="{failures}" errors="0" skipped="0""#)), "{report}");
        assert!(report.contains("rr.synthetic"), "{report}");
    }
}

#[test]
fn a_green_report_does_not_hide_a_failure() {
    let (_, report) = run(r#"echo '<testsuite><testcase name="a"/></testsuite>' > "$XML_OUTPUT_FILE"; exit 1"#);
    assert!(report.contains(r#"<testcase name="a"/>"#) && report.contains(r#"name="exit-status""#), "{report}");
}
