//! Merges reports into one result per case key, configuration and rig.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::case::add_new;
use super::{Batch, Case, Evidence, Report, ReportFile, ReportId, Slot, Target, TargetId, retries};
use crate::order::natural;

impl Evidence {
    /// The order of `reports` does not matter. Their targets must be canonical labels.
    pub fn new(mut reports: Vec<Report>) -> Self {
        // Of two equal results the first stays, so the most recent must be that one.
        let age = |report: &Report| report.file.stored.as_ref().map(|stored| std::cmp::Reverse(stored.ingested_at));
        reports.par_sort_by(|a, b| age(a).cmp(&age(b)).then_with(|| natural(&a.file.path, &b.file.path)));
        reports.par_iter_mut().enumerate().for_each(|(index, report)| {
            let cases = report.batches.iter_mut().flat_map(|batch| batch.cases.iter_mut().chain(&mut batch.scoped));
            cases.flat_map(Case::results_mut).for_each(|result| result.report = ReportId(index as u32));
        });
        retries::fold(&mut reports);

        let (mut files, mut batches) = (Vec::new(), Vec::new());
        for report in reports {
            let id = ReportId(files.len() as u32);
            batches.extend(report.batches.into_iter().map(|batch| (id, batch)));
            files.push(report.file);
        }
        batches.par_sort_by(|a, b| natural(&a.1.target, &b.1.target));
        let merged: Vec<_> =
            batches.par_chunk_by_mut(|a, b| a.1.target == b.1.target).map(|same| merge_target(same, &files)).collect();

        let total: usize = merged.iter().map(|(_, cases)| cases.len()).sum();
        let (mut cases, mut targets) = (Vec::new(), Vec::with_capacity(merged.len()));
        for (mut target, mut own) in merged {
            let id = TargetId(targets.len() as u32);
            target.scoped.iter_mut().chain(&mut own).for_each(|case| case.target = id);
            target.cases = cases.len() as u32..(cases.len() + own.len()) as u32;
            if cases.is_empty() {
                // Often the first target is the only one, and then nothing is copied.
                cases = own;
                cases.reserve_exact(total - cases.len());
            } else {
                cases.append(&mut own);
            }
            targets.push(target);
        }
        let by_label = targets.iter().zip(0..).map(|(target, id)| (target.label.clone(), TargetId(id))).collect();
        Self { files, passed_over: Vec::new(), feeds: Vec::new(), as_of: None, targets, by_label, cases }
    }
}

fn merge_target(batches: &mut [(ReportId, Batch)], files: &[ReportFile]) -> (Target, Vec<Case>) {
    let mut target = Target { label: batches[0].1.target.clone(), ..Target::default() };
    let mut cases = std::mem::take(&mut batches[0].1.cases);
    for (report, batch) in batches.iter_mut() {
        cases.append(&mut batch.cases);
        target.scoped.append(&mut batch.scoped);
        if !batch.suite_tags.is_empty() {
            add_new(&mut target.suite_tags.get_or_insert((*report, Vec::new())).1, &batch.suite_tags);
        }
    }
    target.lacks = lacking_part(batches.iter().map(|(report, _)| &files[report.index()].slot));
    if batches.len() > 1 {
        cases.par_sort_by(|a, b| natural(&a.path, &b.path));
        cases = merge_equal_paths(cases, files);
    }
    // Beside per-case results, a failed `[target]` says that some run of the target broke down.
    if cases.len() > 1 {
        target.scoped.extend(cases.extract_if(.., |case| case.is_synthetic() && case.status().is_failure()));
    }
    target.scoped.sort_by(|a, b| natural(&a.path, &b.path));
    target.synthetic_only = matches!(cases.as_slice(), [only] if only.is_synthetic());
    (target, cases)
}

/// A shard or run that the directories of the others say there should be.
fn lacking_part<'s>(slots: impl Iterator<Item = &'s Slot>) -> Option<String> {
    let present: BTreeSet<_> = slots.map(|slot| (slot.shard, slot.run)).filter(|part| *part != (None, None)).collect();
    let counts = |part: Option<(u32, u32)>| part.map(|(_, count)| count);
    let layouts: BTreeSet<_> = present.iter().map(|&(shard, run)| (counts(shard), counts(run))).collect();
    let all = |count: Option<u32>| (1..=count.unwrap_or(1)).map(move |index| count.map(|count| (index, count)));
    let mut expected = layouts
        .into_iter()
        .flat_map(|(shards, runs)| all(shards).flat_map(move |shard| all(runs).map(move |run| (shard, run))));
    let (shard, run) = expected.find(|part| !present.contains(part))?;
    let name =
        |(what, part): (&str, Option<(u32, u32)>)| part.map(|(index, count)| format!("{what} {index} of {count}"));
    Some(crate::text::listed([("shard", shard), ("run", run)].into_iter().filter_map(name)))
}

fn merge_equal_paths(sorted: Vec<Case>, files: &[ReportFile]) -> Vec<Case> {
    let mut merged: Vec<Case> = Vec::with_capacity(sorted.len());
    // The executions that the current path was seen in. Each runs a case once, whatever its shards.
    let mut seen = Vec::new();
    for case in sorted {
        let result = case.worst();
        let slot = &files[result.report.index()].slot;
        let shard = slot.shard.filter(|_| case.is_synthetic());
        let setting = result.facts.setting().map(Option::clone);
        let execution = (slot.directory.as_str(), slot.run, slot.shard.is_some(), shard, setting);
        match merged.last_mut().filter(|last| last.path == case.path) {
            Some(last) => {
                last.duplicate |= seen.contains(&execution);
                last.absorb(case);
            }
            None => {
                seen.clear();
                merged.push(case);
            }
        }
        if !seen.contains(&execution) {
            seen.push(execution);
        }
    }
    merged
}
