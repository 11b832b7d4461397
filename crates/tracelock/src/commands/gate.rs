use std::io::Write;
use std::path::{Path, PathBuf};

use tracelock_core::gate::Baseline;
use tracelock_core::source::SourceFile;
use tracelock_project::{Error, Need};
use tracelock_report::ci::Remark;
use tracelock_report::{findings, gate, terminal};

use super::listing::Listing;
use super::report::Outputs;
use super::{Context, keep};
use crate::args::{AssessArgs, BaselineArgs, ScanArgs, WithDocuments};
use crate::console;
use crate::exit::{Exit, Failure};

const SHOWN: usize = 5;

/// Pass only if the evidence proves every requirement in scope; the command for CI
///
/// The gate also fails on any failing case, unreadable result file, unknown id or error, and if the lock has
/// drifted or is needed but missing. Draft, proposed, obsolete and unsupported requirements are out of scope.
#[derive(clap::Args)]
pub struct Gate {
    /// Show every shortfall and file, not only the first few of each kind
    #[arg(long)]
    all: bool,

    /// How to print the outcome
    #[arg(long, value_enum, default_value = "text")]
    format: Listing,

    /// Also write the shortfalls and warnings as SARIF, for code scanning
    #[arg(long, value_name = "PATH")]
    sarif: Option<PathBuf>,

    #[command(flatten)]
    baseline: BaselineArgs,

    /// Write today's shortfalls to FILE, one on each line, and accept them
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,

    #[command(flatten)]
    outputs: Outputs,

    #[command(flatten)]
    inputs: AssessArgs,

    #[command(flatten)]
    scan: ScanArgs,
}

impl Gate {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let (format, sarif) = (self.format, self.sarif.clone());
        let outcome = self.decide(context);
        if let (Some(path), Err(Failure::Project(Error::Invalid(_, found)))) = (&sarif, &outcome) {
            Listing::Sarif.write_remarks(context, path, found.iter().map(Remark::from).collect())?;
        }
        format.with_refusal(context, outcome)
    }

    fn decide(mut self, context: &Context) -> Result<Exit, Failure> {
        let reports = self.outputs.planned()?;
        if self.format != Listing::Text && reports.use_standard_output() {
            return Err(Failure::Usage("--format already takes standard output; write the report to a file".into()));
        }
        if self.sarif.as_deref().is_some_and(console::is_standard_output) {
            return Err(Failure::Usage("--sarif takes a file; for standard output, pass --format sarif".into()));
        }
        self.inputs.verdicts_only = reports.is_empty();
        let loaded = context.load(&[&self.inputs, &self.baseline, &self.scan, &WithDocuments], Need::EvidenceIfAny)?;
        loaded.require_readable_lock()?;
        let assessment = keep(loaded.assess());
        let demands_lock = !self.inputs.lock.no_lock;
        let mut gate = tracelock_core::gate::Gate::new(assessment, &loaded.findings, demands_lock);
        if let Some(path) = &self.write_baseline {
            write_baseline(&mut gate, path)?;
        }
        let gate = keep(gate);
        if !reports.is_empty() {
            reports.write(loaded, assessment, keep(assessment.gaps()), || gate)?;
        }

        let remarks = || Remark::of_gate(gate, &loaded.findings);
        self.sarif.iter().try_for_each(|path| Listing::Sarif.write_remarks(context, path, remarks()))?;

        let limit = if self.all { usize::MAX } else { SHOWN };
        let text = |out: &mut dyn Write| gate::write_text(out, gate, limit);
        // GitHub's runner obeys commands on both streams, so there users' text goes into annotations alone.
        if self.format != Listing::Github {
            console::notes(|out| {
                findings::write_text(out, gate.warnings(&loaded.findings), limit)?;
                terminal::write_evidence_problems(out, &loaded.evidence, false)
            })?;
        }
        if self.format.is_for_ci() {
            self.format.write_remarks(context, Path::new("-"), remarks())?;
        }
        match self.format {
            Listing::Json => console::data(|out| gate::write_json(out, gate, &loaded.findings))?,
            Listing::Text if !reports.use_standard_output() => console::text(text)?,
            Listing::Github => console::notes(|out| gate::write_counts(out, gate))?,
            Listing::Text | Listing::Gitlab | Listing::Sarif => console::notes(text)?,
        }
        Ok(if gate.has_quarantine() { Exit::Quarantined } else { Exit::failed_if(!gate.passes()) })
    }
}

/// Leaves the file as it is while the gate cannot see all shortfalls, since the list would lose lines that are needed.
fn write_baseline(gate: &mut tracelock_core::gate::Gate<'static>, path: &Path) -> Result<(), Failure> {
    if console::is_standard_output(path) {
        return Err(Failure::Usage("--write-baseline takes a file".into()));
    }
    if let Some(blind) = gate.shortfalls.iter().find(|it| !it.kind.may_be_in_baseline()) {
        return console::warnings([format!("{} is not written: no baseline accepts `{}`", path.display(), blind.kind)]);
    }
    let text: String = gate.baseline_lines().into_iter().map(|line| line + "\n").collect();
    console::data_to(path, |out| out.write_all(text.as_bytes()))?;
    gate.hold_against(keep(Baseline { source: SourceFile::new(&path.to_string_lossy(), text) }));
    Ok(())
}
