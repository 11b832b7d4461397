//! `migrate`: plan, apply, verify.

mod apply;
mod apply_model;
mod apply_tags;
mod plan;
mod verify;

use super::Context;
use crate::exit::{Exit, Failure};

#[derive(clap::Subcommand)]
pub enum Migrate {
    Plan(plan::Plan),
    Apply(apply::Apply),
    Verify(verify::Verify),
}

impl Migrate {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        match self {
            Self::Plan(command) => command.run(context),
            Self::Apply(command) => command.run(context),
            Self::Verify(command) => command.run(context),
        }
    }
}
