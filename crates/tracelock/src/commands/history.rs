use std::io::{self, Write};

use tracelock_audit::diff::text::write_entity;
use tracelock_core::model::Kind;
use tracelock_history::{Commit, Repository, WORKTREE};
use tracelock_project::Error;
use tracelock_report::json;
use tracelock_report::terminal::{BOLD, DIM, safe};

use super::Context;
use crate::args::{ModelArgs, TextOrJson};
use crate::console;
use crate::exit::{Exit, Failure};

/// Show the commits that changed a requirement or another entity, field by field, newest first
#[derive(clap::Args)]
pub struct History {
    /// Its id; it need not exist any longer
    id: String,

    /// Show at most this many commits
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<std::num::NonZeroUsize>,

    #[command(flatten)]
    form: TextOrJson,

    #[command(flatten)]
    model: ModelArgs,
}

impl History {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let commits = context.with_project(&[&self.model], |project, request| {
            let repository = Repository::required(project)?;
            let commits =
                repository.history(project, request, Some(&self.id), self.limit.map_or(usize::MAX, Into::into))?;
            if commits.is_empty() {
                repository.model_at(project, request, WORKTREE)?.lookup(&self.id, Kind::ALL).map_err(Error::Usage)?;
            }
            Ok(commits)
        })?;
        match self.form.is_json() {
            true => console::data(|out| json::write(out, commits))?,
            false => console::text(|out| commits.iter().try_for_each(|commit| write_commit(out, commit)))?,
        }
        console::warnings(commits.is_empty().then(|| format!("no commit holds {} yet", self.id)))?;
        Ok(Exit::Done)
    }
}

fn write_commit(out: &mut dyn Write, Commit { commit, author, date, subject, changes }: &Commit) -> io::Result<()> {
    writeln!(out, "{BOLD}{commit:.10}  {}{BOLD:#}\n{DIM}{date}  {}{DIM:#}", safe(subject), safe(author))?;
    changes.iter().try_for_each(|change| write_entity(out, change, true))?;
    writeln!(out)
}
