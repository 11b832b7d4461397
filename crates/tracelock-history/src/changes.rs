//! What differs between two models, by id and field by field.

use std::collections::BTreeMap;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tracelock_core::model::{Entity, Field, Kind, Model, Note, as_text, words};
use tracelock_core::order::natural;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct EntityChange {
    pub id: String,
    pub kind: &'static str,
    pub change: Change,
    pub title: String,
    /// Of an entity that was added or removed, all that are set.
    pub fields: BTreeMap<String, FieldChange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Added,
    Removed,
    Modified,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct FieldChange {
    pub old: Option<Value>,
    pub new: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Value {
    Text(String),
    List(Vec<String>),
}

/// By kind, then in the natural order of ids. Layout, the order of a list and a move between files are no change.
pub fn changes(old: &Model, new: &Model) -> Vec<EntityChange> {
    let kept = new.par_entities().map(|(_, entity)| (find(old, &entity.id), Some(entity)));
    let gone = old.par_entities().filter(|(_, it)| new.find(&it.id).is_none()).map(|(_, entity)| (Some(entity), None));
    let mut changes: Vec<_> = kept.chain(gone).filter_map(|(old, new)| change(old, new)).collect();
    changes.sort_by(|a, b| Kind::from_name(a.kind).cmp(&Kind::from_name(b.kind)).then_with(|| natural(&a.id, &b.id)));
    changes
}

pub(crate) fn find<'m>(model: &'m Model, id: &str) -> Option<&'m Entity> {
    model.find(id).map(|id| &model[id])
}

pub(crate) fn change(old: Option<&Entity>, new: Option<&Entity>) -> Option<EntityChange> {
    let [mut before, mut after] = [old, new].map(|entity| entity.map(fields).unwrap_or_default());
    let change = match (old, new) {
        (Some(old), Some(new)) => {
            if old.kind != new.kind {
                before.insert("kind".into(), Value::Text(old.kind.name().into()));
                after.insert("kind".into(), Value::Text(new.kind.name().into()));
            }
            (before != after).then_some(Change::Modified)?
        }
        (None, _) => Change::Added,
        (_, None) => Change::Removed,
    };
    let names: Vec<_> = before.keys().chain(after.keys()).cloned().collect();
    let differing = names.into_iter().filter_map(|name| {
        let (old, new) = (before.remove(&name), after.remove(&name));
        (old.as_ref().map(Value::meaning) != new.as_ref().map(Value::meaning))
            .then_some((name, FieldChange { old, new }))
    });
    let (fields, entity): (BTreeMap<_, _>, _) = (differing.collect(), new.or(old)?);
    let (id, kind, title) = (entity.id.to_string(), entity.kind.name(), entity.title().into());
    (change != Change::Modified || !fields.is_empty()).then_some(EntityChange { id, kind, change, title, fields })
}

impl Value {
    fn meaning(&self) -> Vec<String> {
        let mut texts = match self {
            Self::Text(text) => vec![words(text)],
            Self::List(items) => items.iter().map(|item| words(item)).collect(),
        };
        texts.sort_unstable();
        texts
    }
}

fn fields(entity: &Entity) -> BTreeMap<String, Value> {
    let mut fields = BTreeMap::new();
    let mut add = |name: &str, text: String, is_list: bool| match fields.get_mut(name) {
        Some(Value::List(items)) => items.push(text),
        Some(Value::Text(first)) => *first += &format!("\n{text}"),
        None => drop(fields.insert(name.to_owned(), if is_list { Value::List(vec![text]) } else { Value::Text(text) })),
    };
    for (field, text) in entity.fields.iter().filter(|(it, _)| !matches!(it, Field::QualifiedName | Field::Section)) {
        add(field.name(), text.value.to_string(), field.is_list());
    }
    for link in &entity.links {
        add(link.relation.name(), format!("{}{}", link.to, after("@", link.version.as_deref())), true);
    }
    claims(entity).for_each(|claim| add("claims", claim, true));
    entity.tags.iter().for_each(|tag| add("tags", tag.to_string(), true));
    entity.modules.iter().for_each(|module| add("modules", module.to_string(), true));
    entity.notes.iter().for_each(|it| add("notes", note(it), true));
    for quote in entity.quotes() {
        let source = after(" in ", Some(quote.source.as_str()).filter(|source| !source.is_empty()));
        let partial = if quote.is_partial { ", in part" } else { "" };
        add("quotes", format!("\"{}\" ({}{source}{partial})", words(&quote.text), quote.selector.value), true);
    }
    let custom = entity.custom.iter().map(|(name, value)| (format!("custom.{name}"), value));
    // These keys of a definition file's item have no field in the model.
    let written = entity.origin.as_ref().and_then(|origin| origin.written.as_ref());
    let unmodelled = ["origin", "design", "metadata"].map(|key| Some((key.to_owned(), written?.get(key)?)));
    for (name, value) in custom.chain(unmodelled.into_iter().flatten()).filter(|(_, value)| !value.is_null()) {
        // As in a fingerprint, the order of a list of the project's own may mean something.
        let value = as_text(value);
        add(&name, value.as_str().map_or_else(|| value.to_string(), String::from), false);
    }
    fields
}

fn claims(entity: &Entity) -> impl Iterator<Item = String> {
    entity.claims.iter().flat_map(move |group| {
        group.matchers.iter().map(move |matcher| {
            let target = after(" on ", group.target.as_ref().map(|it| it.value.as_str()));
            let level = after(", level ", group.level.as_ref().map(|it| it.value.as_str()));
            let is_manual = entity.origin.as_ref().is_some_and(|origin| origin.manual.contains(&matcher.span));
            format!("{}{target}{level}{}", matcher.value.written(), if is_manual { ", manual" } else { "" })
        })
    })
}

fn note(note: &Note) -> String {
    format!("{}{}: {}", note.kind, if note.open { "" } else { " (resolved)" }, note.text)
}

fn after(lead: &str, text: Option<&str>) -> String {
    text.map(|text| [lead, text].concat()).unwrap_or_default()
}
