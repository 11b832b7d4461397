//! Lossless edits of model files, from text to text. What does not change keeps its bytes.
//!
//! An edit is made to the file's data first. The text is then patched where old and new data differ, and read again:
//! unless it holds exactly the new data, the edit is refused.
//!
//! Offsets count from after a byte-order mark, as they do in the readers.

mod align;
mod data;
mod entities;
mod file;
mod layout;
mod lines;
mod markdown;
mod patch;
mod scalar;
#[cfg(test)]
mod tests;
mod write;

use std::collections::BTreeMap;

use serde_json::Value;
pub use tracelock_input::tree::Problem;

use self::data::Scalars;
use self::entities::{Entities, Intent};
use self::file::{File, Syntax};
pub use self::markdown::{BODY, new_element};
pub use self::write::to_yaml;

pub type Map = serde_json::Map<String, Value>;

/// `at` is the offset in an entity's `span`, in the text before any edit.
#[derive(Clone, Debug)]
pub enum Edit<'a> {
    /// `fields` is the entity's whole new value. A new key goes after the one that precedes it there.
    /// Without [`BODY`], a Markdown element keeps its body.
    Update { at: u32, fields: Map },
    /// If the entity is a whole Markdown or JSON file, no text is left, and the file is to be deleted.
    Remove { at: u32 },
    /// At the end of a section such as `requirements`, which is made if need be.
    Add { section: &'a str, fields: Map },
}

/// The fields of the entity at `at`, as written. The extension of `path` tells the syntax.
///
/// A scalar is a string or null, except where the readers take it for something else: in `whole`, `partial`,
/// `isAbstract`, custom fields and a mapping of `features`. Each call reads all of `text`; see [`entities`].
pub fn entity(text: &str, path: &str, at: u32) -> Result<Map, Problem> {
    let file = File::new(text, Syntax::of(path))?;
    Entities::read(&file)?.fields(at)
}

/// What [`entity`] gives for each entity of the file, by its offset.
pub fn entities(text: &str, path: &str) -> Result<BTreeMap<u32, Map>, Problem> {
    let file = File::new(text, Syntax::of(path))?;
    let entities = Entities::read(&file)?;
    entities.offsets().map(|at| Ok((at, entities.fields(at)?))).collect()
}

/// `text` with all `edits`, or the first reason why one cannot be made safely.
pub fn apply(text: &str, path: &str, edits: &[Edit]) -> Result<String, Problem> {
    let syntax = Syntax::of(path);
    if let (Syntax::Markdown, "", [Edit::Add { fields, .. }]) = (syntax, text.trim(), edits) {
        let element = new_element(fields);
        // An update reads it back, and checks the fields.
        let at = entities(&element, path)?.into_keys().next().unwrap_or_default();
        return apply(&element, path, &[Edit::Update { at, fields: fields.clone() }]);
    }
    let file = File::new(text, syntax)?;
    let entities = Entities::read(&file)?;
    let intent = entities.intent(edits)?;
    file.rewrite(&entities.tree, &entities.documents, &intent, Scalars::Text)
}

/// `text`, which is one YAML or JSON document, changed to hold `new`.
///
/// Scalars have the types that [`tracelock_input::tree::Node::to_json`] gives them.
pub fn update_document(text: &str, new: &Value) -> Result<String, Problem> {
    let file = File::new(text, Syntax::Yaml)?;
    let tree = file.tree()?;
    if let Some(second) = tree.documents().nth(1) {
        return Err(problem(second.offset() as usize, "the file has more than one document", "keep one"));
    }
    let intent = Intent { documents: vec![Some(new.clone()).filter(|new| !new.is_null())], ..Intent::default() };
    file.rewrite(&tree, &data::documents(&tree, Scalars::Typed), &intent, Scalars::Typed)
}

fn problem(offset: usize, cause: impl Into<String>, fix: &'static str) -> Problem {
    Problem { offset: offset as u32, cause: cause.into(), fix }
}
