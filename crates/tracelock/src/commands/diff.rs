use std::path::{Path, PathBuf};

use clap::ValueEnum;
use tracelock_audit::diff::{self, markdown, text};
use tracelock_history::WORKTREE;
use tracelock_report::json;

use super::{Context, keep};
use crate::args::{AssessArgs, BaselineArgs};
use crate::console;
use crate::exit::{Exit, Failure};

/// Show what a change did to the model, the verdicts, the locks and the policy, and whether it lowered the bar
///
/// OLD and NEW are git revisions, or two JSON reports. Results that git does not hold count on both sides.
#[derive(clap::Args)]
pub struct Diff {
    /// A revision, or a JSON report
    old: String,

    /// A revision, or a JSON report
    #[arg(default_value = WORKTREE)]
    new: String,

    /// How to print it; Markdown suits a pull request
    #[arg(long, value_enum, default_value = "text")]
    format: Form,

    /// Print only the changed entities, as a JSON list
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Exit 1 if anything has changed
    #[arg(long)]
    exit_code: bool,

    /// Exit 1 on this
    #[arg(long, value_enum)]
    fail_on: Option<FailOn>,

    /// The same as -C
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,

    #[command(flatten)]
    baseline: BaselineArgs,

    #[command(flatten)]
    inputs: AssessArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FailOn {
    /// Something that stood in the way is gone, though no test has passed in its place
    Lowered,
}

impl Diff {
    pub fn run(mut self, context: &Context) -> Result<Exit, Failure> {
        self.inputs.verdicts_only = true;
        let elsewhere = self.root.as_ref().map(|root| context.moved_to(root)).transpose()?;
        let (context, sides) = (elsewhere.as_ref().unwrap_or(context), [&*self.old, &*self.new]);
        let diff = match sides.map(|side| side.ends_with(".json") || Path::new(side).is_file()) {
            [true, true] => {
                let (old, new) =
                    rayon::join(|| diff::read_report(self.old.as_ref()), || diff::read_report(self.new.as_ref()));
                keep(diff::of_reports((&self.old, old?), (&self.new, new?)))
            }
            [false, false] => context.with_project(&[&self.inputs, &self.baseline], |project, request| {
                diff::of_revisions(project, request, sides)
            })?,
            _ => {
                return Err(Failure::Usage(
                    "a report can be compared only with a report; name two, or two revisions".into(),
                ));
            }
        };
        match self.format {
            _ if self.json => console::data(|out| json::write(out, &diff.entities))?,
            Form::Text => console::text(|out| text::write(out, diff))?,
            Form::Json => console::data(|out| json::write(out, diff))?,
            Form::Markdown => console::data(|out| markdown::write(out, diff))?,
        }
        console::notes(|out| text::write_counts(out, diff))?;
        let is_lowered = self.fail_on == Some(FailOn::Lowered) && !diff.lowered.is_empty();
        Ok(Exit::failed_if(is_lowered || (self.exit_code && !diff.is_empty())))
    }
}
