//! Copies what an assessment has read, proves that the copy gives the same answer, and packs it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;
use tracelock_core::gate::Gate;
use tracelock_history::Repository;
use tracelock_input::files::slashed;
use tracelock_project::{Error, Loaded, Project, Request, output};

use super::layout::{self, Layout};
use super::recompute::{self, REPORTS, Recomputed};
use super::record::{Assessed, Record, SCHEMA};
use super::{ARTEFACTS, INPUTS, RECORD, archive};

pub struct Choice<'c> {
    pub out: &'c Path,
    pub root: &'c Path,
    /// The file that was named in place of `tracelock.toml`.
    pub settings: Option<&'c PathBuf>,
    pub with_artefacts: bool,
}

/// Returns the record, how many files the bundle holds, and what is left out of it.
pub fn create(project: &Project, request: &Request, choice: &Choice) -> Result<(Record, usize, Vec<String>), Error> {
    if !request.ingestors.is_empty() {
        let fix = "store the results with `tracelock ingest-results --ingestor`, and bundle those";
        return Err(Error::Usage(format!("`bundle verify` runs no program, so it could not use --ingestor; {fix}")));
    }
    let loaded = recompute::load(project, request)?;
    let essence = recompute::essence(&Gate::new(
        &loaded.assess(),
        &loaded.findings,
        request.lock != tracelock_project::LockChoice::None,
    ));
    let (read, mut layout) = (project.files_read(request, &loaded), Layout::new(choice.root));
    let mut assessed = Assessed::of(request, choice.settings, |path| layout.adopt(path));
    let (artefacts, left_out) =
        if choice.with_artefacts { project.artefacts(request, &loaded, &read) } else { Default::default() };

    let scratch = tempfile::tempdir().map_err(|error| Error::Write("a temporary directory".into(), error))?;
    let (inputs, start) = names(INPUTS, read.definitions.iter().chain(&read.results), &layout)?;
    assessed.directory = slashed(&start);
    let copy = |(name, from): (&String, &PathBuf)| {
        put(
            scratch.path(),
            name,
            &fs::read(from).map_err(|error| Error::Usage(format!("{}: {error}", from.display())))?,
        )
    };
    inputs.par_iter().try_for_each(copy)?;
    let recomputed = replay(scratch.path(), &mut assessed, &loaded, &layout, &essence, choice.root)?;

    let checkout = Repository::open(project).map(|it| it.checkout(&read.definitions)).transpose()?.flatten();
    let record = Record {
        schema: SCHEMA.into(),
        tool_version: env!("CARGO_PKG_VERSION").into(),
        clean: checkout.as_ref().map(|(_, is_clean)| *is_clean),
        commit: checkout.map(|(commit, _)| commit),
        outcome: recomputed.outcome,
        assessment: assessed,
    };
    let own = REPORTS
        .into_iter()
        .zip(recomputed.reports)
        .chain([(RECORD, format!("{:#}\n", serde_json::json!(record)).into())]);
    let own = own
        .map(|(name, bytes)| put(scratch.path(), name, &bytes).map(|()| name.to_owned()))
        .collect::<Result<Vec<_>, _>>()?;
    let mut files: BTreeMap<_, _> =
        inputs.into_keys().chain(own).map(|name| (name.clone(), scratch.path().join(name))).collect();
    let artefacts = artefacts.iter().filter(|path| !same_file(path, choice.out));
    artefacts.clone().for_each(|path| drop(layout.adopt(path)));
    files.extend(names(ARTEFACTS, artefacts, &layout)?.0);
    output::write_file(choice.out, |out| out.write_all(&archive::write(&files)?))?;
    Ok((record, files.len() + 1, left_out))
}

fn same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

fn put(top: &Path, name: &str, bytes: &[u8]) -> Result<(), Error> {
    let path = top.join(name);
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, bytes));
    written.map_err(|error| Error::Write(path.display().to_string(), error))
}

/// Each of `paths` by its name below `top`, and the directory there that they start from.
fn names<'p>(
    top: &str,
    paths: impl Iterator<Item = &'p PathBuf>,
    layout: &Layout,
) -> Result<(BTreeMap<String, PathBuf>, PathBuf), Error> {
    let refuse = |path: &Path, why| Error::Usage(format!("{} cannot be bundled: {why}", path.display()));
    let place = |path: &PathBuf| {
        let why = "the project names it by an absolute path, which no other machine has; write a relative one";
        layout.place(path).map(|placed| (placed, path.clone())).ok_or_else(|| refuse(path, why))
    };
    let placed = paths.map(place).collect::<Result<Vec<_>, _>>()?;
    let start = Path::new(top).join(layout::start(placed.iter().map(|it| &it.0)));
    let named = placed.into_iter().map(|(placed, path)| match layout::name(&start, &placed) {
        name if archive::is_plain(&name) && path.to_str().is_some() => Ok((name, path)),
        _ => Err(refuse(&path, "its name has a backslash, a control character or bytes that are not UTF-8; rename it")),
    });
    Ok((named.collect::<Result<_, _>>()?, start))
}

/// Records as little of times and places as gives the same answer, so that two copies of a project give one bundle.
fn replay(
    top: &Path,
    assessed: &mut Assessed,
    loaded: &Loaded,
    layout: &Layout,
    essence: &[String],
    root: &Path,
) -> Result<Recomputed, Error> {
    let evidence = &loaded.evidence;
    let mut lost = String::new();
    for is_exact in [false, true] {
        let rounded = |time: Timestamp| match is_exact {
            true => time,
            false => Timestamp::from_second(time.as_second() - time.as_second().rem_euclid(86_400)).unwrap_or(time),
        };
        let fresh = evidence.files.iter().filter(|file| file.stored.is_none());
        let aging =
            fresh.filter(|file| is_exact || file.feed.as_ref().and_then(|it| evidence.feed(it)?.max_age).is_some());
        let date = |file: &tracelock_core::evidence::ReportFile| {
            let is_stated = file.date == file.stated_date;
            Some((slashed(&layout.place(file.path.as_ref())?), rounded(file.date.filter(|_| !is_stated)?)))
        };
        (assessed.dates, assessed.as_of) = (aging.filter_map(date).collect(), evidence.as_of.map(rounded));
        assessed.workspace = is_exact.then(|| slashed(root));
        lost = match recompute::recompute(top, assessed, true) {
            Ok(ref again) if let Some(name) = again.read.iter().find(|name| !name.starts_with(INPUTS)) => {
                format!("it reads {name}")
            }
            Ok(again) if again.essence == essence => return Ok(again),
            Ok(again) => {
                let differing = essence.iter().zip(&again.essence).find(|(own, other)| own != other);
                format!("it is no longer so that {}", differing.map_or("the gate has these shortfalls", |it| it.0))
            }
            Err(error) => error.to_string(),
        };
    }
    Err(Error::Usage(format!(
        "a copy of what was read gives another answer: {lost}; name all inputs by relative paths, and let none change meanwhile"
    )))
}
