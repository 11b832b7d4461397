//! The commands: a file each.

mod attribution;
mod bundle;
mod cases;
mod check_report;
mod completions;
mod coverage_lock;
mod diff;
mod entities;
mod explain;
mod export;
mod gate;
mod graph;
mod history;
mod impact;
mod import;
mod ingest_results;
mod init;
mod listing;
mod matrix;
mod migrate;
mod qualify;
mod recording;
mod report;
mod results;
mod safety_case;
mod scan;
mod serve;
mod sets;
mod test_spec;
mod testplan;
mod trace;
mod tracing;
mod validate;
mod verification_depth;
mod view;
mod who_verifies;

use std::path::{Path, PathBuf};

use tracelock_core::evidence::{Evidence, Target};
use tracelock_core::findings::Finding;
use tracelock_core::{label, suggest};
use tracelock_project::{Error, Loaded, Need, Project, Request};
use tracelock_report::{annotations, findings, terminal};

pub use self::recording::Recording;
pub use self::tracing::refuse_usage;
use crate::args::Flags;
use crate::console;
use crate::exit::{Exit, Failure};

#[derive(clap::Subcommand)]
pub enum Command {
    Init(init::Init),
    Gate(gate::Gate),
    #[command(alias = "aggregate")]
    Report(report::Report),
    Serve(serve::Serve),
    Validate(validate::Validate),
    #[command(alias = "check-annotations")]
    Scan(scan::Scan),
    /// Lock, check and show the sets of cases that verify each entity
    #[command(subcommand)]
    Sets(sets::Sets),
    /// Check and update an S-CORE coverage lock
    #[command(subcommand)]
    CoverageLock(coverage_lock::CoverageLock),
    /// Take a project to one requirement for each test case
    #[command(subcommand)]
    Migrate(migrate::Migrate),
    Diff(diff::Diff),
    Impact(impact::Impact),
    History(history::History),
    /// Pack an assessment into a zip that anyone can recompute, and check one
    #[command(subcommand)]
    Bundle(bundle::Bundle),
    Qualify(qualify::Qualify),
    TestSpec(test_spec::TestSpec),
    #[command(flatten)]
    Tracing(tracing::Tracing),
    Matrix(matrix::Matrix),
    Trace(trace::Trace),
    WhoVerifies(who_verifies::WhoVerifies),
    VerificationDepth(verification_depth::VerificationDepth),
    Testplan(testplan::Testplan),
    SafetyCase(safety_case::SafetyCase),
    IngestResults(ingest_results::IngestResults),
    /// List and remove stored results
    #[command(subcommand)]
    Results(results::Results),
    Import(import::Import),
    Export(export::Export),
    Entities(entities::Entities),
    Cases(cases::Cases),
    Attribution(attribution::Attribution),
    Graph(graph::Graph),
    CheckReport(check_report::CheckReport),
    Explain(explain::Explain),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Exit, Failure> {
        match self {
            Self::Init(command) => command.run(context),
            Self::Gate(command) => command.run(context),
            Self::Report(command) => command.run(context),
            Self::Validate(command) => command.run(context),
            Self::Scan(command) => command.run(context),
            Self::Migrate(command) => command.run(context),
            Self::Serve(command) => command.run(context),
            Self::Sets(command) => command.run(context),
            Self::CoverageLock(command) => command.run(context),
            Self::Tracing(command) => command.run(context),
            Self::Diff(command) => command.run(context),
            Self::Impact(command) => command.run(context),
            Self::History(command) => command.run(context),
            Self::Bundle(command) => command.run(context),
            Self::Qualify(command) => command.run(),
            Self::TestSpec(command) => command.run(context),
            Self::Entities(command) => command.run(context),
            Self::Matrix(command) => command.run(context),
            Self::Trace(command) => command.run(context),
            Self::WhoVerifies(command) => command.run(context),
            Self::VerificationDepth(command) => command.run(context),
            Self::Testplan(command) => command.run(context),
            Self::SafetyCase(command) => command.run(context),
            Self::IngestResults(command) => command.run(context),
            Self::Results(command) => command.run(context),
            Self::Import(command) => command.run(context),
            Self::Export(command) => command.run(context),
            Self::Cases(command) => command.run(context),
            Self::Attribution(command) => command.run(context),
            Self::Graph(command) => command.run(context),
            Self::CheckReport(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}

/// What was said before the command's name.
pub struct Context {
    pub root: PathBuf,
    pub settings: Option<PathBuf>,
    pub model: Vec<PathBuf>,
}

impl Context {
    /// Runs `work` on the project and on the request that `flags` make up.
    fn with_project<T>(
        &self,
        flags: &[&dyn Flags],
        work: impl FnOnce(&Project, &Request) -> Result<T, Error>,
    ) -> Result<&'static T, Failure> {
        let mut request = Request { model: self.model.clone(), ..Request::default() };
        flags.iter().try_for_each(|flags| flags.add_to(&mut request))?;
        let project = Project::with_settings(self.root.clone(), self.settings.as_deref())?;
        Ok(keep(console::with_progress(&project.progress, || work(&project, &request))?))
    }

    /// Enters `directory`, as `-C` does.
    fn moved_to(&self, directory: &Path) -> Result<Self, Failure> {
        enter(directory)?;
        Ok(Self { root: std::env::current_dir()?, settings: self.settings.clone(), model: self.model.clone() })
    }

    /// A valid model, with its lock and evidence.
    fn load(&self, flags: &[&dyn Flags], need: Need) -> Result<&'static Loaded, Failure> {
        self.with_project(flags, |project, request| project.load(request, need)?.valid())
    }
}

/// The process ends with its command, and freeing a million cases first would only take time.
fn keep<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

pub fn enter(directory: &Path) -> Result<(), Failure> {
    std::env::set_current_dir(directory)
        .map_err(|error| Failure::Usage(format!("cannot run in {}: {error}", directory.display())))
}

/// Prints the model's warnings, `issues`, and what was read.
fn note_reading<'f>(loaded: &'f Loaded, issues: impl IntoIterator<Item = &'f Finding>) -> Result<(), Failure> {
    console::notes(|out| {
        findings::write_text(out, loaded.findings.iter().chain(issues), console::FINDINGS_SHOWN)?;
        terminal::write_evidence_problems(out, &loaded.evidence, true)?;
        writeln!(out, "model: {}", terminal::model_line(&loaded.model))?;
        terminal::scope_line(&loaded.model)
            .map_or(Ok(()), |scope| writeln!(out, "scope: {}", terminal::safe(&scope)))?;
        loaded.options.annotated.iter().try_for_each(|it| writeln!(out, "code: {}", annotations::line(it)))?;
        match loaded.evidence.files.len() {
            0 => Ok(()),
            _ => writeln!(out, "evidence: {}", terminal::evidence_line(&loaded.evidence)),
        }
    })
}

/// The targets that `--target` names, or all if it is not given.
fn chosen_targets<'e>(evidence: &'e Evidence, names: &[String], main_repo: &str) -> Result<Vec<&'e Target>, Failure> {
    let find = |name: &String| {
        let label = label::canonical(name, main_repo)
            .map_err(|why| Failure::Usage(format!("--target `{name}` is not a target: {why}")))?;
        evidence.target(&label).map(|target| &target.label).ok_or_else(|| {
            let similar = suggest::closest(&label, evidence.targets().iter().map(|target| target.label.as_str()));
            let hint = similar
                .map_or("`tracelock cases` lists what it has".into(), |similar| format!("did you mean {similar}?"));
            Failure::Usage(format!("the evidence has no target {label}; {hint}"))
        })
    };
    let labels = names.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    Ok(evidence.targets().iter().filter(|target| labels.is_empty() || labels.contains(&&target.label)).collect())
}
