use std::path::PathBuf;

use tracelock_core::findings::Severity;
use tracelock_core::text::counted;
use tracelock_migrate::verify::{Options, Remark, verify};
use tracelock_migrate::worksheet::Opened;
use tracelock_report::terminal::safe;
use tracelock_report::{json, terminal};

use crate::args::{EvidenceArgs, InputFormatArgs, ModelArgs};
use crate::commands::Context;
use crate::console;
use crate::exit::{Exit, Failure};

/// Check the results of a run after the rewrite against the worksheet
#[derive(clap::Args)]
pub struct Verify {
    #[arg(long, value_name = "PATH")]
    worksheet: PathBuf,

    /// Results from before the rewrite; every other case must declare what it did there
    #[arg(long, value_name = "PATH", num_args = 1..)]
    baseline: Vec<PathBuf>,

    /// Only warn about the cases of a target that has no result file
    #[arg(long)]
    allow_missing: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    evidence: EvidenceArgs,

    #[command(flatten)]
    format: InputFormatArgs,
}

impl Verify {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let opened = Opened::read(&self.worksheet)?;
        let options = Options { baseline: &self.baseline, allow_missing: self.allow_missing };
        let (outcome, evidence, warnings) = context
            .with_project(&[&self.model, &self.evidence, &self.format], |project, request| {
                verify(project, request, &opened, &options)
            })?;
        let line = |Remark { case, message, expected, found, .. }: &Remark| {
            let found = found.as_ref().map_or("no result".into(), |ids| format!("[{}]", ids.join(", ")));
            safe(&format!("{case}: {message} (expected [{}], found {found})", expected.join(", "))).into_owned()
        };
        let of = |severity| outcome.remarks.iter().filter(move |it| it.severity == severity && !self.json).map(line);
        match self.json {
            true => console::data(|out| json::write(out, outcome))?,
            false => console::text(|out| of(Severity::Error).try_for_each(|line| writeln!(out, "{line}")))?,
        }
        console::warnings(warnings.iter().cloned().chain(of(Severity::Warning)))?;
        console::notes(|out| {
            of(Severity::Info).try_for_each(|line| writeln!(out, "note: {line}"))?;
            terminal::write_evidence_problems(out, evidence, true)?;
            writeln!(out, "evidence: {}", terminal::evidence_line(evidence))?;
            write!(
                out,
                "{} of {} declare exactly their owner",
                outcome.verified,
                counted(outcome.decided, "decided case")
            )?;
            if !self.baseline.is_empty() {
                write!(out, "; {} unchanged, {} new", counted(outcome.unchanged, "other"), outcome.new)?;
            }
            writeln!(
                out,
                "; {}",
                counted(outcome.remarks.iter().filter(|it| it.severity == Severity::Error).count(), "error")
            )
        })?;
        Ok(Exit::failed_if(!outcome.passed))
    }
}
