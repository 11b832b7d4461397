//! PHPUnit 9 and later. A target is `Name\Space\Class::method`, with all its data sets.

use super::{Job, escaped};
use crate::TestResult;

pub fn run(job: &Job) -> Result<TestResult, String> {
    let is_name = |name: &str| {
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    if !job.target.split_once("::").is_some_and(|(class, method)| class.split('\\').all(is_name) && is_name(method)) {
        return Err(job.bad_target(r"of the form `Name\Space\Class::method`"));
    }
    let command = job.command_with(&[
        "--filter",
        &format!("~^{}(?: with data set .+)?$~", escaped(job.target, r"\:")),
        "--log-junit",
        &job.scratch.file("phpunit.xml"),
        // From version 10 on, the report shows a risky test as passed, and only the exit status tells.
        "--fail-on-risky",
        "--fail-on-warning",
        "--fail-on-skipped",
        "--fail-on-incomplete",
        "--do-not-cache-result",
    ]);
    job.run_junit(&command, |_| {})
}
