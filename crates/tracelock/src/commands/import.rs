use std::io::{self, Write};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tracelock_core::text::listed;
use tracelock_exchange::import::{self, Options, Outcome, Side};
use tracelock_project::edit;
use tracelock_report::terminal::{BAD, safe};

use super::Context;
use crate::args::ModelArgs;
use crate::console;
use crate::exit::{Exit, Failure};

/// Read requirements from Excel, CSV or ReqIF into a YAML model, or merge what has changed since the last import
#[derive(clap::Args)]
pub struct Import {
    /// A .xlsx, .csv, .reqif or .reqifz file
    file: PathBuf,

    /// The directory for the model's files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// The field that a column or attribute holds, or `custom` or `ignore`; it is saved, and may be repeated
    #[arg(long, value_name = "COLUMN=FIELD", value_parser = pair)]
    map: Vec<(String, String)>,

    /// A TOML file that maps columns, kinds and values; it is saved for later imports
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,

    /// Whose value stands where both sides changed a field [default: report the clash]
    #[arg(long, value_name = "SIDE", value_parser = side())]
    prefer: Option<Side>,

    /// Delete what came from this source, and is no longer in it
    #[arg(long)]
    delete_removed: bool,

    /// Print the diff, and write nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    model: ModelArgs,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.rsplit_once('=').map(|(column, field)| (column.trim().into(), field.trim().into()));
    parts.ok_or("write COLUMN=FIELD, such as 'Object Text=description'")
}

fn side() -> impl TypedValueParser<Value = Side> {
    PossibleValuesParser::new(["ours", "theirs"]).map(|name| if name == "ours" { Side::Ours } else { Side::Theirs })
}

impl Import {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let Self { file, out, map: columns, mapping, prefer, delete_removed, dry_run, model } = self;
        let options = Options { file, out, mapping, columns, prefer, delete_removed };
        let outcome = context.with_project(&[&model], |project, request| {
            let mut outcome = import::draft(project, request, &options)?;
            if !dry_run {
                outcome.drafts.append(&mut outcome.kept);
                edit::commit(&context.root, &outcome.drafts)?;
            }
            Ok(outcome)
        })?;
        if dry_run {
            console::data(|out| outcome.drafts.iter().try_for_each(|draft| out.write_all(draft.diff().as_bytes())))?;
        }
        console::warnings(&outcome.warnings)?;
        console::notes(|out| write_summary(out, outcome, dry_run))?;
        Ok(Exit::failed_if(!outcome.clashes.is_empty()))
    }
}

fn write_summary(out: &mut dyn Write, outcome: &Outcome, is_dry_run: bool) -> io::Result<()> {
    let Outcome { added, changed, unchanged, deleted, removed, clashes, settings, .. } = outcome;
    settings.iter().try_for_each(|setting| writeln!(out, "config: {}", safe(setting)))?;
    changed.iter().try_for_each(|(id, keys)| writeln!(out, "changed {}: {}", safe(id), safe(&listed(keys))))?;
    deleted.iter().try_for_each(|id| writeln!(out, "deleted {}", safe(id)))?;
    removed.iter().try_for_each(|id| writeln!(out, "not in the file: {}", safe(id)))?;
    clashes.iter().try_for_each(|clash| writeln!(out, "{BAD}clash{BAD:#}: {}", safe(clash)))?;
    let rest = [(deleted.len(), "deleted"), (removed.len(), "not in the file"), (clashes.len(), "in a clash")];
    let rest: String = rest.iter().filter(|it| it.0 > 0).map(|(count, what)| format!(", {count} {what}")).collect();
    let end = if is_dry_run { "; nothing was written" } else { "" };
    writeln!(out, "{added} added, {} changed, {unchanged} unchanged{rest}{end}", changed.len())?;
    if !removed.is_empty() {
        let how = match outcome.is_own_export {
            true => "do so in the model, since an export may be filtered or old",
            false => "import again with --delete-removed",
        };
        writeln!(out, "next: to delete what is not in the file, {how}")?;
    }
    if !clashes.is_empty() {
        writeln!(out, "next: make both sides agree, or import again with --prefer ours or --prefer theirs")?;
    }
    Ok(())
}
