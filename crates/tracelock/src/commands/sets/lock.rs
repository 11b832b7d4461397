use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;
use tracelock_core::key;
use tracelock_core::text::{counted, listed};
use tracelock_project::relock::{Edits, Relocked};
use tracelock_report::json;
use tracelock_report::terminal::{self, WARN, safe};

use super::Common;
use crate::commands::{Context, note_reading};
use crate::console;
use crate::exit::{Exit, Failure};

/// How many changes of each kind are listed once they are written; version control shows the rest.
const SHOWN_WHEN_WRITTEN: usize = 50;

/// Pin each set's cases and each entity's text; without --write, only show what would change
///
/// --rename, --remove and --reviewed read no evidence, unless --evidence or --allow-removals is given too.
/// Git conflict markers in the lock are resolved.
#[derive(clap::Args)]
pub struct Lock {
    /// Write the lock
    #[arg(long)]
    write: bool,

    /// Drop the cases that a target ran without; and all cases of each TARGET, even if it did not run
    #[arg(long, value_name = "TARGET", num_args = 0..)]
    allow_removals: Option<Vec<String>>,

    /// Accept the present text of these entities, whose tests have been checked against it
    #[arg(long, value_name = "ID", num_args = 1.., value_delimiter = ',')]
    reviewed: Vec<String>,

    /// Rename a case (TARGET#PATH), a target or an entity in the lock; may be repeated
    #[arg(long, value_names = ["OLD", "NEW"], num_args = 2)]
    rename: Vec<String>,

    /// Drop these cases (TARGET#PATH) or targets from the lock
    #[arg(long, value_name = "CASE", num_args = 1..)]
    remove: Vec<String>,

    /// Write here instead of to the lock that was read
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,

    #[command(flatten)]
    common: Common,
}

impl Lock {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let edits = Edits {
            renames: self.rename.as_chunks().0.iter().map(|[old, new]| (old.clone(), new.clone())).collect(),
            removals: self.remove,
            reviewed: self.reviewed,
            allow_removals: self.allow_removals,
            out: self.out,
        };
        let relocked =
            context.with_project(&self.common.flags(), |project, request| project.relock(request, &edits))?;
        let prints_lock = self.write && console::is_standard_output(&relocked.path);
        if prints_lock {
            console::data(|out| out.write_all(relocked.text().as_bytes()))?;
        } else if self.write {
            relocked.write()?;
        }
        if self.common.json && !prints_lock {
            let kept = relocked.kept.iter().map(|kept| key::join(&kept.target, &kept.entry.path));
            let suspect: Vec<_> = relocked.loaded.model.ids_of(&relocked.suspect).collect();
            let outcome = json!({
                "lock": relocked.shown, "written": self.write, "changes": relocked.changes, "kept": kept.collect::<Vec<_>>(), "suspect": suspect,
            });
            console::data(|out| json::write(out, &outcome))?;
        } else if !prints_lock {
            let limit = if self.write { SHOWN_WHEN_WRITTEN } else { usize::MAX };
            console::text(|out| terminal::lock::write_changes(out, &relocked.changes, &relocked.kept, limit))?;
        }
        note_reading(&relocked.loaded, [])?;
        console::notes(|out| write_outcome(out, relocked, self.write)).map(|()| Exit::Done)
    }
}

fn write_outcome(out: &mut dyn Write, relocked: &Relocked, written: bool) -> io::Result<()> {
    let Relocked { loaded, kept, suspect, .. } = relocked;
    let command = &loaded.options.lock_command;
    if !kept.is_empty() {
        let mut idle: Vec<&str> =
            kept.iter().filter(|kept| !kept.target_ran).map(|kept| kept.target.as_str()).collect();
        idle.dedup();
        let drop_all = command.relock(&[&["--allow-removals"], &idle[..]].concat());
        let what = format!("{} kept; if they are meant to go, run {drop_all}", counted(kept.len(), "removal"));
        writeln!(out, "{WARN}warning{WARN:#}: {}", safe(&what))?;
    }
    if !suspect.is_empty() {
        let ids = || loaded.model.ids_of(suspect);
        let review = command.edit(&["--reviewed"].into_iter().chain(ids().take(12)).collect::<Vec<_>>());
        let what = format!("reworded and still suspect: {}; check their tests, then run {review}", listed(ids()));
        writeln!(out, "{WARN}warning{WARN:#}: {}", safe(&what))?;
    }
    let changes = counted(relocked.changes.len(), "change");
    let conflict = if relocked.resolved_conflict { ", with both sides of its conflict joined" } else { "" };
    let lock = format!("{}: {}{conflict}", safe(&relocked.shown), counted(relocked.content.case_count(), "case"));
    match written {
        true => writeln!(out, "{lock}; {changes} written"),
        false if relocked.changes.is_empty() && !relocked.resolved_conflict => writeln!(out, "{lock}; up to date"),
        false => writeln!(out, "{lock}; {changes} to make, once you add --write"),
    }
}
