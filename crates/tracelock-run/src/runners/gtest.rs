//! googletest. A target is one test's full name: `Suite.Name`, or `Prefix/Suite.Name/0`.

use super::Job;
use crate::{Status, TestResult};

pub fn run(job: &Job) -> Result<TestResult, String> {
    // A filter has no escapes, so its `*`, `?`, `:` and `-` are refused.
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_/".contains(c));
    if !job.target.split_once('.').is_some_and(|(suite, name)| is_name(suite) && is_name(name)) {
        return Err(job.bad_target("of the form `Suite.Name`"));
    }
    let filter = format!("--gtest_filter={}", job.target);
    let report = format!("--gtest_output=xml:{}", job.scratch.file("gtest.xml"));
    job.run_junit(&job.command_with(&[&filter, &report]), |reports| {
        // When a global environment skips, its tests are written as passes that started at the epoch, in local time.
        if reports.entries.iter().any(|entry| ["1970-", "1969-"].iter().any(|year| entry.timestamp.starts_with(year))) {
            reports.tally.add(Status::Skipped, format!("{} never started", job.target));
        }
    })
}
