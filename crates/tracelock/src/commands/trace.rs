use tracelock_core::model::Kind;
use tracelock_report::views::trace;

use super::Context;
use super::view::{ViewArgs, chosen};
use crate::exit::{Exit, Failure};

/// Show an entity with all that is one link away, and how its tests fared
#[derive(clap::Args)]
pub struct Trace {
    /// An id, a qualified name or a name
    #[arg(value_name = "REF")]
    reference: String,

    /// Show only the links, not how the tests fared
    #[arg(long)]
    linked_only: bool,

    #[command(flatten)]
    view: ViewArgs,
}

impl Trace {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        self.view.run(context, |assessment| {
            let id = chosen(assessment.model, &self.reference, Kind::ALL)?;
            let with_results = !self.linked_only && !assessment.evidence.files.is_empty();
            let found = || trace::trace(assessment, id, with_results);
            self.view.print(found, |out| trace::write(out, found(), with_results)).map(|()| Exit::Done)
        })
    }
}
