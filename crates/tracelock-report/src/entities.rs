//! The model as it was read: each entity with its place, fields and links.

use std::collections::BTreeMap;
use std::io;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use tracelock_core::model::{Entity, Field, Kind, Model, Relation};

use crate::{Sink, json, tsv};

#[derive(Serialize, JsonSchema)]
pub struct Row<'a> {
    id: &'a str,
    kind: Kind,
    file: String,
    line: u32,
    fields: IndexMap<Field, Value>,
    links: Vec<LinkRow<'a>>,
    tags: Vec<&'a str>,
    custom: BTreeMap<&'a str, &'a Value>,
}

#[derive(Serialize, JsonSchema)]
struct LinkRow<'a> {
    relation: Relation,
    to: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<&'a str>,
}

pub fn write(out: &mut Sink, model: &Model, as_json: bool) -> io::Result<()> {
    let entities: Vec<_> = model.entities().map(|(_, entity)| entity).collect();
    if as_json {
        return json::write_rows(out, &entities, |entity| row(model, entity));
    }
    entities.into_iter().try_for_each(|entity| {
        let place = model.place(entity.span).map(|place| format!("{}:{}", place.file, place.line));
        tsv::row(out, &[&entity.id, entity.type_name(), &place.unwrap_or_default(), entity.title()])
    })
}

fn row<'a>(model: &Model, entity: &'a Entity) -> Row<'a> {
    let (file, line) = model.place(entity.span).map(|place| (place.file.to_string(), place.line)).unwrap_or_default();
    let value =
        |field: Field| if field.is_list() { entity.texts(field).collect() } else { Value::from(entity.text(field)) };
    Row {
        id: &entity.id,
        kind: entity.kind,
        file,
        line,
        fields: entity.fields.iter().map(|(field, _)| (*field, value(*field))).collect(),
        links: entity
            .links
            .iter()
            .map(|it| LinkRow { relation: it.relation, to: &it.to, version: it.version.as_deref() })
            .collect(),
        tags: entity.tags.iter().map(|tag| tag.as_str()).collect(),
        custom: entity.custom.iter().map(|(name, value)| (name.as_str(), value)).collect(),
    }
}
