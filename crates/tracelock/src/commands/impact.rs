use tracelock_audit::impact;
use tracelock_report::json;

use super::Context;
use crate::args::{AssessArgs, SourceArgs, TextOrJson, WithDocuments};
use crate::console;
use crate::exit::{Exit, Failure};

/// List the requirements to verify again after the changes since a git revision, with the reasons and their tests
///
/// It follows changes to requirement text, quoted sources, annotated code and tests, committed or not.
#[derive(clap::Args)]
pub struct Impact {
    /// A commit, a branch or a tag
    #[arg(value_name = "REF")]
    revision: String,

    #[command(flatten)]
    form: TextOrJson,

    #[command(flatten)]
    inputs: AssessArgs,

    #[command(flatten, next_help_heading = "Source code")]
    sources: SourceArgs,
}

impl Impact {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let impact = context.with_project(&[&self.inputs, &self.sources, &WithDocuments], |project, request| {
            impact::since(project, request, &self.revision)
        })?;
        match self.form.is_json() {
            true => console::data(|out| json::write(out, impact))?,
            false => console::text(|out| impact::text::write(out, impact))?,
        }
        Ok(Exit::Done)
    }
}
