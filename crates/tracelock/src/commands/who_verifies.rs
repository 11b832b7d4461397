use tracelock_core::model::Kind;
use tracelock_report::views::trace;

use super::Context;
use super::view::{ViewArgs, chosen};
use crate::exit::{Exit, Failure};

/// List the tests of a requirement or a component, whatever their status
#[derive(clap::Args)]
pub struct WhoVerifies {
    /// An id, a qualified name or a name
    #[arg(value_name = "REF")]
    reference: String,

    #[command(flatten)]
    view: ViewArgs,
}

impl WhoVerifies {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        self.view.run(context, |assessment| {
            let kinds = [Kind::Requirement, Kind::Need, Kind::Mitigation, Kind::Component];
            let id = chosen(assessment.model, &self.reference, &kinds)?;
            let found = || trace::verifiers(assessment, id, false);
            self.view.print(found, |out| trace::write(out, found(), false)).map(|()| Exit::Done)
        })
    }
}
