//! From targets and reports to verdicts, with stand-ins for the runners.
#![cfg(unix)]

mod support;

use std::path::Path;

use support::{PASS, config, expect, project, run, shell};
use tracelock_run::Status::{Error, Failed, Passed, Skipped};
use tracelock_run::{BUILT_IN, built_in};

#[test]
fn the_report_and_the_exit_status_both_have_to_agree_to_a_pass() {
    let suite = |cases: &str| format!("<testsuite name='s'>{cases}</testsuite>");
    let case = |inside: &str| suite(&format!("<testcase name='a'>{inside}</testcase>"));
    for (report, exit, status, tests) in [
        (PASS.into(), 0, Passed, 1),
        (PASS.into(), 1, Failed, 1),
        (suite("<testcase name='a'/><testcase name='a'/>"), 0, Passed, 2),
        (suite("<testcase name='a'><failure/></testcase><testcase name='a'/>"), 0, Failed, 2),
        (case("<failure/>"), 0, Failed, 1),
        (case("<error/>"), 0, Failed, 1),
        (case("<flakyFailure/>"), 0, Failed, 1),
        (case("<skipped/>"), 0, Skipped, 1),
        (case("<skipped/>"), 1, Skipped, 1),
        (suite("<testcase name='a' status='undefined'/>"), 0, Skipped, 1),
        (suite("<testcase name='a' status='pending'><error type='pending'/></testcase>"), 1, Skipped, 1),
        (suite("<skipped/><testcase name='a'/>"), 0, Skipped, 1),
        (suite("<error/><testcase name='a'/>"), 0, Error, 1),
        ("<testsuite failures='1'><testcase name='a'/></testsuite>".into(), 0, Error, 1),
        ("<testsuites/>".into(), 0, Error, 0),
        ("<testcase name='a'/>".into(), 0, Error, 0),
        (format!("<!DOCTYPE testsuite>{PASS}"), 0, Error, 0),
        ("<testsuite><testcase name='a'/>".into(), 0, Error, 0),
        (String::new(), 0, Error, 0),
    ] {
        let project = project(&[("in", &report)]);
        let result = run(&shell(&format!("cp in $1; exit {exit}"), project.path()), "a");
        assert_eq!((result.status, result.tests), (status, tests), "{report}: {}", result.message);
    }
}

#[test]
fn every_report_in_the_directory_counts_and_there_has_to_be_one() {
    let project = project(&[("pass", PASS), ("junk", "junk")]);
    let config = shell("for f in $2; do cp $f $(mktemp $1.XXXXXX.xml); done; true", project.path());
    expect(&config, &[("pass pass", Passed, 2), ("pass junk", Error, 1)]);
    expect(&shell("true", project.path()), &[("a", Error, 0)]);
    expect(&shell("mkfifo $1", project.path()), &[("a", Error, 0)]);
}

#[test]
fn the_general_runner_passes_the_target_on_as_it_is_and_needs_it() {
    let project = project(&[("pass", PASS)]);
    let script = r#"[ "$2" = "$(printf '{%s} $x *' report)" ] && cp pass $1"#;
    expect(&shell(script, project.path()), &[("{report} $x *", Passed, 1)]);
    expect(&config("junit", &["cp", "pass", "{report}"], project.path()), &[("a", Error, 0)]);
}

#[test]
fn a_target_that_could_select_other_tests_starts_nothing() {
    let project = project(&[("a.feature", "Feature: F\n  Scenario:\n  | row |\n"), ("a*.js", "")]);
    let common = BUILT_IN.iter().flat_map(|&name| ["", " ", "--help", "@file", "a\nb"].map(|target| (name, target)));
    for (name, target) in common.chain([
        ("phpunit", "A::test.*"),
        ("phpunit", "A"),
        ("gtest", "A.*"),
        ("gtest", "A.b:C.d"),
        ("gtest", "A.b-A.c"),
        ("pytest", "a.py::"),
        ("node", "a*.js"),
        ("node", "."),
        ("behat", "a.feature"),
        ("behat", "a.feature:0"),
        ("behat", "a.feature:2"),
        ("behat", "a.feature:3"),
    ]) {
        let command = ["sh", "-c", "touch started", "{target}", "{report}"];
        expect(&config(name, &command, project.path()), &[(target, Error, 0)]);
        assert!(!project.path().join("started").exists(), "{name}: {target}");
    }
    assert!(built_in("other").is_none());
}

#[test]
fn behat_is_run_on_a_scenario() {
    let project = project(&[("a.feature", "Feature: F\n  Scenario Outline: Opens\n"), ("pass", PASS)]);
    let script = r#"[ "$1 $6 $8 $9" = "--strict --out -- a.feature:2" ] && cp pass $7/default.xml"#;
    expect(&config("behat", &["sh", "-c", script, "sh"], project.path()), &[("a.feature:2", Passed, 1)]);
}

#[test]
#[ignore = "needs ../shared"]
fn recorded_reports_give_their_known_verdicts() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/source-tracing");
    let exit_0 = [
        ("behat-junit/3.27-passed", Passed, 2),
        ("phpunit-junit/9.6-passed-data-sets", Passed, 2),
        ("phpunit-junit/9.6-no-match", Error, 0),
    ];
    let exit_1 = [
        ("behat-junit/3.27-mixed", Failed, 9),
        // Its scenarios were skipped because a hook failed, which the report shows.
        ("behat-junit/3.27-skipped", Failed, 2),
        ("behat-junit/3.14-mixed", Failed, 8),
        ("phpunit-junit/9.6-failure", Failed, 1),
        ("phpunit-junit/9.6-risky", Failed, 1),
        ("phpunit-junit/9.6-skipped", Skipped, 1),
    ];
    expect(&shell("cp $2.xml $1", &corpus), &[&exit_0[..], &exit_1].concat());
    expect(&shell("cp $2.xml $1; exit 1", &corpus), &exit_1);
}
