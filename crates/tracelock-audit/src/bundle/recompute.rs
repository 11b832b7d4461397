//! Assesses the files of a bundle. `create` takes its reports from here too, so both come to the same bytes.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tracelock_core::gate::Gate;
use tracelock_project::{Error, Loaded, Need, Project, Request};
use tracelock_report::page::{self, Page};
use tracelock_report::{gate, json, markdown};

use super::layout;
use super::record::{Assessed, Outcome};

pub const JSON_REPORT: &str = "report.json";
pub const REPORTS: [&str; 4] = [JSON_REPORT, "report.html", "report.md", "gate.json"];

pub struct Recomputed {
    pub outcome: Outcome,
    /// One for each of [`REPORTS`].
    pub reports: Vec<Vec<u8>>,
    /// The names in the bundle of the files that were read.
    pub read: BTreeSet<String>,
    pub essence: Vec<String>,
}

/// As `gate` loads it.
pub fn load(project: &Project, request: &Request) -> Result<Loaded, Error> {
    let loaded = project.load(request, Need::EvidenceIfAny)?.valid()?;
    loaded.require_readable_lock().map(|()| loaded)
}

/// All that was decided, without the paths and the times that a copy may have otherwise.
pub fn essence(gate: &Gate) -> Vec<String> {
    let (assessment, model) = (gate.assessment, gate.assessment.model);
    let verdicts = model.shown().map(|(id, entity)| format!("{} is {}", entity.id, assessment.status(id)));
    let cases = assessment.evidence.cases().filter(|(id, _)| !assessment.attribution.decision(*id).is_unowned());
    let cases = cases.map(|(_, case)| format!("{} is {}", assessment.evidence.key(case), case.status()));
    let mut shortfalls: Vec<_> = gate.shortfalls.iter().map(|it| format!("there is a shortfall {}", it.kind)).collect();
    shortfalls.push(format!("there are {} cases", assessment.evidence.case_count()));
    verdicts.chain(cases).chain(shortfalls).collect()
}

/// `top` holds the unpacked bundle. A project is always in the current directory, so that changes for a while.
pub fn recompute(top: &Path, assessed: &Assessed, with_essence: bool) -> Result<Recomputed, Error> {
    let failed = |error: io::Error| Error::Write(top.display().to_string(), error);
    let (home, directory) = (std::env::current_dir().map_err(failed)?, top.join(&assessed.directory));
    std::fs::create_dir_all(&directory).and_then(|()| std::env::set_current_dir(&directory)).map_err(failed)?;
    let recomputed = std::env::current_dir().map_err(failed).and_then(|root| here(root, assessed, with_essence));
    std::env::set_current_dir(home).map_err(failed)?;
    recomputed
}

fn here(root: PathBuf, assessed: &Assessed, with_essence: bool) -> Result<Recomputed, Error> {
    let (project, request) =
        (Project::with_settings(root, assessed.settings.as_deref().map(Path::new))?, assessed.request()?);
    let loaded = &*Box::leak(Box::new(load(&project, &request)?));
    let assessment = loaded.assess();
    let (gate, gaps) =
        rayon::join(|| Gate::new(&assessment, &loaded.findings, !assessed.no_lock), || assessment.gaps());
    let title = tracelock_report::title(&loaded.model, None);
    let settings =
        page::Settings { title: title.clone(), source_url: None, hidden_paths: loaded.machine_paths.clone() };
    let render = |name: &&str| {
        let mut out = Vec::new();
        let written = match *name {
            JSON_REPORT => json::write_report(&mut out, &assessment, &gaps, &title),
            "report.html" => page::html::write(&mut out, &Page::new(&gate, &loaded.findings, &gaps, &settings), ""),
            "report.md" => markdown::write(&mut out, &assessment, &gaps, &title),
            _ => gate::write_json(&mut out, &gate, &loaded.findings),
        };
        written.map(|()| out).map_err(|error| Error::Write((*name).into(), error))
    };
    let read = project.files_read(&request, loaded);
    Ok(Recomputed {
        outcome: Outcome::of(&gate),
        reports: REPORTS.par_iter().map(render).collect::<Result<_, _>>()?,
        read: read
            .definitions
            .iter()
            .chain(&read.results)
            .map(|it| layout::name(assessed.directory.as_ref(), it))
            .collect(),
        essence: if with_essence { essence(&gate) } else { Vec::new() },
    })
}
