use tracelock_core::model::{ASILS, Entity, Field, Kind, SILS, USAGE};
use tracelock_core::text::{counted, listed};
use tracelock_report::terminal::{BAD, safe};
use tracelock_report::views::depth;

use super::Context;
use super::view::{ViewArgs, check_status};
use crate::console;
use crate::exit::{Exit, Failure};

/// Count the levels at which each requirement has active tests; their results play no part
#[derive(clap::Args)]
pub struct VerificationDepth {
    /// Only the requirements with this SIL or ASIL
    #[arg(long, value_name = "LEVEL", ignore_case = true, value_parser = [SILS, ASILS].concat())]
    sil: Option<String>,

    /// Only the requirements with this status
    #[arg(long)]
    status: Option<String>,

    /// Exit 1 if a requirement has fewer levels than this, or if none is selected
    #[arg(long, value_name = "N")]
    min_levels: Option<usize>,

    #[command(flatten)]
    view: ViewArgs,
}

impl VerificationDepth {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let rows = self.view.run(context, |assessment| {
            check_status(assessment.model, self.status.as_deref())?;
            let chosen = assessment.model.of_kind(Kind::Requirement).filter(|(_, entity)| self.selects(entity));
            let rows: Vec<_> = chosen.map(|(id, _)| depth::row(assessment, id)).collect();
            self.view.print(|| &rows, |out| depth::write(out, &rows)).map(|()| rows)
        })?;
        let Some(least) = self.min_levels else { return Ok(Exit::Done) };
        let shallow: Vec<_> = rows.iter().filter(|row| row.count < least).map(|row| &row.id).collect();
        let failure = match shallow.len() {
            0 if rows.is_empty() => "no requirement is selected, so a pass would prove nothing".into(),
            0 => return Ok(Exit::Done),
            count => format!(
                "{} with fewer than {}: {}",
                counted(count, "requirement"),
                counted(least, "level"),
                listed(shallow)
            ),
        };
        console::notes(|out| writeln!(out, "{BAD}error{BAD:#}: --min-levels: {}", safe(&failure)))
            .map(|()| Exit::CheckFailed)
    }

    fn selects(&self, entity: &Entity) -> bool {
        let has_level = |wanted: &String| {
            [Field::Sil, Field::Asil]
                .iter()
                .any(|&it| entity.text(it).is_some_and(|own| own.eq_ignore_ascii_case(wanted)))
        };
        entity.text(Field::Type) != Some(USAGE)
            && self.sil.as_ref().is_none_or(has_level)
            && self.status.as_deref().is_none_or(|status| entity.text(Field::Status) == Some(status))
    }
}
