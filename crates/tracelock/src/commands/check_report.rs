use std::path::PathBuf;

use tracelock_core::text::counted;
use tracelock_project::Error;
use tracelock_report::terminal::{BAD, safe};
use tracelock_report::{check, json};

use crate::console;
use crate::exit::{Exit, Failure};

/// Prove from a JSON report alone that it holds together, and recompute its verdicts
#[derive(clap::Args)]
pub struct CheckReport {
    /// A report of tracelock, or one in the format rules_requirements/report/v2
    file: PathBuf,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl CheckReport {
    pub fn run(self) -> Result<Exit, Failure> {
        let shown = self.file.display().to_string();
        let source = tracelock_project::read_text(&self.file, &shown).map_err(Error::from)?;
        let checked =
            check::check(&source.text).map_err(|why| Failure::Usage(format!("{shown} is not a report: {why}")))?;
        if self.json {
            console::data(|out| json::write(out, &checked))?;
        } else {
            console::text(|out| {
                checked.violations.iter().try_for_each(|text| writeln!(out, "{BAD}violation{BAD:#}: {}", safe(text)))
            })?;
        }
        let (cases, violations) = (counted(checked.cases, "case"), counted(checked.violations.len(), "violation"));
        console::notes(|out| {
            writeln!(
                out,
                "{}: {} recomputed from {cases}; {violations}",
                safe(&shown),
                counted(checked.entities, "verdict")
            )
        })?;
        Ok(Exit::failed_if(!checked.violations.is_empty()))
    }
}
