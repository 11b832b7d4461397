//! Runs test commands and extensions.
//!
//! Nothing here goes through a shell or outlives its time limit, and an exit status alone makes a pass only
//! where Bazel would take it for one.

pub mod collect;
mod extension;
mod process;
pub mod protocol;
pub mod record;
mod report;
mod result;
mod runners;

use std::path::PathBuf;
use std::time::Duration;

pub use extension::{Extension, Program};
pub use protocol::Role;
pub use result::{Status, TestResult};
pub use runners::{BUILT_IN, built_in};

#[derive(Clone, Debug)]
pub struct RunnerConfig {
    pub name: String,
    pub extension: String,
    pub command: Vec<String>,
    /// The command's working directory; absolute.
    pub directory: PathBuf,
    /// For one target.
    pub timeout: Duration,
}

pub trait Runner: Send + Sync {
    fn run(&self, config: &RunnerConfig, target: &str) -> TestResult;
}

/// Calls the runner and enforces the host's rule: no pass without an executed test.
pub fn run(runner: &dyn Runner, config: &RunnerConfig, target: &str) -> TestResult {
    match runner.run(config, target) {
        TestResult { status: Status::Passed, tests: 0, .. } => {
            TestResult::error(format!("`{}` reports a pass, but no executed test", config.extension))
        }
        result => result,
    }
}
