use std::path::PathBuf;

use tracelock_migrate::worksheet::Opened;
use tracelock_project::edit::{self, Draft};

use super::apply_tags::TagArgs;
use crate::args::{EvidenceArgs, InputFormatArgs, ModelArgs};
use crate::commands::Context;
use crate::console;
use crate::exit::{Exit, Failure};

/// Rewrite the tests' tags, or the model's claims, to the owners that a worksheet has decided
///
/// It writes every file or none. The model and the evidence default to those that the worksheet was planned from.
#[derive(clap::Args)]
pub struct Apply {
    worksheet: PathBuf,

    #[arg(long, value_enum)]
    stage: Stage,

    /// Print a unified diff, and write nothing
    #[arg(long)]
    pub(super) dry_run: bool,

    #[command(flatten)]
    pub(super) model: ModelArgs,

    #[command(flatten)]
    pub(super) tags: TagArgs,

    /// Write a `*` where it picks exactly an entity's cases
    #[arg(long, help_heading = "With --stage model")]
    pub(super) compress: bool,

    #[command(flatten, next_help_heading = "With --stage model")]
    pub(super) evidence: EvidenceArgs,

    #[command(flatten)]
    pub(super) format: InputFormatArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Stage {
    /// Make each Python test declare just its owner
    Tags,
    /// Write a claim for each case that only a tag ties to its owner
    Model,
}

impl Apply {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let refuse = |flags: &str| Err(Failure::Usage(format!("{flags} for the other --stage")));
        match self.stage {
            Stage::Tags if self.compress || !self.evidence.evidence.is_empty() => {
                refuse("--compress and --evidence are")
            }
            Stage::Model if self.tags != TagArgs::default() => refuse("--root, --only, --partial and their like are"),
            Stage::Tags => self.apply_tags(context, &self.open()?),
            Stage::Model => self.apply_model(context, &self.open()?),
        }
    }

    fn open(&self) -> Result<Opened, Failure> {
        if !self.dry_run {
            console::warnings(edit::recover(self.tags.root())?.iter())?;
        }
        Ok(Opened::read(&self.worksheet)?)
    }

    pub(super) fn write_or_show(&self, drafts: &[Draft]) -> Result<(), Failure> {
        match self.dry_run {
            true => console::data(|out| drafts.iter().try_for_each(|draft| out.write_all(draft.diff().as_bytes()))),
            false => Ok(edit::commit(self.tags.root(), drafts)?),
        }
    }

    pub(super) fn verb(&self) -> &'static str {
        if self.dry_run { "would rewrite" } else { "rewrote" }
    }
}
