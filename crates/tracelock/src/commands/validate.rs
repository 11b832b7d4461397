use std::path::PathBuf;

use tracelock_core::findings::{Finding, Severity};
use tracelock_core::text::counted;
use tracelock_project::Request;
use tracelock_project::validate::{Validated, Validation};
use tracelock_report::terminal::BAD;
use tracelock_report::{findings, terminal};

use super::Context;
use super::listing::Listing;
use crate::args::{LockArgs, ModelArgs};
use crate::console;
use crate::exit::{Exit, Failure};

/// Check the model and its lock and, where it has test cases, their results
#[derive(clap::Args)]
pub struct Validate {
    /// Model files or directories; the same as --model
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    lock: LockArgs,

    /// Check these result files, and not those in the store or in tracelock.toml
    #[arg(long = "evidence", visible_alias = "results", value_name = "PATH", num_args = 1..)]
    results: Vec<PathBuf>,

    /// Check the model as this configuration has it; or as these features make it, with commas between
    #[arg(long, value_name = "ID")]
    config: Option<String>,

    /// Check the whole model, and then each configuration
    #[arg(long, conflicts_with = "config")]
    all_configs: bool,

    /// Report on this file of the model alone
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,

    /// Treat warnings as errors
    #[arg(long, visible_alias = "warnings-as-errors")]
    strict: bool,

    /// Fail on any finding with one of these codes, with commas between
    #[arg(long, value_name = "CODES", value_delimiter = ',')]
    deny: Vec<String>,

    /// Deny the codes that this profile in .syscribe.toml promotes
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,

    /// Fail if there are more warnings than this
    #[arg(long, value_name = "N")]
    max_warnings: Option<usize>,

    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Listing,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// A file with the targets that exist, one on each line; naming any other is an error
    #[arg(long, value_name = "FILE")]
    known_targets: Option<PathBuf>,

    /// Also write the outcome as JUnit XML [default: $XML_OUTPUT_FILE]
    #[arg(long, value_name = "PATH")]
    junit: Option<PathBuf>,
}

impl Validate {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        self.format.with_refusal(context, self.validate(context))
    }

    fn validate(self, context: &Context) -> Result<Exit, Failure> {
        let Self { paths, results, config, all_configs, file, strict, deny, profile, known_targets, .. } = self;
        let validation = Validation { known_targets, denied: deny, profile, all_configurations: all_configs, file };
        let Validated { loaded, denied } = context.with_project(&[&self.model, &self.lock], |project, request| {
            let model = [request.model.clone(), paths].concat();
            project.validate(
                &Request { model, evidence: results, configuration: config, strict, ..request.clone() },
                &validation,
            )
        })?;
        let found = &loaded.findings;
        if self.json { Listing::Json } else { self.format }.print(context, found)?;
        let trips = trips(found, denied, self.max_warnings);
        let from_bazel = || std::env::var_os("XML_OUTPUT_FILE").filter(|path| !path.is_empty()).map(PathBuf::from);
        if let Some(path) = self.junit.or_else(from_bazel) {
            console::data_to(&path, |out| findings::write_junit(out, found, &trips))?;
        }
        console::notes(|out| {
            trips.iter().try_for_each(|why| writeln!(out, "{BAD}error{BAD:#}: {why}"))?;
            if !loaded.evidence.files.is_empty() {
                writeln!(out, "evidence: {}", terminal::evidence_line(&loaded.evidence))?;
            }
            writeln!(out, "model: {}; {}", terminal::model_line(&loaded.model), findings::tally(found))
        })?;
        Ok(Exit::failed_if(found.iter().any(Finding::is_error) || !trips.is_empty()))
    }
}

/// Why findings that are no errors fail the check.
fn trips(found: &[Finding], denied: &[String], max_warnings: Option<usize>) -> Vec<String> {
    let of_code = |code: &String| {
        let count = found.iter().filter(|finding| finding.is(code) && !finding.is_error()).count();
        (count > 0).then(|| format!("{code} is denied, and has {}", counted(count, "finding")))
    };
    let warnings = found.iter().filter(|finding| finding.severity == Severity::Warning).count();
    let too_many = max_warnings.filter(|&most| warnings > most);
    let too_many = too_many.map(|most| format!("{}, and --max-warnings allows {most}", counted(warnings, "warning")));
    denied.iter().filter_map(of_code).chain(too_many).collect()
}
