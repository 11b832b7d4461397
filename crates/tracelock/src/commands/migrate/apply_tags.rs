use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tracelock_core::text::counted;
use tracelock_migrate::references::Fate;
use tracelock_migrate::tags_stage::{Applied, Options, Pytest, Refused, stage};
use tracelock_migrate::worksheet::Opened;
use tracelock_report::json;
use tracelock_report::terminal::{BAD, BOLD, DIM, WARN, safe};

use super::apply::Apply;
use crate::commands::Context;
use crate::console;
use crate::exit::{Exit, Failure};

const LINE_LENGTH: usize = 88;
const UNCHECKED: &str = "--no-collect-check: only the static guards have judged this rewrite, and they cannot see tests that are made at run time. Run the tests, and then `tracelock migrate verify`, before you merge";
const TRUSTED: &str = "--trust-main-guard leaves code out on a best guess; rely on it only together with the collection check or `tracelock migrate verify`";

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "With --stage tags")]
pub struct TagArgs {
    /// The directory that holds the Python sources, where pytest runs [default: this one]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,

    /// Rewrite only the files below this path; may be repeated
    #[arg(long, value_name = "PATH")]
    only: Vec<PathBuf>,

    /// Write the files that are not linked to a refused one
    #[arg(long)]
    partial: bool,

    /// What to do with a test that names several ids and has no decision [default: refuse]
    #[arg(long, value_enum)]
    unassigned: Option<Unassigned>,

    /// Your formatter's line length [default: 88]
    #[arg(long, value_name = "N")]
    line_length: Option<usize>,

    /// Also remove the claims that the decisions leave without a case
    #[arg(long)]
    edit_model: bool,

    /// The interpreter whose pytest collects the tests [default: that of this environment]
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,

    /// More arguments for that pytest, as one shell-quoted string
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true)]
    pytest_args: Option<String>,

    /// Do not prove the rewrite against pytest
    #[arg(long)]
    no_collect_check: bool,

    /// Let the guards pass over code that only an `if __name__ == "__main__":` block runs
    #[arg(long)]
    trust_main_guard: bool,

    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
}

impl TagArgs {
    pub fn root(&self) -> &Path {
        self.root.as_deref().unwrap_or(Path::new("."))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Unassigned {
    Refuse,
    /// It loses its tags
    Drop,
}

impl Apply {
    pub(super) fn apply_tags(&self, context: &Context, opened: &Opened) -> Result<Exit, Failure> {
        let flags = &self.tags;
        let arguments = shlex::split(flags.pytest_args.as_deref().unwrap_or_default());
        let arguments =
            arguments.ok_or_else(|| Failure::Usage("--pytest-args has a quote that is not closed".into()))?;
        let here = std::env::current_dir()?;
        let options = Options {
            root: if flags.root.is_none() && context.root != here { &context.root } else { flags.root() },
            only: &flags.only,
            line_length: flags.line_length.unwrap_or(LINE_LENGTH),
            drop_unassigned: flags.unassigned == Some(Unassigned::Drop),
            trust_main_guard: flags.trust_main_guard,
            partial: flags.partial,
            edit_model: flags.edit_model,
            check: (!flags.no_collect_check)
                .then_some(Pytest { python: flags.python.as_deref(), arguments: &arguments }),
        };
        let (applied, drafts) =
            context.with_project(&[&self.model], |project, request| stage(project, request, opened, &options))?;
        if !(self.dry_run && flags.json) {
            self.write_or_show(drafts)?;
        }
        let listing = |out: &mut dyn Write| write_listing(out, applied, self.verb());
        match (flags.json, self.dry_run) {
            (true, _) => console::data(|out| json::write(out, applied))?,
            (false, true) => console::notes(listing)?,
            (false, false) => console::text(listing)?,
        }
        let risks = [(flags.no_collect_check, UNCHECKED), (flags.trust_main_guard, TRUSTED)];
        console::warnings(
            applied.warnings.iter().map(String::as_str).chain(risks.iter().filter(|it| it.0).map(|it| it.1)),
        )?;
        Ok(Exit::failed_if(!applied.passed))
    }
}

fn write_listing(out: &mut dyn Write, applied: &Applied, verb: &str) -> io::Result<()> {
    for Refused { path, line, guard, reason, fix } in &applied.refused {
        writeln!(out, "{BOLD}{}:{line}:{BOLD:#} {BAD}refused{BAD:#}: [{guard}] {}", safe(path), safe(reason))?;
        writeln!(out, "  {DIM}fix:{DIM:#} {}", safe(fix))?;
    }
    for objection in &applied.objections {
        let lines: Vec<_> = objection.lines().map(safe).collect();
        writeln!(out, "{BAD}refused{BAD:#}: [collection-check] {}", lines.join("\n  "))?;
    }
    applied
        .held_back
        .iter()
        .try_for_each(|it| writeln!(out, "{WARN}held back{WARN:#} {}: {}", safe(&it.path), safe(&it.cause)))?;
    applied.rewritten.iter().try_for_each(|path| writeln!(out, "{verb} {}", safe(path)))?;

    let edits = applied.model_edits.iter().map(|it| match it.edit {
        Fate::Split => format!("{}: split {}, which loses {}", it.entity, it.target, counted(it.loses.len(), "case")),
        edit => format!("{}: {edit} {}", it.entity, it.target),
    });
    for (heading, lines) in [
        ("decided, but not defined in their module; rewrite them by hand", &applied.not_defined),
        ("decided, with no Python test; make each name one id by hand", &applied.without_python_test),
        ("decided, with no id in their source; they count only through claims", &applied.untagged),
        ("what the decisions mean for `verified_by`", &edits.collect()),
    ] {
        if !lines.is_empty() {
            writeln!(out, "\n{BOLD}{heading}{BOLD:#} ({})", lines.len())?;
            lines.iter().try_for_each(|line| writeln!(out, "  {}", safe(line)))?;
        }
    }
    let mut refused: Vec<_> = applied.refused.iter().map(|it| &it.path).collect();
    refused.sort_unstable();
    refused.dedup();
    let (read, written) = (counted(applied.files_read, "Python file"), applied.rewritten.len());
    write!(
        out,
        "\n{read} read: {written} rewritten, {} refused, {} held back",
        refused.len(),
        applied.held_back.len()
    )?;
    for (count, what) in [(applied.already_done, "done already"), (applied.outside_only, "outside --only")] {
        write!(out, "{}", if count > 0 { format!("; {} {what}", counted(count, "case")) } else { String::new() })?;
    }
    applied.collected.iter().try_for_each(|&count| write!(out, "; pytest collected {}", counted(count, "test")))?;
    writeln!(out, "{}", if written > 0 && verb != "rewrote" { " (dry run)" } else { "" })
}
