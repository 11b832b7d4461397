//! From what a run reported to a verdict.

mod junit;
mod outline;

use std::path::Path;

pub use junit::Reports;
pub use outline::Entry;
use tracelock_core::evidence::{self, Report};
use tracelock_evidence::{Outcome, Reading, formats};
use tracelock_input::files::{Found, Origin};

use crate::process::Finished;
use crate::{Status, TestResult};

/// Something that keeps a run from passing.
pub struct Problem {
    pub status: Status,
    pub message: String,
}

#[derive(Default)]
pub struct Tally {
    pub tests: usize,
    pub problems: Vec<Problem>,
}

impl Tally {
    pub fn add(&mut self, status: Status, message: impl Into<String>) {
        self.problems.push(Problem { status, message: message.into() });
    }

    /// Adds all in `report` that is no clean pass. `thrown` is the status of a test that ended in an error.
    pub fn add_problems_of(&mut self, report: &Report, thrown: Status) {
        let describe = |case: &evidence::Case, what: &str| match case.worst().message().trim() {
            "" => format!("{} {what}", case.path),
            why => format!("{} {what}: {why}", case.path),
        };
        for case in report.batches.iter().flat_map(|batch| &batch.scoped) {
            self.add(Status::Error, describe(case, "spoils the run"));
        }
        for case in report.cases() {
            let (status, what) = match case.status() {
                evidence::Status::Error => (thrown, "did not pass"),
                evidence::Status::Failed => (Status::Failed, "failed"),
                _ if case.results().iter().any(|result| result.flaky) => (Status::Failed, "failed before a retry"),
                evidence::Status::Skipped => (Status::Skipped, "was skipped"),
                evidence::Status::Passed => continue,
            };
            self.add(status, describe(case, what));
        }
    }
}

/// Reads a file in the format called `format`.
pub fn read(path: &Path, format: &str) -> Result<Box<Report>, String> {
    let shown = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let file = Found { path: path.into(), shown, origin: Origin::Named, depth: 1, is_link: false };
    let only = formats::named(format);
    match tracelock_evidence::read(&file, Reading { formats: only.as_slice(), ..Reading::default() }) {
        Outcome::Read(report) => Ok(report),
        Outcome::PassedOver | Outcome::Ignored => Err(format!("{} holds no test results", file.shown)),
    }
}

/// `tally` is only asked for if the command ended in time.
pub fn verdict(
    run: &Finished,
    timeout: std::time::Duration,
    tally: impl FnOnce() -> Result<Tally, String>,
) -> TestResult {
    let error = |why: &str| TestResult::error(run.output.below(why));
    let Some(exit) = run.exit else { return error(&format!("timed out after {timeout:.1?}")) };
    let Tally { tests, problems } = match tally() {
        Ok(tally) => tally,
        Err(why) => return error(&format!("{why} ({exit})")),
    };
    // Reversed, so that the first of the worst is found.
    let (status, why) = match problems.into_iter().rev().max_by_key(|problem| problem.status) {
        Some(worst) if tests == 0 && worst.status >= Status::Failed => return error(&worst.message),
        _ if tests == 0 => return error(&format!("no test ran; does the target name one? ({exit})")),
        Some(worst) => (worst.status, worst.message),
        None if exit.success() => return TestResult { status: Status::Passed, tests, message: String::new() },
        None => (Status::Failed, format!("the tests passed, but the command failed ({exit})")),
    };
    TestResult { status, tests, message: run.output.below(&why) }
}
