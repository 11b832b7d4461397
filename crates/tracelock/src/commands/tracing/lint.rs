use serde_json::json;
use tracelock_core::model::Kind;
use tracelock_core::text::counted;
use tracelock_project::extensions;
use tracelock_project::validate::Validation;
use tracelock_report::findings;

use super::{Common, Context, error_lines};
use crate::console;
use crate::exit::{Exit, Failure};

/// Check the model as `validate` does, and ask each extension to describe itself; no document is read
#[derive(clap::Args)]
pub struct Lint {
    #[command(flatten)]
    pub(super) common: Common,
}

impl Lint {
    pub fn run(&self, context: &Context) -> Result<Exit, Failure> {
        let loaded = &context
            .with_project(&[&self.common], |project, request| project.validate(request, &Validation::default()))?
            .loaded;
        let (mut errors, warnings): (Vec<_>, Vec<_>) = loaded.findings.iter().cloned().partition(|it| it.is_error());
        errors.extend(extensions::describe(&loaded.model.setup));
        let (items, sources) = (
            counted(loaded.model.of_kind(Kind::Requirement).count(), "item"),
            counted(loaded.model.setup.sources.len(), "source"),
        );
        let message = format!(
            "{items} in {}, {sources}; {}",
            counted(loaded.model.file_count, "file"),
            counted(errors.len(), "error")
        );
        if self.common.json {
            self.common.print_json(errors.is_empty(), json!({"message": message, "errors": error_lines(&errors)}))?;
        } else if !self.common.quiet {
            console::notes(|out| findings::write_text(out, &warnings, console::FINDINGS_SHOWN))?;
        }
        self.common.end("lint", errors.is_empty(), &errors, &message)
    }
}
