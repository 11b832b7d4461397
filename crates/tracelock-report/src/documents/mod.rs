//! Documents and their units: in reports, and as `check`, `coverage` and `spec` print them.

pub mod coverage;
pub mod spec;

use std::io::{self, Write};

use indexmap::IndexMap;
use tracelock_core::Assessment;
use tracelock_core::documents::{Keyword, Summary, TracedUnit, UnitStatus};
use tracelock_core::findings::Finding;
use tracelock_core::model::{EntityId, Model};

use crate::json::objects::objects;
use crate::json::wire::Str;
use crate::markdown::escaped_grid;

objects! {
    /// A document that requirements quote.
    pub struct SourceRow<'a> {
        id: Str<'a>,
        uri: Str<'a>,
        format: Str<'a>,
        sha256?: Option<Str<'a>>,
        summary: Summary,
        keywords?: IndexMap<Keyword, Summary>,
        units: Vec<UnitRow<'a>>,
    }

    pub struct UnitRow<'a> {
        location: Str<'a>,
        text: Str<'a>,
        /// The requirements that account for it.
        claims: Vec<Str<'a>>,
        status: UnitStatus,
        /// It is supported, and by nothing but VERIFIED requirements.
        verified: bool,
        keyword?: Option<Keyword>,
        /// The requirements that quote a part of it, or are drafts.
        also_quoted_by?: Vec<Str<'a>>,
    }
}

fn ids<'a>(model: &'a Model, ids: &[EntityId]) -> Vec<Str<'a>> {
    ids.iter().map(|&id| model[id].id.as_str().into()).collect()
}

fn unit_row<'a>(assessment: &Assessment<'a>, unit: &'a TracedUnit) -> UnitRow<'a> {
    UnitRow {
        location: unit.location.as_str().into(),
        text: unit.text.as_str().into(),
        claims: ids(assessment.model, &unit.claimants),
        status: unit.status,
        verified: unit.is_verified(assessment),
        keyword: unit.keyword,
        also_quoted_by: ids(assessment.model, &unit.others),
    }
}

pub(crate) fn source_rows<'a>(assessment: &Assessment<'a>) -> Vec<SourceRow<'a>> {
    let tracing = &assessment.attribution.options.tracing;
    let rows = assessment.model.setup.sources.iter().zip(0..tracing.scopes.len()).map(|(source, position)| SourceRow {
        id: source.id.value.as_str().into(),
        uri: source.uri.as_str().into(),
        format: source.format.value.as_str().into(),
        sha256: source.sha256.as_deref().map(Into::into),
        summary: Summary::of(tracing.in_scope(position), Some(assessment)),
        keywords: tracing.by_keyword(position, Some(assessment)).into_iter().collect(),
        units: tracing.in_scope(position).map(|unit| unit_row(assessment, unit)).collect(),
    });
    rows.collect()
}

/// Each source, and each keyword that it has.
pub(crate) fn summaries(assessment: &Assessment) -> Vec<(String, Summary)> {
    let tracing = &assessment.attribution.options.tracing;
    let of_source = |(source, position): (&tracelock_core::documents::Source, usize)| {
        let (id, keywords) = (&source.id.value, tracing.by_keyword(position, Some(assessment)).into_iter());
        let keywords: Vec<_> = keywords.map(|(keyword, summary)| (format!("{id} {keyword}"), summary)).collect();
        std::iter::once((id.to_string(), Summary::of(tracing.in_scope(position), Some(assessment)))).chain(keywords)
    };
    assessment.model.setup.sources.iter().zip(0..tracing.scopes.len()).flat_map(of_source).collect()
}

pub(crate) fn summary_lines(assessment: &Assessment) -> impl Iterator<Item = String> {
    let line = |(name, it): (String, Summary)| {
        format!("{name}: {} of {} units accounted for, {} verified", it.accounted, it.total, it.verified)
    };
    summaries(assessment).into_iter().map(line)
}

pub(crate) fn write_summaries(out: &mut dyn Write, summaries: Vec<(String, Summary)>) -> io::Result<()> {
    let rows = summaries.into_iter().map(|(scope, it)| {
        let percent = |percentage: Option<f64>| percentage.map_or("n/a".into(), |it| format!("{it:.2}%"));
        let [total, accounted, supported, unsupported, uncovered] =
            [it.total, it.accounted, it.supported, it.unsupported, it.uncovered].map(|it| it.to_string());
        let verified = format!("{} ({})", it.verified, percent(it.verified_percentage));
        [scope, total, accounted, supported, unsupported, uncovered, percent(it.percentage), verified].map(Str::from)
    });
    escaped_grid(
        out,
        ["Scope", "Units", "Accounted", "Supported", "Unsupported", "Uncovered", "Coverage", "Verified"],
        rows,
    )
}

/// Writes nothing if all is accounted for.
pub(crate) fn write_uncovered(out: &mut dyn Write, assessment: &Assessment) -> io::Result<()> {
    let (model, units) = (assessment.model, &assessment.attribution.options.tracing.units);
    let mut open = units.iter().filter(|unit| unit.status >= UnitStatus::Partial).peekable();
    if open.peek().is_none() {
        return Ok(());
    }
    let rows = open.map(|unit| {
        let how = match (unit.status, ids(model, &unit.others).join(", ")) {
            (UnitStatus::Partial, others) => format!("partly covered by {others}"),
            (_, others) if others.is_empty() => others,
            (_, others) => format!("only out of scope: {others}"),
        };
        [
            model.setup.sources[unit.source].id.value.as_str().into(),
            unit.location.as_str().into(),
            unit.text.as_str().into(),
            how.into(),
        ]
    });
    writeln!(out, "\n## Uncovered units\n")?;
    escaped_grid(out, ["Source", "Location", "Text", "Quoted"], rows)
}

/// A finding in one line, as the `errors` of these commands hold it.
pub fn error_line(finding: &Finding) -> String {
    let place = finding.place.as_ref().map(|place| format!(" ({place})")).unwrap_or_default();
    format!("{}; {}{place}", finding.message, finding.fix)
}
