//! What the test files share.
#![allow(dead_code)]

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;
use tracelock_run::{Extension, Program, RunnerConfig, Status, TestResult, built_in};

pub const PASS: &str = "<testsuite name='s'><testcase name='a'/></testsuite>";

pub fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.into()).collect()
}

pub fn config(extension: &str, command: &[&str], directory: &Path) -> RunnerConfig {
    let (command, timeout) = (words(command), Duration::from_secs(120));
    RunnerConfig { name: "tests".into(), extension: extension.into(), command, directory: directory.into(), timeout }
}

pub fn run(config: &RunnerConfig, target: &str) -> TestResult {
    tracelock_run::run(built_in(&config.extension).unwrap(), config, target)
}

/// Runs `script` with the general runner: `$1` is the report, and `$2` the target.
pub fn shell(script: &str, directory: &Path) -> RunnerConfig {
    config("junit", &["sh", "-c", script, "sh", "{report}", "{target}"], directory)
}

#[track_caller]
pub fn expect(config: &RunnerConfig, rows: &[(&str, Status, usize)]) {
    for &(target, status, tests) in rows {
        let result = run(config, target);
        assert_eq!((result.status, result.tests), (status, tests), "{target}: {}", result.message);
    }
}

pub fn project(files: &[(&str, &str)]) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = directory.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    directory
}

pub fn examples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/extensions")
}

pub fn extension(program: Program, directory: &Path) -> Extension {
    Extension { name: "mine".into(), program, directory: directory.into(), timeout: Duration::from_secs(60) }
}

pub fn source(uri: &str) -> Value {
    json!({"id": "s", "uri": uri, "format": "mine", "selector": "*", "sha256": null, "snapshot": null, "options": {}})
}

pub fn load_example(source: &Value) -> Result<Vec<u8>, String> {
    let uri = source["uri"].as_str().unwrap();
    std::fs::read(examples().join(uri)).map_err(|_| format!("cannot read {uri}"))
}

/// Checks the example's catalog source and scenario runner, in whichever language.
pub fn check_examples(catalog: &Extension, scenario: &Extension) {
    use tracelock_run::Role;
    assert_eq!((catalog.describe(Role::Source), scenario.describe(Role::Runner)), (Ok(()), Ok(())));
    assert!(catalog.describe(Role::Runner).unwrap_err().starts_with("extension `mine`: "));

    let answer = catalog.select(&source("catalog.json"), &["*", "dry", "wet"], false, &load_example).unwrap();
    assert_eq!(answer.iter().map(|units| units.as_ref().unwrap().len()).collect::<Vec<_>>(), [2, 1, 0]);
    assert_eq!(answer[1], Ok(vec![("entry:dry".into(), "The kettle does not heat while it is empty.".into())]));
    let absent = catalog.select(&source("absent.json"), &["*"], false, &load_example);
    assert!(absent.and_then(|mut answer| answer.remove(0)).unwrap_err().contains("cannot read absent.json"));

    let kettle = config("scenario", &["python3", "tests/kettle.py"], &examples());
    let skip = "echo '<testsuite><testcase name=\"a\"><skipped/></testcase></testsuite>' > \"$4\"";
    let skipping = config("scenario", &["sh", "-c", skip, "sh"], &examples());
    for (config, target, status, tests) in [
        (&kettle, "boil", Status::Passed, 1),
        (&kettle, "absent", Status::Error, 0),
        (&skipping, "a", Status::Skipped, 1),
    ] {
        let result = tracelock_run::run(scenario, config, target);
        assert_eq!((result.status, result.tests), (status, tests), "{}", result.message);
    }
}

#[track_caller]
pub fn eventually(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(20), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}
