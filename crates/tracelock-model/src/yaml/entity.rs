//! One entity.

use tracelock_core::Text;
use tracelock_core::model::{Entity, Field, Kind, Link, Relation};
use tracelock_core::source::Located;
use tracelock_input::tree::{self, Entry, Node};

use super::{claims, kind_named, notes, unknown_field};
use crate::Reader;

/// The keys of every entity, then those of `kind`.
pub(super) fn keys(kind: Kind) -> [&'static [&'static str]; 2] {
    let own: &[&str] = match kind {
        Kind::Need => &["rationale", "validated_by"],
        Kind::Requirement => &["satisfies", "verified_by", "refines", "method", "modules", "rationale", "category"],
        Kind::Risk => &[
            "hazard",
            "hazardous_situation",
            "harm",
            "residual",
            "severity",
            "likelihood",
            "residual_severity",
            "residual_likelihood",
            "mitigated_by",
        ],
        Kind::Mitigation => &["type", "mitigates", "implemented_by", "verified_by"],
        Kind::TestMethod => &["level", "procedure"],
    };
    [&["id", "title", "description", "status", "owner", "tags", "notes", "custom", "kind"], own]
}

pub(super) fn read(reader: &mut Reader, kind: Kind, node: Node) -> Option<Entity> {
    let entries = reader.mapping(node, kind.noun())?;
    let id = tree::get(&entries, "id").and_then(|id| reader.located(id, "id"));
    if id.is_none() {
        reader.fail(node.offset(), format!("a {} has no `id`", kind.noun()), "give it an id");
    }
    let Located { value: name, span } = id.clone().unwrap_or_default();
    reader.entity = name.clone();
    let mut entity = Entity::new(kind, name, span);
    entity.fields.reserve_exact(entries.iter().filter(|entry| Field::from_name(entry.key).is_some()).count());
    for entry in &entries {
        if keys(kind).iter().any(|keys| keys.contains(&entry.key)) {
            read_entry(reader, &mut entity, entry);
        } else {
            unknown_field(reader, entry, &format!("a {}", kind.noun()), &keys(kind).concat());
        }
    }
    let title_is_malformed = || tree::get(&entries, "title").is_some_and(|title| title.text().is_none());
    if id.is_some() && entity.title().is_empty() && !title_is_malformed() {
        reader.fail(span.offset, format!("{} has no `title`", entity.id), "give it a title");
    }
    reader.entity.clear();
    id.map(|_| entity)
}

fn read_entry(reader: &mut Reader, entity: &mut Entity, &Entry { key, value, .. }: &Entry) {
    let plain = |names: Vec<Located<Text>>| names.into_iter().map(|name| name.value).collect();
    if let Some(field) = Field::from_name(key) {
        use Field::*;
        let Some(mut text) = reader.located(value, key) else { return };
        if matches!(field, Status | Severity | Likelihood | ResidualSeverity | ResidualLikelihood | Type | Level) {
            text.value = text.value.to_lowercase();
        }
        return entity.fields.push((field, text));
    }
    if let Some(relation) = Relation::from_name(key) {
        let links = reader.names(value, key).into_iter();
        return entity.links.extend(links.map(|to| Link { relation, to: to.value, span: to.span, resolved: None }));
    }
    match key {
        "verified_by" | "validated_by" => entity.claims = claims::read(reader, value),
        "tags" => entity.tags = plain(reader.names(value, key)),
        "modules" => entity.modules = plain(reader.names(value, key)),
        "notes" => entity.notes = notes::read(reader, value),
        "custom" => {
            let fields = reader.mapping(value, "`custom`").unwrap_or_default();
            entity.custom = fields.iter().map(|field| (field.key.into(), field.value.to_json())).collect();
            entity.custom.sort_by(|a, b| a.0.cmp(&b.0));
        }
        "kind" if value.text().and_then(|name| kind_named(&name.to_lowercase())) != Some(entity.kind) => {
            let message = format!("this `kind` contradicts the section `{}`", entity.kind.section());
            reader.fail(value.offset(), message, "remove `kind`, or move the entity");
        }
        _ => {}
    }
}
