use tracelock_report::{cases, terminal};

use super::{Context, chosen_targets};
use crate::args::{EvidenceArgs, InputFormatArgs};
use crate::console;
use crate::exit::{Exit, Failure};

/// List the cases in the evidence, with the keys that claims and locks use
///
/// The columns are key, status, declared ids, flags and source file. No model is read.
#[derive(clap::Args)]
pub struct Cases {
    #[command(flatten)]
    evidence: EvidenceArgs,

    #[command(flatten)]
    format: InputFormatArgs,

    /// Only this target; may be repeated
    #[arg(long, value_name = "LABEL")]
    target: Vec<String>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Cases {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let evidence = context
            .with_project(&[&self.evidence, &self.format], |project, request| project.evidence(request, None))?;
        let targets = chosen_targets(evidence, &self.target, "")?;
        console::data(|out| cases::write_cases(out, evidence, &targets, self.json))?;
        console::notes(|out| {
            terminal::write_evidence_problems(out, evidence, true)?;
            writeln!(out, "evidence: {}", terminal::evidence_line(evidence))
        })?;
        Ok(Exit::Done)
    }
}
