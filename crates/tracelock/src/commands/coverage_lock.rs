use std::path::PathBuf;

use clap::ValueEnum;
use tracelock_core::text::counted;
use tracelock_project::coverage::Checked;
use tracelock_project::{CoverageChoice, Need, Request};
use tracelock_report::coverage::{self, Outcome, Row};
use tracelock_report::findings;

use super::{Context, keep};
use crate::args::{EvidenceArgs, Flags, ModelArgs, SpecificationArgs};
use crate::console;
use crate::exit::{Exit, Failure};

#[derive(clap::Subcommand)]
pub enum CoverageLock {
    /// Compare the lock with the results; exit 1 on drift, or if a traced test has not passed
    ///
    /// `+` is not in the lock, `-` is only in the lock, `~` has changed, and `!` cannot be locked as it is.
    Check(Inputs),
    /// Write the lock anew from the results, unless a traced test has not passed
    Update {
        /// Write also if a test has neither a Given and a Then nor a specification
        #[arg(long)]
        force: bool,

        #[command(flatten)]
        inputs: Inputs,
    },
}

#[derive(clap::Args)]
pub struct Inputs {
    /// The lock [default: each `coverage_lock` in tracelock.toml, else test_case_coverage.lock.yaml]
    #[arg(long, value_name = "FILE")]
    lock: Option<PathBuf>,

    /// The component's Bazel package, which starts the uid of each test [default: the root]
    #[arg(long, value_name = "PKG")]
    package: Option<String>,

    /// The model files or directories that are the component's own [default: all]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    own_requirements: Vec<PathBuf>,

    /// In development, `check` prints the same, and fails only for a test that has not passed
    #[arg(long, value_enum, default_value = "release")]
    maturity: Maturity,

    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    evidence: EvidenceArgs,

    #[command(flatten)]
    specifications: SpecificationArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Maturity {
    Release,
    Development,
}

impl Flags for Inputs {
    fn add_to(&self, request: &mut Request) -> Result<(), Failure> {
        let own_requirements = self.own_requirements.clone();
        request.coverage = Some(CoverageChoice {
            path: self.lock.clone(),
            package: self.package.clone(),
            own_requirements,
            ..CoverageChoice::default()
        });
        [&self.model as &dyn Flags, &self.evidence, &self.specifications]
            .iter()
            .try_for_each(|flags| flags.add_to(request))
    }
}

impl CoverageLock {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        let (Self::Check(inputs) | Self::Update { inputs, .. }) = &self;
        let loaded = context.load(&[inputs], Need::Evidence)?;
        let attribution = keep(loaded.attribute());
        let locks = loaded.coverage(attribution);
        let outcomes = match self {
            Self::Check(_) => {
                locks.iter().map(|lock| if lock.holds() { Outcome::Holds } else { Outcome::Fails }).collect()
            }
            Self::Update { force, .. } => update(&locks, force)?,
        };
        let rows = locks.iter().zip(outcomes);
        let rows: Vec<_> = rows
            .map(|(it, outcome)| Row {
                outcome,
                component: it.component,
                comparison: it.comparison,
                problems: &it.file.problems,
            })
            .collect();
        let warnings = keep(loaded.coverage_warnings(attribution));
        let fails = rows.iter().any(|row| matches!(row.outcome, Outcome::Fails | Outcome::Refused));
        let is_lenient = matches!(self, Self::Check(_)) && inputs.maturity == Maturity::Development;
        let is_excused = fails && is_lenient && !locks.iter().any(|lock| lock.is_blocked(true));
        if inputs.json {
            console::data(|out| coverage::write_json(out, &rows, warnings))?;
        } else {
            console::notes(|out| {
                findings::write_text(out, loaded.findings.iter().chain(warnings), console::FINDINGS_SHOWN)
            })?;
            console::text(|out| rows.iter().try_for_each(|row| coverage::write_text(out, row)))?;
        }
        if is_excused {
            let failing = counted(rows.iter().filter(|row| row.outcome == Outcome::Fails).count(), "lock");
            console::notes(|out| writeln!(out, "warning: with --maturity release, {failing} would fail the check"))?;
        }
        Ok(Exit::failed_if(fails && !is_excused))
    }
}

/// All locks are written, or none.
fn update(locks: &[Checked], force: bool) -> Result<Vec<Outcome>, Failure> {
    locks.iter().try_for_each(Checked::require_replaceable)?;
    if locks.iter().any(|lock| lock.is_blocked(force)) {
        return Ok(vec![Outcome::Refused; locks.len()]);
    }
    locks.iter().map(|lock| Ok(if lock.write()? { Outcome::Written } else { Outcome::Unchanged })).collect()
}
