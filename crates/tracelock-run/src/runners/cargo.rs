//! `cargo test`. A target is a test's full name, such as `parser::tests::empty`; it runs in each binary that has it.

use super::Job;
use crate::process::{self, Finished};
use crate::report::{self, Tally};
use crate::{Status, TestResult};

/// The output is the report here, so all of it is needed.
const OUTPUT_LIMIT: usize = 64 << 20;

pub fn run(job: &Job) -> Result<TestResult, String> {
    let has_separator = job.config.command.iter().any(|word| word == "--");
    // The format overrides `--quiet`, under which tests that pass are not named.
    let arguments = ["--", "--format=pretty", "--exact", job.target];
    let command = job.command_with(&arguments[usize::from(has_separator)..]);
    let run = process::run(&command, &job.config.directory, job.config.timeout, OUTPUT_LIMIT)?;
    Ok(report::verdict(&run, job.config.timeout, || tally(job, &run)))
}

fn tally(job: &Job, run: &Finished) -> Result<Tally, String> {
    if run.output.is_cut {
        return Err(format!("the command wrote more than {} MiB", OUTPUT_LIMIT >> 20));
    }
    let report = report::read(job.scratch.write("output.libtest", &run.output.bytes)?.as_ref(), "libtest")?;
    if let Some(other) = report.cases().find(|case| case.name() != job.target) {
        return Err(format!("`{}` ran, which is not the target; does the command have a filter?", other.name()));
    }
    let mut tally = Tally { tests: report.cases().count(), ..Tally::default() };
    tally.add_problems_of(&report, Status::Failed);
    Ok(tally)
}
