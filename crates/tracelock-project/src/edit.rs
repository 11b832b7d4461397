//! Changes to a project's files. They are drafted and checked in memory, and then written all or none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use tracelock_core::findings::shape;
use tracelock_core::model::EntityId;
use tracelock_core::source::SourceFile;
use tracelock_core::text::nfc;
use tracelock_input::files::normalised;
use tracelock_input::text;
use tracelock_input::transaction::{self, Change};
use tracelock_input::tree::Problem;
use tracelock_model::edit::{self, Edit};

use crate::{Error, Loaded};

/// A file as it was read, and as it is to be.
#[derive(Clone, Debug)]
pub struct Draft {
    pub path: PathBuf,
    pub shown: String,
    /// `None` if the file is to go.
    pub text: Option<String>,
    earlier_text: String,
    before: Option<Vec<u8>>,
    after: Option<Vec<u8>>,
}

impl Draft {
    /// For a file in an encoding of its own. Each side is its bytes and its text.
    pub fn of_bytes(path: PathBuf, shown: String, before: (Vec<u8>, String), after: (Vec<u8>, String)) -> Self {
        Self { path, shown, text: Some(after.1), earlier_text: before.1, before: Some(before.0), after: Some(after.0) }
    }

    /// `change` is given the file's text, which is empty if it is absent. The result is `None` if nothing changes.
    pub fn of(
        path: &Path,
        shown: &str,
        change: impl FnOnce(&SourceFile) -> Result<Option<String>, Problem>,
    ) -> Result<Option<Self>, Error> {
        let before = path.exists().then(|| text::read_bytes(path, shown)).transpose()?;
        let source = text::from_bytes(before.clone().unwrap_or_default(), shown)?;
        let refuse =
            |it: Problem| Error::Invalid("edit", vec![shape::RULE.raise(it.cause, it.fix).at(source.place(it.offset))]);
        let text = change(&source).map_err(refuse)?;
        let after = text.as_ref().map(|text| text::encode_like(before.as_deref().unwrap_or_default(), text));
        Ok((before != after).then(|| Self {
            path: path.into(),
            shown: shown.into(),
            text,
            earlier_text: source.text,
            before,
            after,
        }))
    }

    /// Writes it by itself, and follows a link.
    pub fn write(&self) -> Result<(), Error> {
        crate::output::write_file(&self.path, |out| out.write_all(self.after.as_deref().unwrap_or_default()))
    }

    /// As `git apply` and `patch -p1` take it.
    pub fn diff(&self) -> String {
        let diff = similar::TextDiff::from_lines(self.earlier_text.as_str(), self.text.as_deref().unwrap_or_default());
        diff.unified_diff().header(&format!("a/{}", self.shown), &format!("b/{}", self.shown)).to_string()
    }
}

/// Writes all of `drafts` or none. The journal lies in `directory`, or in the nearest one above it that holds them all.
pub fn commit(directory: &Path, drafts: &[Draft]) -> Result<(), Error> {
    let change = |it: &Draft| Change { path: absolute(&it.path), before: it.before.clone(), after: it.after.clone() };
    let (changes, directory): (Vec<_>, _) = (drafts.iter().map(change).collect(), absolute(directory));
    let root = directory.ancestors().find(|root| changes.iter().all(|change| change.path.starts_with(root)));
    Ok(transaction::commit(root.unwrap_or(&directory), &changes)?)
}

/// Clears up after a change that was killed, and says what that took.
pub fn recover(directory: &Path) -> Result<Option<String>, Error> {
    let directory = absolute(directory);
    if !directory.is_dir() {
        return Err(Error::Usage(format!("{} is no directory", directory.display())));
    }
    let above = || directory.ancestors().skip(1).find_map(|root| transaction::recover(root).ok().flatten());
    Ok(transaction::recover(&directory)?.or_else(above))
}

/// Links are not resolved, since nothing may be written through one.
pub fn absolute(path: &Path) -> PathBuf {
    normalised(&std::env::current_dir().unwrap_or_default().join(path))
}

impl Loaded {
    /// Lets `change` alter the fields of each of `ids`, as they are written.
    pub fn edit_entities(
        &self,
        ids: impl Iterator<Item = EntityId>,
        change: impl Fn(EntityId, &mut Map<String, Value>),
    ) -> Result<Vec<Draft>, Error> {
        self.edit_or_remove(ids, |id, mut fields| {
            change(id, &mut fields);
            Some(fields)
        })
    }

    /// As [`Self::edit_entities`], and an entity for which `change` returns nothing is removed.
    pub fn edit_or_remove(
        &self,
        ids: impl Iterator<Item = EntityId>,
        change: impl Fn(EntityId, Map<String, Value>) -> Option<Map<String, Value>>,
    ) -> Result<Vec<Draft>, Error> {
        let mut by_file = BTreeMap::<u32, Vec<EntityId>>::new();
        ids.for_each(|id| by_file.entry(self.model[id].span.file).or_default().push(id));
        let draft = |(file, ids): (u32, Vec<EntityId>)| {
            let found = &self.files.files[file as usize].found;
            Draft::of(&found.path, &found.shown, |source| {
                let mut written = edit::entities(&source.text, &source.path)?;
                let update = |&id: &EntityId| {
                    let (at, entity) = (self.model[id].span.offset, &self.model[id]);
                    let is_it = |fields: &Map<_, _>| {
                        fields.get("id").and_then(Value::as_str).is_none_or(|it| nfc(it.trim()) == entity.id)
                    };
                    let moved = || Problem {
                        offset: 0,
                        cause: format!("{} is no longer where it was read", entity.id),
                        fix: "try again",
                    };
                    let fields = written.remove(&at).filter(is_it).ok_or_else(moved)?;
                    Ok(change(id, fields).map_or(Edit::Remove { at }, |fields| Edit::Update { at, fields }))
                };
                let edits = ids.iter().map(update).collect::<Result<Vec<_>, _>>()?;
                edit::apply(&source.text, &source.path, &edits).map(|text| Some(text).filter(|text| !text.is_empty()))
            })
        };
        by_file.into_iter().map(draft).filter_map(Result::transpose).collect()
    }
}
