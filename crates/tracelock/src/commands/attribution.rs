use clap::ValueEnum;
use tracelock_project::Need;
use tracelock_report::{cases, findings};

use super::{Context, chosen_targets, keep, note_reading};
use crate::args::{EvidenceArgs, LockArgs, ModelArgs};
use crate::console;
use crate::exit::{Exit, Failure};

/// Show which entity each case counts for
///
/// The columns are key, owner, via, declared ids, status and quarantine.
#[derive(clap::Args)]
pub struct Attribution {
    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    evidence: EvidenceArgs,

    #[command(flatten)]
    lock: LockArgs,

    /// Only this target; may be repeated
    #[arg(long, value_name = "LABEL")]
    target: Vec<String>,

    /// Only the cases that count for nobody
    #[arg(long)]
    unowned: bool,

    /// How to print the cases
    #[arg(long, value_enum, default_value = "tsv")]
    format: Format,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Print instead the claims that would pick the cases which only a tag ties to an entity
    #[arg(long)]
    suggest: bool,

    /// Exit 1 on a quarantine, a missing case, an unreadable file, lock drift or an error
    #[arg(long)]
    check: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Tsv,
    Json,
}

impl Attribution {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let loaded = context.load(&[&self.model, &self.evidence, &self.lock], Need::Evidence)?;
        loaded.require_valid_lock()?;
        let assessment = keep(loaded.assess());
        let attribution = &assessment.attribution;
        let targets = chosen_targets(&loaded.evidence, &self.target, &loaded.model.policy.main_repo)?;
        let ids = targets.iter().flat_map(|target| target.case_ids());
        let ids: Vec<_> = ids.filter(|&id| !self.unowned || !attribution.decision(id).is_owned()).collect();
        let write = if self.suggest { cases::write_suggestions } else { cases::write_owners };
        console::data(|out| write(out, attribution, &ids, self.json || self.format == Format::Json))?;

        if !self.check {
            return note_reading(loaded, &assessment.issues).map(|()| Exit::Done);
        }
        let drift = assessment.drift(false);
        note_reading(loaded, assessment.issues.iter().filter(|issue| !issue.is_drift()))?;
        console::notes(|out| findings::write_drift(out, &drift))?;
        Ok(Exit::failed_if(!drift.is_empty()))
    }
}
