//! The built-in runners: a file each.

mod behat;
mod cargo;
mod gtest;
mod junit;
mod node;
mod phpunit;
mod pytest;

use std::path::Path;
use std::time::Duration;

use crate::process::{self, Capture, Scratch};
use crate::report::{self, Reports};
use crate::{Runner, RunnerConfig, TestResult};

pub const BUILT_IN: &[&str] = &["phpunit", "behat", "pytest", "cargo", "gtest", "node", "junit"];

pub fn built_in(name: &str) -> Option<&'static dyn Runner> {
    Some(match name {
        "phpunit" => &BuiltIn(phpunit::run),
        "behat" => &BuiltIn(behat::run),
        "pytest" => &BuiltIn(pytest::run),
        "cargo" => &BuiltIn(cargo::run),
        "gtest" => &BuiltIn(gtest::run),
        "node" => &BuiltIn(node::run),
        "junit" => &BuiltIn(junit::run),
        _ => return None,
    })
}

/// One target, and a fresh directory for its reports.
struct Job<'a> {
    config: &'a RunnerConfig,
    target: &'a str,
    scratch: Scratch,
}

struct BuiltIn(fn(&Job) -> Result<TestResult, String>);

impl Runner for BuiltIn {
    fn run(&self, config: &RunnerConfig, target: &str) -> TestResult {
        let run = || {
            check_target(target)?;
            if config.command.is_empty() {
                return Err("the command is empty".into());
            }
            self.0(&Job { config, target, scratch: Scratch::new()? })
        };
        run().unwrap_or_else(TestResult::error)
    }
}

impl Job<'_> {
    fn command_with(&self, arguments: &[&str]) -> Vec<String> {
        self.config.command.iter().cloned().chain(arguments.iter().map(|&argument| argument.into())).collect()
    }

    /// Runs a command that writes JUnit. `amend` corrects what this runner's reports are known to misstate.
    fn run_junit(&self, command: &[String], amend: impl FnOnce(&mut Reports)) -> Result<TestResult, String> {
        run_junit(command, &self.config.directory, self.config.timeout, &self.scratch, amend)
    }

    fn bad_target(&self, expected: &str) -> String {
        format!("the target `{}` is not {expected}", self.target)
    }
}

pub fn run_junit(
    command: &[String],
    directory: &Path,
    timeout: Duration,
    scratch: &Scratch,
    amend: impl FnOnce(&mut Reports),
) -> Result<TestResult, String> {
    let run = process::run(command, directory, timeout, Capture::SHORT)?;
    Ok(report::verdict(&run, timeout, || {
        let mut reports = Reports::read(scratch.path())?;
        amend(&mut reports);
        Ok(reports.into_tally())
    }))
}

/// Refuses what a command would take for no filter at all, for an option, or for a file of options.
pub fn check_target(target: &str) -> Result<(), String> {
    if target.trim().is_empty() {
        Err("the target is blank".into())
    } else if target.contains(char::is_control) {
        Err(format!("the target {target:?} has a control character"))
    } else if target.trim_start().starts_with(['-', '@']) {
        Err(format!("the target `{target}` starts with `-` or `@`, so it could be taken for options"))
    } else {
        Ok(())
    }
}

/// `text` with a backslash before each of the `special` characters.
fn escaped(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}
