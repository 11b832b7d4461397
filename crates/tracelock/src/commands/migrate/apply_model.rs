use tracelock_core::policy::Mode;
use tracelock_core::text::counted;
use tracelock_migrate::model_stage::{Staged, stage};
use tracelock_migrate::worksheet::Opened;
use tracelock_report::terminal::{BAD, safe};

use super::apply::Apply;
use crate::commands::{Context, note_reading};
use crate::console;
use crate::exit::{Exit, Failure};

impl Apply {
    pub(super) fn apply_model(&self, context: &Context, opened: &Opened) -> Result<Exit, Failure> {
        let Staged { loaded, drafts, objections, entities, selectors } = context
            .with_project(&[&self.model, &self.evidence, &self.format], |project, request| {
                stage(project, request, opened, self.compress)
            })?;
        note_reading(loaded, [])?;
        self.write_or_show(drafts)?;
        console::notes(|out| {
            objections.iter().try_for_each(|why| writeln!(out, "{BAD}refused{BAD:#}: {}", safe(why)))?;
            drafts.iter().try_for_each(|draft| writeln!(out, "{} {}", self.verb(), safe(&draft.shown)))?;
            if !objections.is_empty() {
                return writeln!(out, "nothing was written");
            }
            let (claims, cases) = (counted(*selectors, "new claim"), counted(loaded.evidence.case_count(), "case"));
            let entities = if *entities == 1 { "1 entity".into() } else { format!("{entities} entities") };
            writeln!(out, "{claims} of {entities}; under `attribution: model`, no owner of the {cases} changes")?;
            match loaded.model.policy.attribution {
                Mode::Hybrid => writeln!(
                    out,
                    "next: set `attribution: model` and `sets_lock` under `config`, and run `tracelock sets lock --write`"
                ),
                Mode::Model => Ok(()),
            }
        })?;
        Ok(Exit::failed_if(!objections.is_empty()))
    }
}
