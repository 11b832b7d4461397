//! Where other entities name one.

use serde_json::Value;
use tracelock_core::model::{Entity, EntityId, Field, Model};
use tracelock_model::edit::Map;
use tracelock_model::forms::{self, Input};

use crate::snapshot::Snapshot;

fn is_of_a_name(c: char) -> bool {
    c.is_alphanumeric() || "-_.:".contains(c)
}

pub fn referrers(model: &Model, id: EntityId) -> Vec<EntityId> {
    let in_condition = |entity: &Entity| {
        entity
            .texts(Field::AppliesWhen)
            .flat_map(|text| text.split(|c| !is_of_a_name(c)))
            .any(|word| model.candidates(word) == [id])
    };
    let refers = |entity: &Entity| {
        entity.links.iter().any(|link| link.resolved == Some(id))
            || model.method(entity) == Some(id)
            || in_condition(entity)
    };
    model.entities().filter(|(other, entity)| *other != id && refers(entity)).map(|(other, _)| other).collect()
}

/// Makes the `fields` of `holder` name `new` where they name `id`; or, without one, drops the link.
pub fn replace(snapshot: &Snapshot, holder: EntityId, fields: &mut Map, id: EntityId, new: Option<&str>) {
    let model = snapshot.model();
    // A title or a qualified name still leads to a renamed entity.
    let is_it = |name: &str| {
        if new.is_some() { name.trim() == model[id].id } else { model.candidates(name.trim()).contains(&id) }
    };
    for field in
        forms::fields(snapshot.format_of(holder), model[holder].kind, &model.policy).iter().filter(|it| it.refers())
    {
        let Some(value) = fields.get_mut(field.key) else { continue };
        let is_link = matches!(field.input, Input::Links { .. });
        let respell = |text: &str| match new {
            _ if is_link && is_it(text) => new.map(String::from),
            None if is_link => {
                Some(text.split(',').filter(|name| !is_it(name)).collect::<Vec<_>>().join(",").trim().into())
            }
            // To drop a feature from a condition would change where the entity applies. The guard refuses that.
            None => Some(text.into()),
            Some(new) => Some(
                text.split_inclusive(|c| !is_of_a_name(c))
                    .map(|piece| {
                        let word = piece.trim_end_matches(|c| !is_of_a_name(c));
                        if is_it(word) { [new, &piece[word.len()..]].concat() } else { piece.into() }
                    })
                    .collect(),
            ),
        };
        let one = |item: Value| match item.as_str() {
            Some(text) => respell(text).map(Value::from),
            None => Some(item),
        };
        let changed = match value.clone() {
            Value::Array(items) if items.is_empty() => continue,
            Value::Array(items) => {
                Some(Value::from_iter(items.into_iter().filter_map(one))).filter(|it| it[0] != Value::Null)
            }
            Value::Object(entries) => Some(
                entries
                    .into_iter()
                    .filter_map(|(key, on)| Some((if is_it(&key) { new?.into() } else { key }, on)))
                    .collect(),
            ),
            alone => one(alone),
        };
        match changed {
            Some(changed) => *value = changed,
            None => drop(fields.shift_remove(field.key)),
        }
    }
}
