//! What the results store holds, and what a command did to it.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::io::{self, Write};

use tracelock_core::evidence::{Artefact, Case, Report, Status, TestResult};
use tracelock_core::text::{counted, listed};

use crate::json::objects::objects;
use crate::json::wire::Str;
use crate::markdown::escaped_grid;
use crate::terminal::safe;

objects! {
    /// The stored results of one feed, rig and configuration.
    #[derive(Default)]
    pub struct RunRow<'a> {
        feed: Str<'a>,
        environment: Option<Str<'a>>,
        configuration: Option<Str<'a>>,
        ran_at: Str<'a>,
        files: Vec<Str<'a>>,
        formats: Vec<Str<'a>>,
        /// Each stamp that a result has, as `key=value`.
        builds: Vec<Str<'a>>,
        passed: usize,
        /// They passed, but after a failure.
        flaky: usize,
        /// Errors too, and failures outside any case.
        failed: usize,
        skipped: usize,
        /// It was ingested with `--rerun`.
        rerun: bool,
        operator: Option<Str<'a>>,
        artefacts: Cow<'a, [Artefact]>,
    }

    pub struct Ingestion<'a> {
        store: Str<'a>,
        stored: Vec<StoredRow<'a>>,
        /// What `--replace` took out.
        dropped: Vec<RunRow<'a>>,
        /// The results that name no test case.
        unmatched: Vec<Str<'a>>,
    }

    pub struct StoredRow<'a> {
        run: RunRow<'a>,
        replaced: Option<RunRow<'a>>,
        /// The store held just this already.
        unchanged: bool,
        /// The ids whose text has changed since the same bytes were first ingested.
        stale: Vec<Str<'a>>,
    }
}

impl<'a> RunRow<'a> {
    /// As much as the reports tell.
    pub fn of(reports: &'a [Report], is_flaky: impl Fn(&Case, &TestResult) -> bool) -> Self {
        let formats: BTreeSet<_> = reports.iter().map(|report| report.file.format).collect();
        let files = reports.iter().map(|report| report.file.path.as_str().into()).collect();
        let (mut row, mut builds) = (
            Self { files, formats: formats.into_iter().map(Into::into).collect(), ..Self::default() },
            BTreeSet::new(),
        );
        for batch in reports.iter().flat_map(|report| &report.batches) {
            row.failed += batch.scoped.iter().filter(|case| case.status().is_failure()).count();
            for (case, result) in batch.cases.iter().flat_map(|case| case.results().iter().map(move |it| (case, it))) {
                builds.extend(&result.facts.stamps);
                *match result.status {
                    Status::Passed if is_flaky(case, result) => &mut row.flaky,
                    Status::Passed => &mut row.passed,
                    Status::Skipped => &mut row.skipped,
                    Status::Failed | Status::Error => &mut row.failed,
                } += 1;
            }
        }
        Self { builds: builds.into_iter().map(|(key, value)| format!("{key}={value}").into()).collect(), ..row }
    }

    fn tally(&self) -> String {
        let counts =
            [(self.passed, "passed"), (self.flaky, "flaky"), (self.failed, "failed"), (self.skipped, "skipped")];
        listed(counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")))
    }
}

impl fmt::Display for RunRow<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let on = self.environment.as_ref().map(|rig| format!(" on {rig}")).unwrap_or_default();
        let within = self.configuration.as_ref().map(|name| format!(" in {name}")).unwrap_or_default();
        let rerun = if self.rerun { ", declared a rerun" } else { "" };
        let key = format!("{}{on}{within}", self.feed);
        write!(f, "{} ({}, run {}{rerun}): {}", safe(&key), self.formats.join(", "), self.ran_at, self.tally())
    }
}

pub fn write_ingestion(out: &mut dyn Write, ingestion: &Ingestion) -> io::Result<()> {
    for StoredRow { run, replaced, unchanged, .. } in &ingestion.stored {
        writeln!(out, "{} {run}", if *unchanged { "unchanged" } else { "stored" })?;
        replaced.iter().try_for_each(|old| writeln!(out, "  it replaced {old}"))?;
    }
    ingestion.dropped.iter().try_for_each(|row| writeln!(out, "dropped {row}"))?;
    writeln!(out, "the store is {}", safe(&ingestion.store))
}

pub fn write_list(out: &mut dyn Write, store: &str, rows: &[RunRow]) -> io::Result<()> {
    writeln!(out, "{} in {}", counted(rows.len(), "run"), safe(store))?;
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    let rows = rows.iter().map(|row| {
        let [rig, configuration] =
            [&row.environment, &row.configuration].map(|name| name.clone().unwrap_or("—".into()));
        let ran = format!("{}{}", row.ran_at, if row.rerun { " (rerun)" } else { "" });
        [
            row.feed.clone(),
            rig,
            configuration,
            row.formats.join(", ").into(),
            ran.into(),
            row.builds.join(", ").into(),
            row.tally().into(),
        ]
    });
    escaped_grid(out, ["Feed", "Rig", "Configuration", "Format", "Run", "Build", "Results"], rows)
}
