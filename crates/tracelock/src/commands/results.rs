use tracelock_project::store::{Key, Run};
use tracelock_report::json;
use tracelock_report::stored::{self, RunRow};

use super::Context;
use crate::args::ModelArgs;
use crate::console;
use crate::exit::{Exit, Failure};

#[derive(clap::Subcommand)]
pub enum Results {
    /// Show what is stored, by feed, rig and configuration
    List(Common),
    /// Drop the stored results of a feed
    Remove {
        /// As `results list` shows it
        feed: String,

        /// Only those of this rig
        #[arg(long, value_name = "ID")]
        environment: Option<String>,

        /// Only those of this configuration
        #[arg(long, value_name = "ID")]
        config: Option<String>,

        #[command(flatten)]
        common: Common,
    },
}

#[derive(clap::Args)]
#[command(mut_arg("model", |arg| arg.num_args(1)))]
pub struct Common {
    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    model: ModelArgs,
}

pub(super) fn row(run: &Run) -> RunRow<'_> {
    let (header, key) = (&run.header, &run.header.key);
    RunRow {
        feed: key.feed.as_str().into(),
        environment: key.environment.as_deref().map(Into::into),
        configuration: key.configuration.as_deref().map(Into::into),
        ran_at: format!("{:.0}", header.ran_at).into(),
        rerun: header.rerun,
        operator: header.operator.as_deref().map(Into::into),
        artefacts: header.artefacts.as_slice().into(),
        ..RunRow::of(&run.reports, |case, result| run.is_flaky(case, result))
    }
}

impl Results {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        match self {
            Self::List(common) => {
                let (store, entries) =
                    context.with_project(&[&common.model], |project, request| project.stored(request))?;
                let rows: Vec<_> = entries.iter().map(|entry| row(&entry.run)).collect();
                console::data(|out| {
                    if common.json { json::write(out, &rows) } else { stored::write_list(out, store, &rows) }
                })?;
            }
            Self::Remove { feed, environment, config, common } => {
                let key = Key { feed, environment, configuration: config };
                let removed =
                    context.with_project(&[&common.model], |project, request| project.remove_stored(request, &key))?;
                let rows: Vec<_> = removed.iter().map(|entry| row(&entry.run)).collect();
                console::data(|out| match common.json {
                    true => json::write(out, &rows),
                    false => rows.iter().try_for_each(|row| writeln!(out, "removed {row}")),
                })?;
            }
        }
        Ok(Exit::Done)
    }
}
