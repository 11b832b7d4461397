mod check;
mod lock;
mod show;

use super::Context;
use crate::args::{EvidenceArgs, Flags, InputFormatArgs, LockPathArgs, ModelArgs};
use crate::exit::{Exit, Failure};

#[derive(clap::Subcommand)]
pub enum Sets {
    Lock(lock::Lock),
    Check(check::Check),
    Show(show::Show),
}

impl Sets {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        match self {
            Self::Lock(command) => command.run(context),
            Self::Check(command) => command.run(context),
            Self::Show(command) => command.run(context),
        }
    }
}

#[derive(clap::Args)]
struct Common {
    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    evidence: EvidenceArgs,

    #[command(flatten)]
    format: InputFormatArgs,

    #[command(flatten)]
    lock: LockPathArgs,
}

impl Common {
    fn flags(&self) -> [&dyn Flags; 4] {
        [&self.model, &self.evidence, &self.format, &self.lock]
    }
}
