//! Holds the drafts to the model's rules before anything is written.

use std::path::Path;

use serde_json::Value;
use tracelock_core::findings;
use tracelock_core::model::Model;
use tracelock_input::files::slashed;
use tracelock_input::tree::Tree;
use tracelock_model::forms::Format;
use tracelock_model::{ModelFile, ModelFiles, edit};
use tracelock_project::edit::Draft;
use tracelock_project::{Error, Project, Request, read_text};

use super::config::{self, Needs};
use super::merge::Merged;

/// Adds the settings that the drafts need, or fails with their errors. Returns what was set, and what is left to set.
pub fn make_valid(
    project: &Project,
    request: &mut Request,
    (files, before): (&ModelFiles, &Model),
    merged: &Merged,
    out: &Path,
) -> Result<(Vec<String>, Vec<String>), Error> {
    const INVALID: &str = "model that this import would leave";
    if request.drafts.is_empty() {
        return Ok(Default::default());
    }
    let (_, after, errors) = project.model_so_far(request)?;
    let mut needs = Needs::of(before, &after, merged, errors);
    if !needs.errors.is_empty() {
        findings::sort(&mut needs.errors);
        return Err(Error::Invalid(INVALID, needs.errors));
    }
    let mut warnings = Vec::new();
    for (key, value) in needs.config.clone().iter().filter(|(key, _)| project.settings_have_config(key)) {
        let todo = format!("under [config] in the settings file, set {}", config::describe(key, value));
        if key != "fingerprint_ignore" {
            return Err(Error::Usage(format!("the import would leave the model invalid; {todo}")));
        }
        needs.config.shift_remove(key);
        warnings.push(todo);
    }
    if needs.config.is_empty() {
        return Ok((Vec::new(), warnings));
    }
    let document = |text: &str| Tree::from_yaml(text).0.documents().next().map_or(Value::Null, |node| node.to_json());
    let has_config = |file: &&ModelFile| {
        let source = read_text(&file.found.path, &file.found.shown).unwrap_or_default();
        source.text.contains("config") && document(&source.text).get("config").is_some()
    };
    let found =
        files.files.iter().filter(|file| Format::of(file) == Format::Yaml).find(has_config).map(|file| &file.found);
    let new_path = out.join("config.yaml");
    let (path, shown) = found.map_or((&new_path, slashed(&new_path)), |found| (&found.path, found.shown.clone()));
    let earlier = request.drafts.extract_if(.., |draft| draft.shown == shown).last().and_then(|draft| draft.text);
    request.drafts.extend(Draft::of(path, &shown, |source| {
        let text = earlier.as_deref().unwrap_or(&source.text);
        let mut document = document(text);
        needs.add_to(&mut document);
        if text.is_empty() {
            Ok(Some(edit::to_yaml(&document)))
        } else {
            edit::update_document(text, &document).map(Some)
        }
    })?);
    // Settings in a new model do just what they were made for. In an old one they meet what was there.
    if !files.files.is_empty() {
        let (.., errors) = project.model_so_far(request)?;
        if !errors.is_empty() {
            return Err(Error::Invalid(INVALID, errors));
        }
    }
    Ok((needs.config.iter().map(|(key, value)| config::describe(key, value)).collect(), warnings))
}
