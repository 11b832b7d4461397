use std::path::PathBuf;

use tracelock_report::{findings, json, terminal};

use super::Context;
use crate::args::{LockArgs, ModelArgs, TextOrJson};
use crate::console;
use crate::exit::{Exit, Failure};

/// Check the model and its lock, without evidence
#[derive(clap::Args)]
pub struct Validate {
    /// Model files or directories; the same as --model
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    lock: LockArgs,

    /// Treat warnings as errors
    #[arg(long)]
    strict: bool,

    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// A file with the targets that exist, one on each line; naming any other is an error
    #[arg(long, value_name = "FILE")]
    known_targets: Option<PathBuf>,

    /// Also write the outcome as JUnit XML [default: $XML_OUTPUT_FILE]
    #[arg(long, value_name = "PATH")]
    junit: Option<PathBuf>,
}

impl Validate {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let loaded = context.with_project(&[&self.model, &self.lock], |project, request| {
            let mut request = request.clone();
            request.model.extend(self.paths);
            request.strict = self.strict;
            project.validate(&request, self.known_targets.as_deref())
        })?;
        let found = &loaded.findings;
        if self.json || self.format == TextOrJson::Json {
            console::data(|out| {
                json::write_rows(out, &found.iter().collect::<Vec<_>>(), |finding| findings::row(finding))
            })?;
        } else {
            console::text(|out| findings::write_text(out, found, usize::MAX))?;
        }
        let from_bazel = || std::env::var_os("XML_OUTPUT_FILE").filter(|path| !path.is_empty()).map(PathBuf::from);
        if let Some(path) = self.junit.or_else(from_bazel) {
            console::data_to(&path, |out| findings::write_junit(out, found))?;
        }
        console::notes(|out| {
            writeln!(out, "model: {}; {}", terminal::model_line(&loaded.model), findings::tally(found))
        })?;
        Ok(Exit::failed_if(found.iter().any(|finding| finding.is_error())))
    }
}
