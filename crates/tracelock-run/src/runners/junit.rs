//! Any command that writes JUnit. In its words, `{target}` is the target, `{report}` the file to write, and
//! `{directory}` a fresh directory, of which every `*.xml` is read.

use super::Job;
use crate::TestResult;

const TARGET: &str = "{target}";

pub fn run(job: &Job) -> Result<TestResult, String> {
    let has = |placeholder: &str| job.config.command.iter().any(|word| word.contains(placeholder));
    if !has(TARGET) {
        return Err("the command has no `{target}`, so it would give one result for every target".into());
    }
    if !has("{report}") && !has("{directory}") {
        return Err("the command has neither `{report}` nor `{directory}`, so its report cannot be found".into());
    }
    let report = job.scratch.file("report.xml");
    // The target goes in last, so that braces in it stay as they are.
    let fill = |word: &String| {
        let paths = |part: &str| part.replace("{report}", &report).replace("{directory}", job.scratch.name());
        word.split(TARGET).map(paths).collect::<Vec<_>>().join(job.target)
    };
    job.run_junit(&job.config.command.iter().map(fill).collect::<Vec<_>>(), |_| {})
}
