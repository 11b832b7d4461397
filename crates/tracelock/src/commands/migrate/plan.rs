use std::path::{Path, PathBuf};

use tracelock_core::text::{counted, listed};
use tracelock_migrate::plan::plan;
use tracelock_migrate::worksheet::{Opened, markdown};
use tracelock_report::json;

use crate::args::{EvidenceArgs, InputFormatArgs, ModelArgs};
use crate::commands::{Context, note_reading};
use crate::console;
use crate::exit::{Exit, Failure};

/// List the cases that count for several entities, on a worksheet where people decide
///
/// Without --out, --json or --md, the worksheet goes to standard output.
#[derive(clap::Args)]
pub struct Plan {
    /// Write the worksheet as YAML; call it NAME.rrplan
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,

    /// Write the worksheet as JSON; `-` is standard output
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-")]
    json: Option<PathBuf>,

    /// Write the worksheet as Markdown, for review; `-` is standard output
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-")]
    md: Option<PathBuf>,

    /// Keep the decisions of this worksheet, for the cases that are still contested
    #[arg(long, value_name = "WORKSHEET")]
    merge: Option<PathBuf>,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    evidence: EvidenceArgs,

    #[command(flatten)]
    format: InputFormatArgs,
}

impl Plan {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let out = self.out.clone().or_else(|| (self.json.is_none() && self.md.is_none()).then(|| "-".into()));
        console::distinct_outputs([&out, &self.json, &self.md].into_iter().flatten())?;
        [&out, &self.json].into_iter().flatten().try_for_each(|path| self.spare_decisions(path))?;
        if let Some(path) = self.md.as_ref().filter(|path| path.is_file() && Opened::read(path).is_ok()) {
            return Err(Failure::Usage(format!("{} is a worksheet; give --md a file of its own", path.display())));
        }
        let earlier = self.merge.as_deref().map(Opened::read).transpose()?;
        let planned = context.with_project(&[&self.model, &self.evidence, &self.format], |project, request| {
            plan(project, request, earlier.as_ref().map(|it| &it.worksheet))
        })?;
        let merged = [&out, &self.json].into_iter().flatten().find(|path| self.is_merged(path));
        if let Some(path) = merged.filter(|_| !planned.unseen_targets.is_empty()) {
            return Err(Failure::Usage(format!(
                "{} would lose its decisions for {}, whose results are missing or broken; pass those results too, or write to another file",
                path.display(),
                listed(&planned.unseen_targets)
            )));
        }
        if let Some(path) = &out {
            let text =
                earlier.as_ref().map(|it| it.source.text.as_str()).filter(|text| !text.trim_start().starts_with('{'));
            console::data_to(path, |out| out.write_all(planned.worksheet.to_yaml(text).as_bytes()))?;
        }
        self.json.iter().try_for_each(|path| console::data_to(path, |out| json::write(out, &planned.worksheet)))?;
        self.md.iter().try_for_each(|path| console::data_to(path, |out| markdown::write(out, planned)))?;

        note_reading(&planned.loaded, [])?;
        let unseen = listed(planned.without_evidence.iter().map(|(target, _)| target));
        let unseen =
            (!unseen.is_empty()).then(|| format!("targets without evidence, about which nothing is decided: {unseen}"));
        console::warnings(planned.warnings.iter().chain(&unseen))?;
        console::notes(|out| writeln!(out, "{}", planned.summary_line()))?;
        Ok(Exit::Done)
    }

    fn is_merged(&self, path: &Path) -> bool {
        self.merge.as_ref().is_some_and(|merged| merged.canonicalize().ok() == path.canonicalize().ok())
    }

    /// Decisions are people's work, and no plan may write over them unasked.
    fn spare_decisions(&self, path: &Path) -> Result<(), Failure> {
        let why = match path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0).then(|| Opened::read(path)) {
            Some(Ok(it)) if it.worksheet.summary.decided > 0 => {
                format!("holds {}", counted(it.worksheet.summary.decided, "decision"))
            }
            Some(Err(_)) => "is there, and is no worksheet that can be read".into(),
            _ => return Ok(()),
        };
        let refusal = format!("{} {why}; pass it to --merge, or remove it", path.display());
        if self.is_merged(path) { Ok(()) } else { Err(Failure::Usage(refusal)) }
    }
}
