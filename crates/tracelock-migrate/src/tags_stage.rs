//! `--stage tags`: rewrites the declarations of Python tests, and proves the rewrite against pytest.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use tracelock_code::rewrite::{self, Owner, Rewritten};
use tracelock_core::model::EntityId;
use tracelock_input::files::as_argument;
use tracelock_project::edit::Draft;
use tracelock_project::{Error, Loaded, Project, Request};
use tracelock_run::collect;

use crate::references::{Fate, Reference, references};
use crate::worksheet::{Entry, Opened};
use tracelock_project::claims::Written;

pub struct Options<'a> {
    pub root: &'a Path,
    pub only: &'a [PathBuf],
    pub line_length: usize,
    pub drop_unassigned: bool,
    pub trust_main_guard: bool,
    pub partial: bool,
    pub edit_model: bool,
    /// Without it, the static guards decide alone.
    pub check: Option<Pytest<'a>>,
}

pub struct Pytest<'a> {
    pub python: Option<&'a Path>,
    pub arguments: &'a [String],
}

/// What a rewrite comes to. Paths start at the root, and cases are given by their keys.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Applied {
    /// Nothing was refused, and every decided test was found.
    pub passed: bool,
    pub files_read: usize,
    /// The Python files and model files that are written, unless it is a dry run.
    pub rewritten: Vec<String>,
    pub held_back: Vec<HeldBack>,
    pub refused: Vec<Refused>,
    /// What the collection check has found. If there is any, nothing is written.
    pub objections: Vec<String>,
    pub warnings: Vec<String>,
    /// How many tests pytest collected; null if the check did not run.
    pub collected: Option<usize>,
    /// How many decided cases declare their owner already.
    pub already_done: usize,
    /// Decided cases whose module does not define their test.
    pub not_defined: Vec<String>,
    pub without_python_test: Vec<String>,
    /// Decided cases whose test declares no id.
    pub untagged: Vec<String>,
    pub outside_only: usize,
    pub model_edits: Vec<Reference>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct HeldBack {
    pub path: String,
    pub cause: String,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Refused {
    pub path: String,
    pub line: u32,
    pub guard: &'static str,
    pub reason: String,
    pub fix: String,
}

/// Works out the new files. It writes nothing.
pub fn stage(
    project: &Project,
    request: &Request,
    opened: &Opened,
    options: &Options,
) -> Result<(Applied, Vec<Draft>), Error> {
    let loaded = opened.model(project, request)?;
    if options.edit_model && loaded.is_none() {
        return Err(Error::Usage(
            "--edit-model needs the model, and the worksheet's is not there; pass --model".into(),
        ));
    }
    let cases: Vec<_> = opened.worksheet.entries().map(case).collect();
    let Options { root, only, line_length, drop_unassigned, trust_main_guard, partial, .. } = *options;
    let asked = rewrite::Request { root, cases: &cases, only, line_length, drop_unassigned, trust_main_guard, partial };
    let mut outcome = rewrite::rewrite(&asked).map_err(Error::Usage)?;

    let keys = |found: &mut dyn Iterator<Item = usize>| found.map(|at| cases[at].key.clone()).collect();
    let refused = outcome.refusals.into_iter();
    let mut applied = Applied {
        files_read: outcome.files_read,
        already_done: outcome.unchanged.len(),
        not_defined: keys(&mut outcome.not_defined.iter().map(|(at, _)| *at)),
        without_python_test: keys(&mut outcome.no_python_test.into_iter()),
        untagged: keys(&mut outcome.untagged.into_iter()),
        outside_only: outcome.outside_only,
        refused: refused
            .map(|it| Refused { path: it.path.into(), line: it.line, guard: it.guard, reason: it.reason, fix: it.fix })
            .collect(),
        model_edits: references(&opened.worksheet),
        ..Applied::default()
    };
    if let Some(pytest) = options.check.as_ref().filter(|_| !outcome.write.is_empty()) {
        let checked = check(root, pytest, &outcome.write, &cases);
        (applied.collected, applied.warnings, applied.objections) =
            (Some(checked.collected), checked.warnings, checked.objections);
    }
    if !applied.objections.is_empty() {
        outcome.held_back.extend(outcome.write.drain(..).map(|file| (file, "the collection check objects".into())));
    }
    applied.held_back =
        outcome.held_back.into_iter().map(|(file, cause)| HeldBack { path: file.path.into(), cause }).collect();
    applied.passed = applied.refused.is_empty() && applied.not_defined.is_empty() && applied.objections.is_empty();

    let mut drafts: Vec<_> = outcome.write.into_iter().map(|file| draft(root, file)).collect();
    match loaded.filter(|_| options.edit_model) {
        // A claim may go only once the tags that take over from it are in place.
        Some(loaded) if applied.passed && applied.outside_only == 0 => {
            drafts.extend(remove_claims(&loaded, &applied.model_edits)?)
        }
        Some(_) => applied.warnings.push("the model is left as it is until every file is rewritten".into()),
        None => {}
    }
    applied.rewritten = drafts.iter().map(|draft| draft.shown.clone()).collect();
    Ok((applied, drafts))
}

fn case(entry: Entry) -> rewrite::Case {
    let owner = entry.decision().map_or(Owner::Open, |ids| ids.first().map_or(Owner::None, |&id| Owner::Id(id.into())));
    rewrite::Case { key: entry.key(), path: entry.case.path.clone(), file: entry.case.file.clone(), owner }
}

fn draft(root: &Path, file: Rewritten) -> Draft {
    let path = root.join(&*file.path);
    let shown = as_argument(&path);
    Draft::of_bytes(path, shown, (file.before, file.before_text), (file.after, file.after_text))
}

fn check(root: &Path, pytest: &Pytest, files: &[Rewritten], cases: &[rewrite::Case]) -> collect::Checked {
    let expected = files.iter().flat_map(|file| &file.settled).map(|settled| collect::Expected {
        key: cases[settled.case].key.clone(),
        file: settled.file.clone(),
        test: settled.test.clone(),
        parameters: settled.parameters.clone(),
        owner: if let Owner::Id(id) = &cases[settled.case].owner { Some(id.clone()) } else { None },
    });
    let files: Vec<_> = files.iter().map(|file| (file.path.clone(), file.after.clone())).collect();
    let expected = &expected.collect::<Vec<_>>();
    collect::Check { root, python: pytest.python, pytest_args: pytest.arguments, files: &files, expected }.run()
}

fn remove_claims(loaded: &Loaded, references: &[Reference]) -> Result<Vec<Draft>, Error> {
    let model = &loaded.model;
    let mut removals = BTreeMap::<EntityId, Vec<&Reference>>::new();
    for reference in references.iter().filter(|reference| reference.edit == Fate::Remove) {
        let id = model.find(&reference.entity).filter(|&id| model[id].follows_conventions);
        id.into_iter().for_each(|id| removals.entry(id).or_default().push(reference));
    }
    loaded.edit_entities(removals.keys().copied(), |id, fields| {
        let mut written = Written::of(model, &model[id], fields);
        removals[&id].iter().for_each(|reference| written.remove(&reference.target, &reference.loses));
    })
}
