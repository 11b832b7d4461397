//! Behat. A target is `path.feature:LINE`, the line of a scenario's or an outline's header.

use super::Job;
use crate::TestResult;

pub fn run(job: &Job) -> Result<TestResult, String> {
    check_header(job)?;
    let options = ["--strict", "--no-interaction", "--no-snippets", "--format", "junit", "--out", job.scratch.name()];
    job.run_junit(&job.command_with(&[&options[..], &["--", job.target]].concat()), |_| {})
}

/// After an edit the line may be another, such as one row of an outline, which would pass for the whole.
fn check_header(job: &Job) -> Result<(), String> {
    let (path, index) = job
        .target
        .rsplit_once(':')
        .filter(|(path, line)| path.ends_with(".feature") && line.bytes().all(|byte| byte.is_ascii_digit()))
        .and_then(|(path, line)| Some((path, line.parse::<usize>().ok()?.checked_sub(1)?)))
        .ok_or_else(|| job.bad_target("of the form `path.feature:LINE`"))?;
    let bytes =
        std::fs::read(job.config.directory.join(path)).map_err(|error| format!("cannot read {path}: {error}"))?;
    let text = String::from_utf8_lossy(&bytes);
    let line = text.lines().nth(index).unwrap_or_default().trim();
    match ["Scenario:", "Scenario Outline:"].iter().find_map(|keyword| line.strip_prefix(keyword)) {
        Some(title) if !title.is_empty() => Ok(()),
        _ => Err(job.bad_target("the line of a `Scenario:` or `Scenario Outline:` with a title")),
    }
}
