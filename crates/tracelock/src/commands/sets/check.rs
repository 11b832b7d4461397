use tracelock_core::lock::Drift;
use tracelock_project::{Error, LockState, Need};
use tracelock_report::{findings, json};

use super::Common;
use crate::commands::{Context, keep, note_reading};
use crate::console;
use crate::exit::{Exit, Failure};

/// Check that the lock agrees with the model, and with the targets that ran
#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    common: Common,
}

impl Check {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let loaded = context.load(&self.common.flags(), Need::Evidence)?;
        let file = loaded.lock_file.as_ref().ok_or(Error::NoLockPath)?;
        let drift = match file.sound(&loaded.options.lock_command) {
            Ok(_) => keep(loaded.assess()).drift(true),
            Err(found) if matches!(file.state, LockState::Absent) => found.iter().map(Drift::from).collect(),
            Err(found) => return Err(Error::Invalid("lock", found).into()),
        };
        note_reading(loaded, [])?;
        match self.common.json {
            true => console::data(|out| json::write(out, &drift.iter().map(findings::drift_row).collect::<Vec<_>>()))?,
            false => console::text(|out| findings::write_drift(out, &drift))?,
        }
        Ok(Exit::failed_if(!drift.is_empty()))
    }
}
