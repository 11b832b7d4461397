use std::path::PathBuf;

use tracelock_core::findings::Finding;
use tracelock_project::Request;
use tracelock_report::{annotations, findings, json, terminal};

use super::Context;
use super::listing::Listing;
use crate::args::{EvidenceArgs, ModelArgs, SourceArgs};
use crate::console;
use crate::exit::{Exit, Failure};

/// Find the annotations in source code, and check the ids that they name
///
/// With --evidence, also warn of each test that is tagged in its source but not in the results.
#[derive(clap::Args)]
pub struct Scan {
    /// Print every annotation
    #[arg(long, conflicts_with = "format")]
    list: bool,

    /// Write the annotations as JSON; `-` is standard output
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-")]
    json: Option<PathBuf>,

    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Listing,

    /// Treat warnings as errors
    #[arg(long)]
    strict: bool,

    /// Scan even if the model has errors
    #[arg(long)]
    ignore_model_errors: bool,

    #[command(flatten)]
    sources: SourceArgs,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    evidence: EvidenceArgs,
}

impl Scan {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        self.format.with_refusal(context, self.scan(context))
    }

    fn scan(&self, context: &Context) -> Result<Exit, Failure> {
        let prints_json = self.json.as_deref().is_some_and(console::is_standard_output);
        if prints_json && (self.list || self.format != Listing::Text) {
            return Err(Failure::Usage("two outputs go to standard output; give --json a file".into()));
        }
        let (loaded, found) = context.with_project(&[&self.model, &self.evidence], |project, request| {
            let request = Request { scan: Some(self.sources.choice()), strict: self.strict, ..request.clone() };
            project.check_annotations(&request, self.ignore_model_errors)
        })?;
        let Some(annotated) = &loaded.options.annotated else { return Ok(Exit::CouldNotRun) };
        if self.list {
            console::text(|out| annotations::write_list(out, annotated))?;
        }
        if let Some(path) = &self.json {
            let all: Vec<_> = annotated.all.iter().collect();
            console::data_to(path, |out| json::write_rows(out, &all, |it| annotations::row(it)))?;
        }
        match self.list || prints_json {
            true => console::notes(|out| findings::write_text(out, found, usize::MAX))?,
            false => self.format.print(context, found)?,
        }
        console::notes(|out| {
            if !loaded.evidence.files.is_empty() {
                writeln!(out, "evidence: {}", terminal::evidence_line(&loaded.evidence))?;
            }
            writeln!(out, "code: {}; {}", annotations::line(annotated), findings::tally(found))
        })?;
        Ok(Exit::failed_if(found.iter().any(Finding::is_error)))
    }
}
