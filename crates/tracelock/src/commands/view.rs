//! What the views share: their inputs, and how they print.

use std::io::{self, Write};

use tracelock_core::Assessment;
use tracelock_core::model::{EntityId, Field, Kind, Model};
use tracelock_core::suggest;
use tracelock_project::Need;
use tracelock_report::json;

use super::{Context, keep, note_reading};
use crate::args::{AssessArgs, Flags};
use crate::console;
use crate::exit::Failure;

#[derive(clap::Args)]
pub struct ViewArgs {
    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    inputs: AssessArgs,
}

impl ViewArgs {
    /// Has `show` print the assessment, and then says what was read.
    pub fn run<T>(
        &self,
        context: &Context,
        show: impl FnOnce(&'static Assessment<'static>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let loaded = context.load(&[&self.inputs as &dyn Flags], Need::EvidenceOrLinks)?;
        loaded.require_valid_lock()?;
        let assessment = keep(loaded.assess());
        let outcome = show(assessment)?;
        note_reading(loaded, &assessment.issues).map(|()| outcome)
    }

    pub fn print<J: serde::Serialize>(
        &self,
        as_json: impl FnOnce() -> J,
        as_text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        console::data(|out| if self.json { json::write(out, &as_json()) } else { as_text(out) })
    }
}

/// The entity of these `kinds` that the user named, if the lens shows it.
pub fn chosen(model: &Model, typed: &str, kinds: &[Kind]) -> Result<EntityId, Failure> {
    let id = model.lookup(typed, kinds).map_err(Failure::Usage)?;
    match model.lens.shows(id) {
        true => Ok(id),
        false => Err(Failure::Usage(format!("{} lies outside what --config or --plan names", model[id].id))),
    }
}

/// Refuses a `--status` that no requirement has or could have.
pub fn check_status(model: &Model, typed: Option<&str>) -> Result<(), Failure> {
    use tracelock_core::model::{Lifecycle, TESTED_STATUSES};
    let used = model.of_kind(Kind::Requirement).filter_map(|(_, entity)| entity.text(Field::Status));
    check_value("--status", typed, TESTED_STATUSES.iter().chain(Lifecycle::NAMES).copied().chain(used))
}

/// A mistyped filter would select nothing, and so find nothing wrong.
pub fn check_value<'v>(flag: &str, typed: Option<&str>, known: impl Iterator<Item = &'v str>) -> Result<(), Failure> {
    let Some(typed) = typed else { return Ok(()) };
    let known: std::collections::BTreeSet<_> = known.collect();
    match known.contains(typed) {
        true => Ok(()),
        false if known.is_empty() => {
            Err(Failure::Usage(format!("{flag} `{typed}` selects nothing, as no requirement has one")))
        }
        false => Err(Failure::Usage(format!("{flag} `{typed}` selects nothing; {}", suggest::one_of(typed, known)))),
    }
}
