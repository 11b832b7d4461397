use tracelock_project::{Need, relock};
use tracelock_report::cases;
use tracelock_report::terminal::safe;

use super::Common;
use crate::commands::{Context, keep, note_reading};
use crate::console;
use crate::exit::{Exit, Failure};

/// List the members of one entity's set
///
/// The columns are state, case, via, selector, level and reason.
#[derive(clap::Args)]
pub struct Show {
    /// A requirement, need or mitigation
    id: String,

    #[command(flatten)]
    common: Common,
}

impl Show {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let loaded = context.load(&self.common.flags(), Need::Evidence)?;
        let id = relock::verifiable(&loaded.model, &self.id)?;
        let assessment = keep(loaded.assess());
        console::data(|out| cases::write_set(out, assessment, id, self.common.json))?;
        let unusable = loaded.lock_file.as_ref().and_then(|file| file.sound(&loaded.options.lock_command).err());
        let about_it = assessment.issues.iter().filter(|issue| issue.entities.contains(&loaded.model[id].id));
        note_reading(loaded, unusable.iter().flatten().chain(about_it))?;
        let caveat = if unusable.is_some() { ", without the lock" } else { "" };
        console::notes(|out| writeln!(out, "{} is {}{caveat}", safe(&self.id), assessment.status(id)))?;
        Ok(Exit::Done)
    }
}
