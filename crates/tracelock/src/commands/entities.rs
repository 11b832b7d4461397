use tracelock_project::Need;
use tracelock_report::entities;

use super::{Context, note_reading};
use crate::args::ModelArgs;
use crate::console;
use crate::exit::{Exit, Failure};

/// List what the model defines: id, type, place and title, with tabs between
#[derive(clap::Args)]
pub struct Entities {
    /// Print JSON, with all fields and links
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    model: ModelArgs,
}

impl Entities {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let loaded = context.load(&[&self.model], Need::NoEvidence)?;
        console::data(|out| entities::write(out, &loaded.model, self.json))?;
        note_reading(loaded, []).map(|()| Exit::Done)
    }
}
