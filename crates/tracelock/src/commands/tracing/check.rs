use serde_json::{Value, json};
use tracelock_core::text::counted;
use tracelock_project::edit::Draft;
use tracelock_project::{Need, documents};
use tracelock_report::terminal::safe;

use super::{Common, Context, Live, error_lines};
use crate::console;
use crate::exit::{Exit, Failure};

/// Check that each quote is in its document; fetches the snapshots that are absent
#[derive(clap::Args)]
pub struct Check {
    /// Rewrite the selectors of quotes whose text has only moved
    #[arg(long)]
    fix: bool,

    #[command(flatten)]
    live: Live,

    #[command(flatten)]
    pub(super) common: Common,
}

impl Check {
    pub fn run(&self, context: &Context) -> Result<Exit, Failure> {
        let load = || context.load(&[&self.common, &self.live], Need::NoEvidence);
        let (mut loaded, mut fixed) = (load()?, Vec::new());
        if self.fix && !loaded.options.tracing.moves.is_empty() {
            loaded.fixes()?.iter().try_for_each(Draft::write)?;
            fixed.extend(
                loaded
                    .options
                    .tracing
                    .moves
                    .iter()
                    .map(|it| format!("{}: the selector is now `{}`", loaded.model[it.entity].id, it.selector)),
            );
            loaded = load()?;
        }
        let (model, tracing) = (&loaded.model, &loaded.options.tracing);
        if self.common.json {
            let identities = documents::identities(model, tracing);
            let keys = |units: &[usize]| units.iter().map(|&unit| identities[unit].0.as_str()).collect::<Value>();
            let evidence: Value =
                tracing.quoted.iter().map(|(id, units)| (model[*id].id.to_string(), keys(units))).collect();
            let rest = json!({"mode": self.live.mode(), "errors": error_lines(&tracing.faults), "evidence": evidence, "fixed": fixed});
            self.common.print_json(tracing.faults.is_empty(), rest)?;
        } else if !self.common.quiet {
            console::text(|out| fixed.iter().try_for_each(|line| writeln!(out, "{}", safe(line))))?;
        }
        let (held, all) = (
            tracing.quoted.iter().map(|(_, units)| units.len()).sum::<usize>(),
            model.entities().map(|(_, it)| it.quotes().len()).sum(),
        );
        let detail =
            format!("{held} of {} found in {}", counted(all, "quote"), counted(model.setup.sources.len(), "source"));
        self.common.end("check", tracing.faults.is_empty(), &tracing.faults, &detail)
    }
}
