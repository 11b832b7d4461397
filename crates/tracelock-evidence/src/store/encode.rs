//! A run as JSON Lines.

use std::borrow::Cow;

use rayon::prelude::*;
use tracelock_core::Text;
use tracelock_core::evidence::{Case, Facts, ReportFile, TestResult};

use super::wire::{FactsLine, Line, ReportLine, ResultLine, TargetLine};
use super::{Run, checksum};

fn push(bytes: &mut Vec<u8>, line: &Line) {
    // Nothing in a line can fail to be written to memory.
    let _ = serde_json::to_writer(&mut *bytes, line);
    bytes.push(b'\n');
}

fn string(text: &Option<Text>) -> Option<String> {
    text.as_deref().map(Into::into)
}

impl Run {
    /// The text of the run's file, and its checksum.
    pub fn encode(&self) -> (String, String) {
        let mut bytes = Vec::new();
        push(&mut bytes, &Line::Run(Box::new(self.header.clone())));
        self.failures.iter().for_each(|failure| push(&mut bytes, &Line::Failure(failure.clone())));
        for report in &self.reports {
            push(&mut bytes, &report_line(&report.file));
            for (id, fingerprint) in report.file.stored.iter().flat_map(|stored| &stored.texts) {
                push(&mut bytes, &Line::Text(id.as_str().into(), fingerprint.to_string().into()));
            }
            for batch in &report.batches {
                let target = TargetLine { label: batch.target.to_string(), suite_tags: batch.suite_tags.clone() };
                push(&mut bytes, &Line::Target(target));
                let parts: Vec<_> = batch.cases.par_chunks(4096).map(|cases| results(cases, false)).collect();
                parts.iter().chain([&results(&batch.scoped, true)]).for_each(|part| bytes.extend_from_slice(part));
            }
        }
        let mut text = String::from_utf8(bytes).unwrap_or_default();
        let (checksum, mut end) = (checksum(&text), Vec::new());
        push(&mut end, &Line::End(checksum.clone()));
        text.push_str(&String::from_utf8_lossy(&end));
        (text, checksum)
    }
}

fn report_line(ReportFile { path, slot, date, format, stored, feed, .. }: &ReportFile) -> Line<'static> {
    Line::Report(Box::new(ReportLine {
        path: path.clone(),
        format: format.to_string(),
        digest: stored.as_ref().map(|stored| stored.digest.clone()).unwrap_or_default(),
        job: slot.job.clone(),
        date: *date,
        feed: string(feed),
        bazel_target: string(&slot.target),
        attempt: slot.attempt,
        directory: slot.directory.clone(),
        run: slot.run,
        shard: slot.shard,
    }))
}

fn results(cases: &[Case], target_scope: bool) -> Vec<u8> {
    let (mut bytes, mut last) = (Vec::new(), None);
    for (case, result) in cases.iter().flat_map(|case| case.results().iter().map(move |result| (case, result))) {
        if last.replace(&result.facts) != Some(&result.facts) {
            push(&mut bytes, &facts_line(&result.facts));
        }
        push(&mut bytes, &result_line(case, result, target_scope));
    }
    bytes
}

fn facts_line(facts: &Facts) -> Line<'static> {
    let Facts { tags, versions, stated, labels, is_per_row, names_test, level, file, stamps, configuration, rig, unit } =
        facts;
    let stated = stated.as_deref().cloned().unwrap_or_default();
    Line::Facts(Box::new(FactsLine {
        versions: versions.clone(),
        behaviour: stated.behaviour,
        test_spec: stated.specification,
        tags: tags.to_vec(),
        labels: labels.to_vec(),
        names_test: *names_test,
        per_row: *is_per_row,
        level: string(level),
        file: string(file),
        build: stamps.clone(),
        configuration: string(configuration),
        environment: string(rig),
        unit: string(unit),
    }))
}

fn result_line<'a>(case: &'a Case, result: &'a TestResult, target_scope: bool) -> Line<'a> {
    Line::Result(ResultLine {
        status: result.status,
        name: case.name().into(),
        namesake: case.path[case.name().len()..].trim_matches([' ', '[', ']']).parse().ok(),
        target_scope,
        duplicate: case.duplicate,
        flaky: result.flaky,
        line: result.line,
        reason: result.reason(),
        message: result.message().into(),
        measurements: Cow::Borrowed(result.measurements()),
        provenance: result.detail.as_ref().and_then(|detail| detail.provenance.clone()),
    })
}
