//! Drafts the model's files: a new one as text, and those that exist by lossless edits.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;
use serde_json::{Value, json};
use tracelock_core::model::{EntityId, Kind, Model};
use tracelock_input::files::slashed;
use tracelock_model::ModelFiles;
use tracelock_model::edit::{self, Edit, Map};
use tracelock_model::forms::Format;
use tracelock_project::Error;
use tracelock_project::edit::{Draft, absolute};

use super::items::Item;
use super::merge::{Changes, Merged};
use crate::fields::{self, CUSTOM};

fn written(item: &Item) -> Map {
    let mut map = Map::with_capacity(item.fields.len() + 1);
    map.insert("id".into(), item.id.as_str().into());
    for &key in fields::native(item.kind) {
        map.extend(fields::get(&item.fields, key).map(|value| (key.into(), value.clone())));
    }
    let custom = item.fields.iter().filter_map(|(key, value)| Some((key.strip_prefix(CUSTOM)?.into(), value.clone())));
    map.extend(Some(custom.collect::<Map>()).filter(|it| !it.is_empty()).map(|it| ("custom".into(), it.into())));
    map
}

fn new_file(items: &[Item]) -> String {
    let section = |&kind: &Kind| {
        let items: Vec<_> = items.iter().filter(|item| item.kind == kind).collect();
        let chunks = items.par_chunks(256).enumerate().map(|(index, chunk)| {
            let mut section = Map::new();
            section.insert(kind.section().into(), chunk.iter().map(|item| Value::from(written(item))).collect());
            let text = edit::to_yaml(&section.into());
            if index == 0 { text } else { text.split_once('\n').unwrap_or_default().1.into() }
        });
        chunks.collect::<String>()
    };
    Kind::JUDGED.iter().map(section).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}

fn apply(written: &mut Map, changes: &Changes) {
    for (key, value) in changes {
        let Some(name) = key.strip_prefix(CUSTOM) else {
            match (value, written.keys().position(|key| key == "custom")) {
                (None, _) => _ = written.shift_remove(key.as_str()),
                (Some(value), Some(custom)) if !written.contains_key(key.as_str()) => {
                    written.shift_insert(custom, key.to_string(), value.clone());
                }
                (Some(value), _) => _ = written.insert(key.to_string(), value.clone()),
            }
            continue;
        };
        let mut custom = written.get("custom").and_then(Value::as_object).cloned().unwrap_or_default();
        // A number stays a number.
        let was_typed = custom.get(name).is_some_and(|old| old.is_number() || old.is_boolean());
        let typed = |value: &Value| {
            let text = value.as_str().filter(|_| was_typed)?;
            serde_json::from_str::<Value>(text).ok().filter(|it| !it.is_null() && fields::text("", it) == text)
        };
        match value {
            Some(value) => _ = custom.insert(name.into(), typed(value).unwrap_or_else(|| value.clone())),
            None => _ = custom.shift_remove(name),
        }
        match custom.is_empty() {
            true => _ = written.shift_remove("custom"),
            false => _ = written.insert("custom".into(), json!(custom)),
        }
    }
}

/// `home` is the file for new entities.
pub fn drafts(merged: &Merged, model: &Model, files: &ModelFiles, home: &Path) -> Result<Vec<Draft>, Error> {
    let mut by_file = BTreeMap::<usize, Vec<(EntityId, Option<&Changes>)>>::new();
    let edited = merged.changed.iter().map(|(id, changes)| (*id, Some(changes)));
    for (id, changes) in edited.chain(merged.deleted.iter().map(|&id| (id, None))) {
        by_file.entry(model[id].span.file as usize).or_default().push((id, changes));
    }
    let mut drafts = Vec::new();
    let home_file = files.files.iter().position(|file| absolute(&file.found.path) == absolute(home));
    match home_file {
        _ if merged.added.is_empty() => {}
        Some(file) => _ = by_file.entry(file).or_default(),
        None if home.exists() => {
            return Err(Error::Usage(format!("{} exists, but is no part of the model; move it", home.display())));
        }
        None => drafts.extend(Draft::of(home, &slashed(home), |_| Ok(Some(new_file(&merged.added))))?),
    }
    for (index, entities) in by_file {
        let (file, found) = (&files.files[index], &files.files[index].found);
        if let Some((id, _)) = entities.first().filter(|_| Format::of(file) != Format::Yaml) {
            return Err(Error::Usage(format!(
                "{} would change, but {} is not a native YAML model; make that change by hand",
                model[*id].id, found.shown
            )));
        }
        drafts.extend(Draft::of(&found.path, &found.shown, |source| {
            let mut written = edit::entities(&source.text, &source.path)?;
            let change = |&(id, changes): &(EntityId, Option<&Changes>)| {
                let at = model[id].span.offset;
                changes.map_or(Edit::Remove { at }, |changes| {
                    let mut fields = written.remove(&at).unwrap_or_default();
                    apply(&mut fields, changes);
                    Edit::Update { at, fields }
                })
            };
            let added = merged.added.iter().filter(|_| home_file == Some(index));
            let added = added.map(|item| Edit::Add { section: item.kind.section(), fields: self::written(item) });
            let edits: Vec<_> = entities.iter().map(change).chain(added).collect();
            edit::apply(&source.text, &source.path, &edits).map(|text| Some(text).filter(|text| !text.is_empty()))
        })?);
    }
    Ok(drafts)
}
