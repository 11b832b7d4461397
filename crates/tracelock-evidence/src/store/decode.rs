//! A stored run from its file. Anything but the very text that was written is damage.

use std::sync::Arc;

use tracelock_core::Text;
use tracelock_core::evidence::{Batch, Case, Detail, Facts, Report, ReportFile, Slot, Stored, TestResult};
use tracelock_core::model::Fingerprint;
use tracelock_core::specification::Stated;

use super::wire::{FactsLine, Header, Line, ReportLine, ResultLine};
use super::{GONE, Run, SCHEMA, checksum};
use crate::formats;

#[derive(Debug)]
pub struct Damage {
    pub line: u32,
    pub cause: String,
    /// It may be sound, in a format that is yet to come.
    pub is_newer: bool,
}

/// `None` for a run that was replaced or removed.
pub fn decode(text: &str) -> Result<Option<Run>, Damage> {
    let fail = |line: usize, cause: String| Damage { line: line as u32, cause, is_newer: false };
    if text.trim_end() == GONE.trim_end() {
        return Ok(None);
    }
    let first = serde_json::from_str::<serde_json::Value>(text.lines().next().unwrap_or_default()).unwrap_or_default();
    if let Some(schema) = first["run"]["schema"].as_str().filter(|schema| *schema != SCHEMA) {
        return Err(Damage {
            is_newer: true,
            ..fail(1, format!("it is in the format {schema}, which takes a newer tracelock"))
        });
    }
    let (body, last) = text.split_at(text.trim_end().rfind('\n').map_or(0, |at| at + 1));
    let Ok(Line::End(stated)) = serde_json::from_str(last) else {
        return Err(fail(text.lines().count().max(1), "it is cut off, or has something after its end".into()));
    };
    if stated != checksum(body) {
        return Err(fail(1, "it has been changed since it was written".into()));
    }

    let mut lines = body.lines().zip(1..).map(|(line, number)| {
        serde_json::from_str(line).map(|line| (line, number)).map_err(|error| fail(number, error.to_string()))
    });
    let Some((Line::Run(header), _)) = lines.next().transpose()? else {
        return Err(fail(1, "it does not start with `run`".into()));
    };
    let (mut run, mut facts) = (Run { header: *header, reports: Vec::new(), failures: Vec::new() }, Arc::default());
    for line in lines {
        let (line, number) = line?;
        add(&mut run, &mut facts, line).ok_or_else(|| fail(number, "this line is out of place".into()))?;
    }
    Ok(Some(run))
}

fn add(run: &mut Run, facts: &mut Arc<Facts>, line: Line) -> Option<()> {
    match line {
        Line::Failure(failure) => run.failures.push(failure),
        Line::Report(line) => run.reports.push(Report { file: file(*line, &run.header)?, batches: Vec::new() }),
        Line::Text(id, fingerprint) => {
            run.reports.last_mut()?.file.stored.as_mut()?.texts.push((id.into(), Fingerprint::parse(&fingerprint)?));
        }
        Line::Target(line) => {
            let batch = Batch { target: line.label.into(), suite_tags: line.suite_tags, ..Batch::default() };
            run.reports.last_mut()?.batches.push(batch);
        }
        Line::Facts(line) => *facts = Arc::new((*line).into()),
        Line::Result(line) => {
            let batch = run.reports.last_mut()?.batches.last_mut()?;
            let (is_scoped, case) = (line.target_scope, case(line, facts.clone()));
            match batch.cases.last_mut() {
                _ if is_scoped => batch.scoped.push(case),
                Some(last) if last.path == case.path => last.absorb(case),
                _ => batch.cases.push(case),
            }
        }
        Line::Run(_) | Line::End(_) | Line::Gone(_) => return None,
    }
    Some(())
}

fn file(line: ReportLine, header: &Header) -> Option<ReportFile> {
    let ReportLine { path, format, digest, job, date, feed, bazel_target, attempt, directory, run, shard } = line;
    Some(ReportFile {
        path,
        slot: Slot { target: bazel_target.map(Into::into), job, attempt, directory, run, shard },
        date,
        format: formats::named(&format)?.name(),
        stored: Some(Stored { ingested_at: header.ingested_at, digest, texts: Vec::new() }),
        feed: feed.map(Into::into),
        ..ReportFile::default()
    })
}

impl From<FactsLine> for Facts {
    fn from(line: FactsLine) -> Self {
        let [level, file, configuration, rig, unit] =
            [line.level, line.file, line.configuration, line.environment, line.unit].map(|text| text.map(Text::from));
        let (tags, labels) = (line.tags.into(), line.labels.into());
        let stated = Some(Stated { behaviour: line.behaviour, specification: line.test_spec });
        let stated = stated.filter(|stated| *stated != Stated::default()).map(Box::new);
        Self {
            tags,
            versions: line.versions,
            stated,
            labels,
            names_test: line.names_test,
            is_per_row: line.per_row,
            level,
            file,
            stamps: line.build,
            configuration,
            rig,
            unit,
        }
    }
}

fn case(line: ResultLine, facts: Arc<Facts>) -> Case {
    let ResultLine {
        status, name, namesake, duplicate, flaky, line, reason, message, measurements, provenance, ..
    } = line;
    let has_detail = reason.is_some() || !message.is_empty() || !measurements.is_empty() || provenance.is_some();
    let detail =
        || Detail { message: message.into(), reason, measurements: measurements.into(), provenance, yielded_to: None };
    let result =
        TestResult { flaky, line, detail: has_detail.then(detail).map(Box::new), ..TestResult::new(status, facts) };
    let mut case = Case::new(name.into(), result);
    case.duplicate = duplicate;
    namesake.into_iter().for_each(|ordinal| case.number_as_namesake(ordinal));
    case
}
