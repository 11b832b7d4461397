//! Runs the binary in a scratch directory.

#![allow(dead_code, reason = "each test crate uses a part of this")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use serde_json::Value;

/// 2026-01-15, so that the dates that commands print do not depend on when the tests run.
const WRITTEN_AT: Duration = Duration::from_secs(1_768_478_400);

pub struct Sandbox(tempfile::TempDir);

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
        Self(tempfile::tempdir().unwrap())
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
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        fs::File::options().write(true).open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH + WRITTEN_AT).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Replaces the first `old` in a file.
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} does not hold {old:?}");
        self.write(name, text.replacen(old, new, 1));
    }

    /// Runs a line such as `NAME=value tracelock gate`.
    pub fn run(&self, line: &str) -> Run {
        self.run_words(&shlex::split(line).expect("balanced quotes"))
    }

    pub fn run_words(&self, words: &[String]) -> Run {
        let output = self.command(words).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { exit: output.status.code().expect("no signal"), stdout, stderr }
    }

    pub fn command(&self, words: &[String]) -> Command {
        let start = words.iter().position(|word| word == "tracelock").expect("a tracelock command");
        let binary = std::env::var_os("TRACELOCK_BINARY").unwrap_or_else(|| env!("CARGO_BIN_EXE_tracelock").into());
        let mut command = Command::new(binary);
        for name in [
            "XML_OUTPUT_FILE",
            "BUILD_WORKING_DIRECTORY",
            "BUILD_WORKSPACE_DIRECTORY",
            "CLICOLOR_FORCE",
            "COLUMNS",
            "TEST_TARGET",
            "TRACELOCK_BUILD",
        ] {
            command.env_remove(name);
        }
        command.envs(words[..start].iter().map(|word| word.split_once('=').expect("NAME=value")));
        command.args(&words[start + 1..]).current_dir(self.0.path());
        command
    }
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
