use std::path::PathBuf;

use tracelock_core::text::counted;
use tracelock_exchange::{Format, export};
use tracelock_project::Need;
use tracelock_report::terminal::safe;

use super::{Context, keep, note_reading};
use crate::args::AssessArgs;
use crate::console;
use crate::exit::{Exit, Failure};

/// Write the model and its verdicts as Excel, CSV or ReqIF, or a sheet for manual tests
#[derive(clap::Args)]
pub struct Export {
    /// A .xlsx, .csv, .reqif or .reqifz file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Write a sheet of the manual tests, or of those in --plan; filled in, it is evidence
    #[arg(long)]
    manual: bool,

    /// Replace a file that is no earlier export of the model, such as a sheet with results in it
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    inputs: AssessArgs,
}

impl Export {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        Format::of(&self.out)?;
        let shown = self.out.display().to_string();
        if !self.force && if self.manual { self.out.exists() } else { export::is_anothers(&self.out) } {
            let why = "exists, and may hold results or requirements of its own";
            return Err(Failure::Usage(format!("{shown} {why}; name another file, or pass --force")));
        }
        let loaded =
            context.load(&[&self.inputs], if self.manual { Need::NoEvidence } else { Need::EvidenceOrLinks })?;
        let (file, noun) = if self.manual {
            note_reading(loaded, [])?;
            (export::manual_tests(loaded, &self.out)?, "manual test")
        } else {
            loaded.require_valid_lock()?;
            let assessment = keep(loaded.assess());
            note_reading(loaded, &assessment.issues)?;
            (export::model(loaded, assessment, &self.out)?, "item")
        };
        console::data_to(&self.out, |out| out.write_all(&file.bytes))?;
        console::notes(|out| writeln!(out, "wrote {} with {}", safe(&shown), counted(file.count, noun)))?;
        Ok(Exit::Done)
    }
}
