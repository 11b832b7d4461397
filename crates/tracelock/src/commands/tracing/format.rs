use serde_json::json;
use tracelock_core::text::counted;
use tracelock_project::Need;
use tracelock_project::edit::Draft;
use tracelock_report::terminal::safe;

use super::{Common, Context};
use crate::console;
use crate::exit::{Exit, Failure};

/// Give requirements.yaml and its definition files their standard layout; comments stay
#[derive(clap::Args)]
pub struct Format {
    /// Write nothing, and exit 1 if a file would change
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    pub(super) common: Common,
}

impl Format {
    pub fn run(&self, context: &Context) -> Result<Exit, Failure> {
        let rewrites = context.load(&[&self.common], Need::NoEvidence)?.reformattings()?;
        rewrites.iter().filter(|_| !self.check).try_for_each(Draft::write)?;
        let (changed, passed): (Vec<_>, _) =
            (rewrites.iter().map(|draft| draft.shown.as_str()).collect(), !self.check || rewrites.is_empty());
        if self.common.json {
            self.common.print_json(passed, json!({"changed": changed}))?;
        } else if !(self.common.quiet && passed) {
            console::text(|out| changed.iter().try_for_each(|path| writeln!(out, "{}", safe(path))))?;
        }
        let what = if self.check { "would change" } else { "changed" };
        self.common.end("format", passed, &[], &format!("{} {what}", counted(changed.len(), "file")))
    }
}
