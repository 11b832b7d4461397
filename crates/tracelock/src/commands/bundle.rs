use std::path::PathBuf;

use tracelock_audit::bundle::{self, Choice};
use tracelock_core::text::counted;
use tracelock_report::json;
use tracelock_report::terminal::{BAD, GOOD, safe};

use super::Context;
use crate::args::{AssessArgs, BaselineArgs, TextOrJson, WithDocuments};
use crate::console;
use crate::exit::{Exit, Failure};

#[derive(clap::Subcommand)]
pub enum Bundle {
    Create(Box<Create>),
    Verify(Verify),
}

/// Write one reproducible zip with all that the assessment read, its reports and a SHA-256 manifest
///
/// It exits 0 whatever the gate says, and records that.
#[derive(clap::Args)]
pub struct Create {
    /// The zip to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Add the raw logs among the results, and the artefacts that results name
    #[arg(long, alias = "with-artifacts")]
    with_artefacts: bool,

    #[command(flatten)]
    form: TextOrJson,

    #[command(flatten)]
    baseline: BaselineArgs,

    #[command(flatten)]
    inputs: AssessArgs,
}

/// Check a bundle's manifest, recompute its reports from the bundle alone, and compare
///
/// It runs nothing from the bundle, uses no network, and writes only to a temporary directory. It exits 0 if the
/// bundle is true, even if that is to a gate that failed.
#[derive(clap::Args)]
pub struct Verify {
    /// A zip from `bundle create`
    file: PathBuf,

    /// Compare only the JSON report's verdicts, cases and entities, as for a bundle from another version
    #[arg(long)]
    verdicts_only: bool,

    #[command(flatten)]
    form: TextOrJson,
}

impl Bundle {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        match self {
            Self::Create(command) => command.run(context),
            Self::Verify(command) => command.run(),
        }
    }
}

impl Create {
    fn run(self, context: &Context) -> Result<Exit, Failure> {
        if console::is_standard_output(&self.out) {
            return Err(Failure::Usage("--out takes a file".into()));
        }
        let Context { root, settings, .. } = context;
        let choice = Choice { out: &self.out, root, settings: settings.as_ref(), with_artefacts: self.with_artefacts };
        let (record, files, left_out) = context
            .with_project(&[&self.inputs, &self.baseline, &WithDocuments], |project, request| {
                bundle::create(project, request, &choice)
            })?;
        match self.form.is_json() {
            true => console::data(|out| json::write(out, record))?,
            false => console::text(|out| record.write_text(out))?,
        }
        console::warnings(
            left_out.iter().map(|uri| format!("the artefact {uri} is no file in the project, and is left out")),
        )?;
        console::notes(|out| {
            writeln!(out, "wrote {}: {}", safe(&self.out.to_string_lossy()), counted(*files, "file"))
        })?;
        Ok(Exit::Done)
    }
}

impl Verify {
    fn run(self) -> Result<Exit, Failure> {
        let verified = bundle::verify(&self.file, self.verdicts_only)?;
        let compared = if self.verdicts_only { "the verdicts in report.json are" } else { "its reports are" };
        match self.form.is_json() {
            true => console::data(|out| json::write(out, &verified))?,
            false if verified.holds => console::text(|out| {
                verified.record.iter().try_for_each(|record| record.write_text(out))?;
                let files = counted(verified.files, "file");
                writeln!(
                    out,
                    "\n{GOOD}the bundle holds{GOOD:#}: {files}, as in its manifest; {compared} what its inputs give"
                )
            })?,
            false => console::text(|out| {
                verified.faults.iter().try_for_each(|fault| writeln!(out, "{}", safe(fault)))?;
                writeln!(out, "\n{BAD}the bundle does NOT hold{BAD:#}: {}", counted(verified.faults.len(), "fault"))
            })?,
        }
        Ok(Exit::failed_if(!verified.holds))
    }
}
