//! Bazel's own verdict on a test, which its XML often does not show: a test can write a green report and then
//! crash, hang or exit 1, and old reports stay in the tree.

mod beside;
mod events;

pub(crate) use beside::{apply_files_beside, files_beside};
pub use events::BuildEvents;
use tracelock_core::evidence::{Batch, Case, Report, Status, TestResult};

pub(crate) const EXIT_STATUS: &str = "<exit-status>";

fn shows_failure(report: &Report) -> bool {
    report
        .batches
        .iter()
        .flat_map(|batch| batch.cases.iter().chain(&batch.scoped))
        .any(|case| case.status().is_failure())
}

fn run_error(path: &str, message: &str) -> Case {
    Case::new(path.into(), TestResult::new(Status::Error, Default::default()).with_message(message))
}

/// Says that Bazel failed the run, unless the report says so too. A run that `was_cut_short` taints even then,
/// since the cases that passed may not be all.
fn fail(report: &mut Report, what: &str, was_cut_short: bool) {
    let is_told = |batch: &Batch| !batch.scoped.is_empty() || batch.cases.iter().all(Case::is_synthetic);
    if !shows_failure(report) || (was_cut_short && !report.batches.iter().all(is_told)) {
        let message = format!("{what}, which its report does not show");
        report.batches.iter_mut().for_each(|batch| batch.scoped.push(run_error(EXIT_STATUS, &message)));
    }
}

fn mark_flaky(report: &mut Report) {
    let cases = report.batches.iter_mut().flat_map(|batch| &mut batch.cases);
    cases.flat_map(Case::results_mut).for_each(|result| result.flaky = true);
}
