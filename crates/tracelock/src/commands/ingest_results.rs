use std::path::PathBuf;

use jiff::tz::Offset;
use tracelock_core::text::listed;
use tracelock_project::store::ingest::{Ingest, Ingested};
use tracelock_report::terminal::{self, WARN, safe};
use tracelock_report::{json, stored};

use super::Context;
use super::results::row;
use crate::args::{IngestorArgs, InputFormatArgs, ModelArgs};
use crate::console;
use crate::exit::{Exit, Failure};

/// Store test results, bound to the present text of their test cases and requirements
///
/// They go to .tracelock/results, beside tracelock.toml or else in the model, where they can be committed. A report
/// replaces the stored one of its feed, rig and configuration. If any file is refused, nothing is stored.
#[derive(clap::Args)]
#[command(mut_arg("model", |arg| arg.num_args(1)), mut_arg("format", |arg| arg.long("evidence-format").visible_alias("format").help("Read the files as this format").hide_possible_values(false)))]
pub struct IngestResults {
    /// Result files, directories or globs
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Store all the files as one run of this feed [default: each under its path]
    #[arg(long, value_name = "NAME")]
    feed: Option<String>,

    /// Drop the other stored results of this sort (records, session logs or unit tests) and configuration
    #[arg(long)]
    replace: bool,

    /// Refuse a record or scenario that names no test case
    #[arg(long)]
    strict: bool,

    /// The tests were run again, although the report is the same as before
    #[arg(long)]
    rerun: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    format: InputFormatArgs,

    #[command(flatten)]
    ingestors: IngestorArgs,

    #[command(flatten)]
    facts: Facts,
}

#[derive(clap::Args)]
#[command(next_help_heading = "For results that do not say")]
struct Facts {
    /// The rig
    #[arg(long, value_name = "ID")]
    environment: Option<String>,

    /// The configuration; the results then count only there
    #[arg(long, value_name = "ID")]
    config: Option<String>,

    /// The level that the tests provide
    #[arg(long)]
    level: Option<String>,

    /// The commit that was tested
    #[arg(long, value_name = "COMMIT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    build_commit: Option<String>,

    /// Who ran the tests
    #[arg(long, value_name = "NAME")]
    operator: Option<String>,

    /// A raw log, whose path and hash are stored; may be repeated
    #[arg(long, value_name = "FILE", alias = "artifact")]
    artefact: Vec<PathBuf>,

    /// The zone of times that have none, as in Robot's reports: Z or +HH:MM [default: Z]
    #[arg(long, value_name = "OFFSET", allow_hyphen_values = true, value_parser = offset)]
    utc_offset: Option<Offset>,
}

fn offset(text: &str) -> Result<Offset, &'static str> {
    let parsed = || jiff::fmt::strtime::parse("%:z", text).ok()?.offset();
    if text.eq_ignore_ascii_case("Z") { Some(Offset::UTC) } else { parsed() }.ok_or("write Z, or an offset like +02:00")
}

impl IngestResults {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let Self { files, feed, replace, strict, rerun, facts, .. } = self;
        let Facts {
            environment,
            config: configuration,
            level,
            build_commit,
            operator,
            artefact: artefacts,
            utc_offset,
        } = facts;
        let ingest = Ingest {
            feed,
            level,
            environment,
            configuration,
            build_commit,
            operator,
            artefacts,
            utc_offset,
            replace,
            strict,
            rerun,
        };
        let Ingested { model, store, runs, dropped, unmatched, remarks } =
            context.with_project(&[&self.model, &self.format, &self.ingestors], |project, request| {
                project.ingest(&tracelock_project::Request { evidence: files, ..request.clone() }, &ingest)
            })?;

        let outcome = stored::Ingestion {
            store: store.into(),
            stored: runs
                .iter()
                .map(|it| stored::StoredRow {
                    run: row(&it.run),
                    replaced: it.replaced.as_ref().map(row),
                    unchanged: it.is_unchanged,
                    stale: it.stale.iter().map(Into::into).collect(),
                })
                .collect(),
            dropped: dropped.iter().map(row).collect(),
            unmatched: unmatched.iter().map(Into::into).collect(),
        };
        console::data(
            |out| if self.json { json::write(out, &outcome) } else { stored::write_ingestion(out, &outcome) },
        )?;
        let stale = runs.iter().filter(|it| !it.stale.is_empty()).map(|it| {
            let (key, ids) = (&it.run.header.key, listed(&it.stale));
            format!("{key} was ingested before, so it stays stale for {ids}; if the tests did run again, add --rerun")
        });
        let unmatched = unmatched.iter().map(|what| format!("unmatched: {what}; it counts for nothing"));
        let warnings: Vec<_> = stale.chain(remarks.iter().cloned()).chain(unmatched).collect();
        console::notes(|out| {
            let (shown, more) = warnings.split_at(warnings.len().min(5 * console::FINDINGS_SHOWN));
            shown.iter().try_for_each(|warning| writeln!(out, "{WARN}warning{WARN:#}: {}", safe(warning)))?;
            if !more.is_empty() {
                writeln!(out, "… and {} more; --json lists them", more.len())?;
            }
            writeln!(out, "model: {}", terminal::model_line(model))
        })?;
        Ok(Exit::Done)
    }
}
