//! A source that an extension reads. Its answers are kept, because `report` and `gate` start no program.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tracelock_core::documents::Source;
use tracelock_core::model::Model;
use tracelock_core::setup::{Extension, Program};
use tracelock_sources::formats::{Document, Unit, normalise};
use tracelock_sources::{Access, Loader, is_remote, selectors_of, sha256};

use crate::extensions;

const SCHEMA: &str = "tracelock/source-answers/v1";

#[derive(Serialize, Deserialize)]
struct Answers {
    schema: String,
    source: Value,
    /// The words that the extension is registered with, and the SHA-256 of each that is a file.
    program: Vec<String>,
    /// The SHA-256 of each local file that the answers are known to rest on, by its path from the source.
    files: BTreeMap<String, String>,
    /// For each selector the location and text of its units, or why it is invalid.
    selectors: BTreeMap<String, Result<Vec<(String, String)>, String>>,
}

impl Document for Answers {
    fn select(&self, selector: &str) -> Result<Vec<Unit>, String> {
        let unit = |(location, text): &(String, String)| Unit {
            location: location.clone(),
            text: normalise(text).into(),
            keyword: None,
        };
        match self.selectors.get(selector) {
            Some(Err(why)) => Err(why.clone()),
            answer => Ok(answer.into_iter().flatten().flatten().map(unit).collect()),
        }
    }

    fn selector_for(&self, location: &str) -> Option<String> {
        let leads_there = |answer: &Result<Vec<(String, String)>, _>| matches!(answer.as_deref(), Ok([(only, _)]) if only == location);
        self.selectors.iter().find(|(_, answer)| leads_there(answer)).map(|(selector, _)| selector.clone())
    }

    fn everything(&self) -> Vec<Unit> {
        Vec::new()
    }
}

fn as_json(source: &Source) -> Value {
    let Source { id, uri, format, selector, sha256, snapshot, options, .. } = source;
    json!({"id": id.value, "uri": uri, "format": format.value, "selector": selector.value, "sha256": sha256, "snapshot": snapshot, "options": options})
}

fn digest(path: &Path) -> Option<String> {
    path.is_file().then(|| std::fs::read(path).ok()).flatten().map(|bytes| sha256(&[&bytes]))
}

/// The words that it is registered with, and the files that they may name.
fn words_and_files(extension: &Extension) -> (Vec<String>, Vec<PathBuf>) {
    match &extension.program {
        Program::Command(words) => (
            words.clone(),
            words.iter().filter(|it| Path::new(it).is_relative()).map(|it| extension.directory.join(it)).collect(),
        ),
        Program::PhpClass { class, bootstrap } => (vec![class.clone()], bootstrap.iter().cloned().collect()),
    }
}

fn program(extension: &Extension) -> Vec<String> {
    let (words, files) = words_and_files(extension);
    words.into_iter().chain(files.iter().filter_map(|file| digest(file))).collect()
}

fn file_for(source: &Source, home: &Path) -> PathBuf {
    home.join("sources").join(crate::file_name_for(&source.id.value, ".json"))
}

fn read(file: &Path) -> Option<Answers> {
    serde_json::from_slice(&std::fs::read(file).ok()?).ok()
}

/// The answers, and the files by which they are known to be current.
pub(crate) fn kept_files(extension: &Extension, source: &Source, home: &Path) -> Vec<PathBuf> {
    let file = file_for(source, home);
    let documents = read(&file).into_iter().flat_map(|it| it.files.into_keys()).map(|uri| source.directory.join(uri));
    documents.chain(words_and_files(extension).1).chain([file]).collect()
}

/// `home` is that of the results store.
pub(super) fn open(
    extension: &Extension,
    model: &Model,
    position: usize,
    loader: &Loader,
    home: &Path,
) -> Result<Box<dyn Document>, String> {
    let (source, selectors) = (&model.setup.sources[position], selectors_of(model, position));
    let file = file_for(source, home);
    let digest_of = |uri: &str| digest(&source.directory.join(uri)).filter(|_| !is_remote(uri));
    if loader.access == Access::Offline {
        let answers = read(&file);
        let is_current = |it: &Answers| {
            (it.schema.as_str(), &it.source, &it.program) == (SCHEMA, &as_json(source), &program(extension))
                && it.files.iter().all(|(uri, known)| digest_of(uri).as_ref() == Some(known))
                && selectors.iter().all(|selector| it.selectors.contains_key(*selector))
        };
        let lacking = || {
            format!(
                "the extension {} has not read it as it is now; run `tracelock check`, which keeps its units",
                extension.name
            )
        };
        return Ok(Box::new(answers.filter(is_current).ok_or_else(lacking)?));
    }
    let used = RefCell::new(vec![source.uri.clone()]);
    let load = |asked: &Value| {
        let text = |key: &str| asked[key].as_str().map(String::from);
        let asked = Source {
            uri: text("uri").unwrap_or_default(),
            sha256: text("sha256"),
            snapshot: text("snapshot"),
            ..source.clone()
        };
        used.borrow_mut().extend(asked.snapshot.iter().chain([&asked.uri]).cloned());
        loader.load(&asked).map(|bytes| bytes.to_vec())
    };
    // The pin holds also for an extension that reads the file itself.
    if source.sha256.is_some() {
        loader.load(source)?;
    }
    let answered =
        extensions::hosted(extension).select(&as_json(source), &selectors, loader.access == Access::Live, &load);
    let answered = answered.map_err(|why| {
        // What it said before must not outlive this.
        let _ = (loader.access == Access::Configured).then(|| std::fs::remove_file(&file));
        format!("{why}; correct the source or the extension")
    })?;
    let selectors = selectors.into_iter().map(String::from).zip(answered).collect();
    let files = used.take().into_iter().filter_map(|uri| Some((uri.clone(), digest_of(&uri)?))).collect();
    let answers =
        Answers { schema: SCHEMA.into(), source: as_json(source), program: program(extension), files, selectors };
    if loader.access == Access::Configured {
        super::save(&file, &serde_json::to_vec_pretty(&answers).unwrap_or_default())?;
    }
    Ok(Box::new(answers))
}
