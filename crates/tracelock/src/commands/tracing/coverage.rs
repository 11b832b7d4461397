use std::path::PathBuf;

use tracelock_core::documents::Summary;
use tracelock_project::Need;
use tracelock_project::documents::coverage::{Demands, measure};
use tracelock_report::documents::coverage;

use super::{Common, Context, Live};
use crate::args::{EvidenceArgs, LockArgs};
use crate::commands::keep;
use crate::console;
use crate::exit::{Exit, Failure};

/// Show how much of each document the requirements account for, and how much of that is verified
#[derive(clap::Args)]
pub struct Coverage {
    /// The least percentage of all units [default: `coverage.minimum`]
    #[arg(long, value_name = "N", value_parser = percentage)]
    min_coverage: Option<f64>,

    /// The least percentage of the new and changed units [default: `coverage.diff_minimum`]
    #[arg(long, value_name = "N", value_parser = percentage)]
    min_diff_coverage: Option<f64>,

    /// An earlier coverage snapshot, which tells what is new, changed or gone
    #[arg(long, alias = "baseline", value_name = "FILE")]
    snapshot: Option<PathBuf>,

    /// Write a coverage snapshot
    #[arg(long, alias = "write-baseline", value_name = "FILE")]
    write_snapshot: Option<PathBuf>,

    /// Accept that units of the snapshot are gone
    #[arg(long = "allow-removals", visible_alias = "allow-removed")]
    allow_removed: bool,

    #[command(flatten)]
    live: Live,

    #[command(flatten)]
    pub(super) common: Common,

    #[command(flatten)]
    evidence: EvidenceArgs,

    #[command(flatten)]
    lock: LockArgs,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.0..=100.0).contains(it)).ok_or("write a number from 0 to 100")
}

impl Coverage {
    pub fn run(&self, context: &Context) -> Result<Exit, Failure> {
        let loaded = context.load(&[&self.common, &self.live, &self.evidence, &self.lock], Need::EvidenceOrLinks)?;
        loaded.require_valid_lock()?;
        let assessment = keep(loaded.assess());
        let demands = Demands {
            minimum: self.min_coverage,
            diff_minimum: self.min_diff_coverage,
            snapshot: self.snapshot.clone(),
            write_snapshot: self.write_snapshot.clone(),
            allow_removed: self.allow_removed,
            wants_identities: self.common.json,
        };
        let measured = keep(measure(assessment, &demands)?);
        if self.common.json {
            console::data(|out| coverage::write_json(out, assessment, measured, self.live.mode()))?;
        } else if !self.common.quiet {
            console::data(|out| coverage::write_text(out, assessment, measured))?;
        }
        let Summary { accounted, total, verified, .. } =
            Summary::of(loaded.options.tracing.units.iter(), Some(assessment));
        let unread = if loaded.evidence.files.is_empty() { " (no results were read)" } else { "" };
        let detail = format!("{accounted} of {total} units accounted for, {verified} verified{unread}");
        self.common.end("coverage", measured.findings.is_empty(), &measured.findings, &detail)
    }
}
