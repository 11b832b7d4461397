//! A source that an extension reads. Its answers are kept, because `report` and `gate` start no program.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tracelock_core::documents::Source;
use tracelock_core::model::Model;
use tracelock_core::setup::Extension;
use tracelock_sources::formats::{Document, Unit, normalise};
use tracelock_sources::{Access, Loader, is_remote, selectors_of, sha256};

use crate::extensions;

const SCHEMA: &str = "tracelock/source-answers/v1";

#[derive(Serialize, Deserialize)]
struct Answers {
    schema: String,
    source: Value,
    /// Of the document, if it is a local file.
    sha256: Option<String>,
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

/// `kept` is the directory for the answers.
pub(super) fn open(
    extension: &Extension,
    model: &Model,
    position: usize,
    loader: &Loader,
    kept: &Path,
) -> Result<Box<dyn Document>, String> {
    let (source, selectors) = (&model.setup.sources[position], selectors_of(model, position));
    let file = kept.join(crate::file_name_for(&source.id.value, ".json"));
    let is_local = !is_remote(&source.uri) && source.directory.join(&source.uri).is_file();
    let digest = is_local.then(|| loader.load(source).map(|bytes| sha256(&[&bytes]))).transpose()?;
    if loader.access == Access::Offline {
        let answers = std::fs::read(file).ok().and_then(|bytes| serde_json::from_slice::<Answers>(&bytes).ok());
        let is_current = |it: &Answers| {
            (it.schema.as_str(), &it.source, &it.sha256) == (SCHEMA, &as_json(source), &digest)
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
    let load = |asked: &Value| {
        let text = |key: &str| asked[key].as_str().map(String::from);
        let asked = Source {
            uri: text("uri").unwrap_or_default(),
            sha256: text("sha256"),
            snapshot: text("snapshot"),
            ..source.clone()
        };
        loader.load(&asked).map(|bytes| bytes.to_vec())
    };
    let answered =
        extensions::hosted(extension).select(&as_json(source), &selectors, loader.access == Access::Live, &load);
    let answered = answered.map_err(|why| {
        // What it said before must not outlive this.
        let _ = (loader.access == Access::Configured).then(|| std::fs::remove_file(&file));
        format!("{why}; correct the source or the extension")
    })?;
    let selectors = selectors.into_iter().map(String::from).zip(answered).collect();
    let answers = Answers { schema: SCHEMA.into(), source: as_json(source), sha256: digest, selectors };
    if loader.access == Access::Configured {
        super::save(&file, &serde_json::to_vec_pretty(&answers).unwrap_or_default())?;
    }
    Ok(Box::new(answers))
}
