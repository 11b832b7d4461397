//! Runs the binary in a scratch directory.

#![allow(dead_code, reason = "each test crate uses a part of this")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// The library's sandbox, with a panic for each error.
pub struct Sandbox(tracelock_qualify::Sandbox);

#[derive(Debug, PartialEq)]
pub struct Run {
    pub exit: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tracelock_qualify::Sandbox::new(&binary()).unwrap())
    }

    pub fn copy_of(directory: &Path) -> Self {
        let sandbox = Self::new();
        for entry in walkdir::WalkDir::new(directory).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                sandbox.write(entry.path().strip_prefix(directory).unwrap(), fs::read(entry.path()).unwrap());
            }
        }
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        self.0.write(name, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        self.0.read(name).unwrap()
    }

    pub fn replace(&self, name: &str, old: &str, new: &str) {
        self.0.replace(name, old, new).unwrap();
    }

    /// Runs a line such as `NAME=value tracelock gate`.
    pub fn run(&self, line: &str) -> Run {
        self.run_words(&shlex::split(line).expect("balanced quotes"))
    }

    pub fn run_words(&self, words: &[String]) -> Run {
        let tracelock_qualify::Run { exit, stdout, stderr } = self.0.run(words).unwrap();
        Run { exit, stdout, stderr }
    }

    pub fn command(&self, words: &[String]) -> Command {
        self.0.command(words).unwrap()
    }
}

pub fn binary() -> PathBuf {
    std::env::var_os("TRACELOCK_BINARY").unwrap_or_else(|| env!("CARGO_BIN_EXE_tracelock").into()).into()
}

/// The root of the repository.
pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Material that lies beside the repository.
pub fn shared(path: &str) -> PathBuf {
    repository().join("../shared").join(path)
}

/// From `cases --json`: how many cases have each of the [`OUTCOMES`], and how many target-scope errors there are.
pub fn tally(listing: &Value) -> ([u64; 5], usize) {
    let (scoped, cases): (Vec<_>, Vec<_>) =
        listing.as_array().unwrap().iter().partition(|row| row["target_scope"] == true);
    let outcome = |row: &Value| if row["flaky"] == true { "flaky".into() } else { row["status"].clone() };
    let counts = OUTCOMES.map(|wanted| cases.iter().filter(|row| outcome(row) == wanted).count() as u64);
    (counts, scoped.iter().filter(|row| row["status"] == "error").count())
}

pub const OUTCOMES: [&str; 5] = ["passed", "failed", "error", "skipped", "flaky"];

/// Asserts that `actual` has every value of `expected`, in the same place.
pub fn assert_holds(actual: &Value, expected: &Value, at: &str) {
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
