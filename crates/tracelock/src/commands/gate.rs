use std::io::Write;

use tracelock_project::Need;
use tracelock_report::{findings, gate, terminal};

use super::report::Outputs;
use super::{Context, keep};
use crate::args::{AssessArgs, TextOrJson, WithDocuments};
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
    format: TextOrJson,

    #[command(flatten)]
    outputs: Outputs,

    #[command(flatten)]
    inputs: AssessArgs,
}

impl Gate {
    pub fn run(mut self, context: &Context) -> Result<Exit, Failure> {
        let reports = self.outputs.planned()?;
        if self.format == TextOrJson::Json && reports.use_standard_output() {
            return Err(Failure::Usage(
                "--format json already takes standard output; write the report to a file".into(),
            ));
        }
        self.inputs.verdicts_only = reports.is_empty();
        let loaded = context.load(&[&self.inputs, &WithDocuments], Need::EvidenceIfAny)?;
        loaded.require_readable_lock()?;
        let assessment = keep(loaded.assess());
        let demands_lock = !self.inputs.lock.no_lock;
        let gate = keep(tracelock_core::gate::Gate::new(assessment, &loaded.findings, demands_lock));
        if !reports.is_empty() {
            reports.write(assessment, &assessment.gaps())?;
        }

        let limit = if self.all { usize::MAX } else { SHOWN };
        console::notes(|out| {
            findings::write_text(out, gate.warnings(&loaded.findings), limit)?;
            terminal::write_evidence_problems(out, &loaded.evidence, false)
        })?;
        let text = |out: &mut dyn Write| gate::write_text(out, gate, demands_lock, limit);
        match self.format {
            TextOrJson::Json => console::data(|out| gate::write_json(out, gate, &loaded.findings))?,
            TextOrJson::Text if reports.use_standard_output() => console::notes(text)?,
            TextOrJson::Text => console::text(text)?,
        }
        Ok(if gate.has_quarantine() { Exit::Quarantined } else { Exit::failed_if(!gate.passes()) })
    }
}
