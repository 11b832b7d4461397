//! What `coverage` prints.

use std::io::{self, Write};

use indexmap::IndexMap;
use serde::Serialize;
use tracelock_core::Assessment;
use tracelock_core::documents::{Measured, Summary};

use super::{UnitRow, error_line, summaries, unit_row, write_summaries, write_uncovered};
use crate::Sink;
use crate::json::Object;

#[derive(Serialize)]
struct KeyedUnit<'a> {
    uri: &'a str,
    format: &'a str,
    #[serde(flatten)]
    row: UnitRow<'a>,
    fingerprint: &'a str,
}

fn overall(assessment: &Assessment) -> Summary {
    Summary::of(assessment.attribution.options.tracing.units.iter(), Some(assessment))
}

pub fn write_text(out: &mut dyn Write, assessment: &Assessment, measured: &Measured) -> io::Result<()> {
    let changed = measured.diff.clone().map(|diff| ("Changed".into(), diff));
    writeln!(out, "# Source coverage")?;
    write_uncovered(out, assessment)?;
    writeln!(out, "\n## Summary\n")?;
    write_summaries(
        out,
        std::iter::once(("Overall".into(), overall(assessment))).chain(summaries(assessment)).chain(changed).collect(),
    )?;
    writeln!(out)
}

pub fn write_json(out: &mut Sink, assessment: &Assessment, measured: &Measured, mode: &str) -> io::Result<()> {
    let (sources, tracing) = (&assessment.model.setup.sources, &assessment.attribution.options.tracing);
    let ids = || sources.iter().map(|source| source.id.value.as_str()).enumerate();
    let of_sources: IndexMap<_, _> =
        ids().map(|(at, id)| (id, Summary::of(tracing.in_scope(at), Some(assessment)))).collect();
    let keywords = ids().map(|(at, id)| (id, IndexMap::<_, _>::from_iter(tracing.by_keyword(at, Some(assessment)))));
    let mut object = Object::new(out);
    object.field("passed", &measured.findings.is_empty())?;
    object.field("version", &1)?;
    object.field("type", &"requirements-coverage")?;
    object.field("mode", &mode)?;
    object.field("overall", &overall(assessment))?;
    object.field("sources", &of_sources)?;
    object.field("keywords", &keywords.filter(|(_, each)| !each.is_empty()).collect::<IndexMap<_, _>>())?;
    object.field("diff", &measured.diff)?;
    object.field("removed", &measured.removed)?;
    object.field("errors", &measured.findings.iter().map(error_line).collect::<Vec<_>>())?;
    let units = tracing.units.iter().zip(&measured.identities).map(|(unit, (key, fingerprint))| {
        let source = &sources[unit.source];
        (
            key,
            KeyedUnit { uri: &source.uri, format: &source.format.value, row: unit_row(assessment, unit), fingerprint },
        )
    });
    object.field("units", &units.collect::<IndexMap<_, _>>())?;
    object.finish()
}
