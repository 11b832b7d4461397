use std::path::PathBuf;

use tracelock_core::text::counted;
use tracelock_report::{findings, json, terminal};

use super::Context;
use crate::console;
use crate::exit::{Exit, Failure};

/// Check formal test specifications in reStructuredText; exit 1 if one is malformed
#[derive(clap::Args)]
pub struct TestSpec {
    /// The .rst files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Print what each holds, as JSON
    #[arg(long)]
    json: bool,
}

impl TestSpec {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let read = context.with_project(&[], |project, _| Ok(project.read_specifications(&self.files)))?;
        match read {
            Ok(specifications) if self.json => console::data(|out| json::write(out, specifications))?,
            Ok(specifications) => console::text(|out| {
                self.files.iter().zip(specifications).try_for_each(|(path, it)| {
                    writeln!(
                        out,
                        "{}",
                        terminal::safe(&format!(
                            "{}: {} ({})",
                            path.display(),
                            it.title,
                            counted(it.steps.len(), "step")
                        ))
                    )
                })
            })?,
            Err(found) => console::notes(|out| findings::write_text(out, found, usize::MAX))?,
        }
        Ok(Exit::failed_if(read.is_err()))
    }
}
