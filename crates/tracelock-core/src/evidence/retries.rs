//! Folds the earlier attempts of a job into its final report.

use foldhash::HashMap;

use super::{Batch, Case, Report, ReportFile, Status};
use crate::order::natural;

/// Empties every report that a later attempt supersedes. A pass after a failed attempt becomes flaky.
pub fn fold(reports: &mut [Report]) {
    if reports.iter().all(|report| report.file.slot.attempt.is_none()) {
        return;
    }
    follow_renamed_files(reports);
    let mut jobs: HashMap<String, Vec<&mut Report>> = HashMap::default();
    for report in reports {
        jobs.entry(report.file.slot.job.clone()).or_default().push(report);
    }
    for job in jobs.into_values() {
        let is_bazels = job[0].file.slot.target.is_some();
        // A file outside the attempt folders is the first attempt, unless they hold that one.
        let has_first = job.iter().any(|report| report.file.slot.attempt.is_some_and(|attempt| attempt <= 1));
        let plain = if is_bazels || has_first { u64::MAX } else { 1 };
        let lateness = |report: &Report| report.file.slot.attempt.map_or(plain, u64::from);
        let last = job.iter().map(|report| lateness(report)).max();
        let (mut finals, mut attempts): (Vec<_>, Vec<_>) =
            job.into_iter().partition(|report| Some(lateness(report)) == last);
        if attempts.is_empty() {
            continue;
        }
        let mut finals: Vec<_> = finals.iter_mut().flat_map(|report| &mut report.batches).collect();
        fold_job(&mut finals, &attempts.iter().flat_map(|report| &report.batches).collect::<Vec<_>>());
        for report in &mut attempts {
            // Bazel runs the whole test again, and has its own verdict on it.
            report.batches.retain_mut(|batch| !is_bazels && keep_standing_failures(batch, &finals));
            report.file.superseded = report.batches.is_empty();
        }
    }
}

/// Leaves only the failures that the last attempt did not run again, and says whether there are any. An error of
/// a case that is gone is taken for a crash, like pytest's at collection, provided that other tests did run.
fn keep_standing_failures(earlier: &mut Batch, finals: &[&mut Batch]) -> bool {
    let ran = |case: &Case| case.status() != Status::Skipped;
    let ran_any = finals.iter().any(|batch| batch.cases.iter().any(ran));
    let again = |case: &Case| {
        finals.iter().filter(|batch| batch.target == earlier.target).find_map(|batch| {
            let at = batch.cases.binary_search_by(|other| natural(&other.path, &case.path)).ok()?;
            Some(&batch.cases[at])
        })
    };
    earlier.cases.retain(|case| {
        case.status().is_failure() && again(case).map_or(case.status() == Status::Failed || !ran_any, |it| !ran(it))
    });
    earlier.scoped.retain(|case| case.status().is_failure() && !ran_any);
    !earlier.cases.is_empty() || !earlier.scoped.is_empty()
}

/// A runner may name its file anew each time. So an attempt that shares a case with a later one beside it is of
/// that one's job.
pub fn follow_renamed_files(reports: &mut [Report]) {
    let mut attempts: Vec<_> = reports
        .iter()
        .map(|report| report.file.slot.attempt)
        .zip(0..)
        .filter(|(attempt, _)| attempt.is_some())
        .collect();
    attempts.sort_by_key(|&(attempt, _)| std::cmp::Reverse(attempt));
    let (mut later_jobs, mut later_cases, mut renamed) = (HashMap::default(), HashMap::default(), Vec::new());
    for same_attempt in attempts.chunk_by(|a, b| a.0 == b.0) {
        let keys = |index: usize| {
            let Report { file: ReportFile { slot, .. }, batches } = &reports[index];
            let cases = batches.iter().flat_map(|batch| batch.cases.iter().map(|case| (&batch.target, &case.path)));
            cases.map(move |case| (&slot.directory, slot.shard, slot.run, case))
        };
        let job_of = |&(_, index): &(_, usize)| {
            let own = &reports[index].file.slot.job;
            (
                index,
                later_jobs
                    .get(own)
                    .or_else(|| keys(index).find_map(|key| later_cases.get(&key)))
                    .map_or(own, |job| *job),
            )
        };
        for (index, job) in same_attempt.iter().map(job_of).collect::<Vec<_>>() {
            later_jobs.insert(&reports[index].file.slot.job, job);
            later_cases.extend(keys(index).map(|key| (key, job)));
            renamed.push((index, job.clone()));
        }
    }
    renamed.into_iter().for_each(|(index, job)| reports[index].file.slot.job = job);
}

#[derive(Default)]
struct Attempts<'a> {
    cases: Vec<&'a Case>,
    retried: bool,
}

fn fold_job(finals: &mut [&mut Batch], earlier: &[&Batch]) {
    let mut targets: HashMap<&str, HashMap<&str, Attempts>> = HashMap::default();
    for batch in earlier {
        let paths = targets.entry(&batch.target).or_default();
        batch.cases.iter().for_each(|case| paths.entry(&case.path).or_default().cases.push(case));
    }
    for batch in finals.iter_mut() {
        let Some(paths) = targets.get_mut(batch.target.as_str()) else { continue };
        for case in &mut batch.cases {
            let Some(attempts) = paths.get_mut(&*case.path) else { continue };
            attempts.retried = true;
            for result in case.results_mut() {
                for attempt in attempts.cases.iter().flat_map(|case| case.results()) {
                    result.flaky |= attempt.flaky || attempt.status.is_failure();
                    result.absorb_facts(attempt);
                }
            }
        }
    }
    // A crash, or a failure of a case that did not come back, could have been any of the tests.
    let vanished = targets.values().flat_map(HashMap::values).filter(|attempts| !attempts.retried);
    let mut unexplained =
        vanished.flat_map(|attempts| attempts.cases.iter().copied()).chain(earlier.iter().flat_map(|b| &b.scoped));
    if unexplained.any(|case| case.status().is_failure()) {
        let cases = finals.iter_mut().flat_map(|batch| &mut batch.cases);
        cases.flat_map(Case::results_mut).for_each(|result| result.flaky = true);
    }
}
