use std::path::{Path, PathBuf};

use rust_embed::Embed;
use tracelock_core::gate::Gate;
use tracelock_core::text::counted;
use tracelock_project::{Need, Project, Request, output};
use tracelock_qualify::record;
use tracelock_qualify::suite::{self, Trial};
use tracelock_report::terminal::{BAD, GOOD};

use super::report::Outputs;
use super::{enter, keep};
use crate::console;
use crate::exit::{Exit, Failure};

/// The tool's own requirements. Each claims the scenarios that verify it.
#[derive(Embed)]
#[folder = "qualification"]
struct Requirements;

#[derive(Embed)]
#[folder = "tests/scenarios"]
struct Scenarios;

/// Test this binary against its own requirements, and write the record that a tool qualification takes as input
///
/// It needs `git`, and no project. It certifies nothing: whether the tool is fit for your use is your assessment.
#[derive(clap::Args)]
pub struct Qualify {
    /// The directory for the record, the reports, the requirements and the scenarios
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

fn text<Files: Embed>(name: &str) -> String {
    Files::get(name).map(|file| String::from_utf8_lossy(&file.data).into_owned()).unwrap_or_default()
}

fn write(path: impl AsRef<Path>, text: &str) -> Result<(), Failure> {
    Ok(output::write_file(path.as_ref(), |out| out.write_all(text.as_bytes()))?)
}

impl Qualify {
    pub fn run(self) -> Result<Exit, Failure> {
        let binary = std::env::current_exe()?;
        if self.out.read_dir().is_ok_and(|mut files| files.next().is_some()) && !self.out.join(record::FILE).exists() {
            return Err(Failure::Usage(format!("{} holds other files; name a new directory", self.out.display())));
        }
        std::fs::create_dir_all(&self.out)?;
        enter(&self.out)?;
        write(record::FILE, record::UNFINISHED)?;
        let model: Vec<_> = Requirements::iter().map(|name| Path::new("requirements").join(&*name)).collect();
        model
            .iter()
            .zip(Requirements::iter())
            .try_for_each(|(path, name)| write(path, &text::<Requirements>(&name)))?;
        let project = Project::open(std::env::current_dir()?)?;
        let request = Request { model, evidence: vec!["results.xml".into()], ..Request::default() };

        let claimed = project.load(&request, Need::NoEvidence)?.valid()?;
        let names: std::collections::BTreeSet<_> =
            claimed.model.claims().map(|claim| claim.matcher.written()).collect();
        let mut trials = Vec::new();
        for name in names {
            let [scenario, snapshot] = ["toml", "snap"].map(|suffix| text::<Scenarios>(&format!("{name}.{suffix}")));
            write(format!("scenarios/{name}.toml"), &scenario)?;
            write(format!("scenarios/{name}.snap"), &snapshot)?;
            trials.push(Trial { name: name.into(), scenario, snapshot });
        }
        let outcomes = suite::run(&trials, &binary);
        write("results.xml", &suite::junit(&outcomes))?;

        let loaded = keep(project.load(&request, Need::Evidence)?.valid()?);
        let assessment = keep(loaded.assess());
        let gate = keep(Gate::new(assessment, &loaded.findings, true));
        Outputs::to(["report.html", "report.json"]).planned()?.write(
            loaded,
            assessment,
            keep(assessment.gaps()),
            || gate,
        )?;
        // The gate is this very binary, so the scenarios must speak for themselves.
        let failed: Vec<_> = outcomes.iter().filter(|it| it.failure.is_some()).collect();
        let has_passed = failed.is_empty() && gate.passes();
        write(record::FILE, &record::write(&loaded.model, &outcomes, has_passed, &std::fs::read(&binary)?))?;
        console::text(|out| {
            failed.iter().try_for_each(|it| writeln!(out, "{BAD}failed{BAD:#}  {}", it.name))?;
            let (style, word) = if has_passed { (GOOD, "passed") } else { (BAD, "FAILED") };
            let (passed, all) = (outcomes.len() - failed.len(), counted(outcomes.len(), "scenario"));
            let (requirements, record) = (counted(gate.in_scope, "requirement"), self.out.join(record::FILE));
            writeln!(
                out,
                "{style}the tests {word}{style:#}: {passed} of {all}, for {requirements}; see {}",
                record.display()
            )
        })?;
        Ok(Exit::failed_if(!has_passed))
    }
}
