//! The part of an entity that is exchanged, as flat fields. Those of the project's own are `custom.NAME`.

use std::borrow::Cow;

use serde_json::Value;
use tracelock_core::Text;
use tracelock_core::model::{ASILS, Entity, Field, Kind, Lifecycle, MITIGATION_TYPES, Relation, SILS};
use tracelock_core::policy::Policy;

pub const CUSTOM: &str = "custom.";

pub type Fields = Vec<(Text, Value)>;

/// In the order in which they are written.
pub fn native(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Need => &["title", "description", "rationale", "status", "owner", "tags"],
        Kind::Risk => &[
            "title",
            "description",
            "hazard",
            "hazardous_situation",
            "harm",
            "severity",
            "likelihood",
            "mitigated_by",
            "residual",
            "residual_severity",
            "residual_likelihood",
            "status",
            "owner",
            "tags",
        ],
        Kind::Mitigation => &["title", "description", "type", "mitigates", "implemented_by", "status", "owner", "tags"],
        Kind::TestMethod => &["title", "description", "level", "procedure", "status", "owner", "tags"],
        _ => &[
            "title",
            "description",
            "rationale",
            "satisfies",
            "refines",
            "status",
            "owner",
            "category",
            "method",
            "asil",
            "sil",
            "domain",
            "modules",
            "tags",
        ],
    }
}

pub fn relation(key: &str) -> Option<Relation> {
    Relation::from_name(key).filter(|relation| relation.joins_verdicts())
}

pub fn is_list(key: &str) -> bool {
    matches!(key, "tags" | "modules") || relation(key).is_some()
}

/// The values that `key` may have, unless it may have any. A `method` may also be the id of a test method.
pub fn allowed<'p>(key: &str, policy: &'p Policy) -> Option<Vec<&'p str>> {
    Some(match key {
        "status" => Lifecycle::NAMES.into(),
        "severity" | "residual_severity" => policy.severities.iter().map(Text::as_str).collect(),
        "likelihood" | "residual_likelihood" => policy.likelihoods.iter().map(Text::as_str).collect(),
        "method" | "level" => policy.level_names().collect(),
        "type" => MITIGATION_TYPES.into(),
        "asil" => ASILS.into(),
        "sil" => SILS.into(),
        _ => return None,
    })
}

pub fn of_entity(entity: &Entity, policy: &Policy) -> Fields {
    let list = |names: Vec<&str>| (!names.is_empty()).then(|| Value::from(names));
    let value = |key: &str| match (key, relation(key)) {
        ("tags", _) => list(entity.tags.iter().map(Text::as_str).collect()),
        ("modules", _) => list(entity.modules.iter().map(Text::as_str).collect()),
        ("method", _) => entity.text(Field::Method).map(|it| policy.defined_level(it).map_or(it, |it| it.name).into()),
        (_, Some(relation)) => list(entity.links(relation).map(|link| link.to.as_str()).collect()),
        _ => entity.text(Field::from_name(key)?).map(Value::from),
    };
    let own = native(entity.kind).iter().filter_map(|&key| Some((key.into(), value(key)?)));
    let custom = entity.custom.iter().filter(|(_, value)| !text("", value).trim().is_empty());
    own.chain(custom.map(|(name, value)| (Text::from(CUSTOM) + name, value.clone()))).collect()
}

pub fn get<'f>(fields: &'f Fields, key: &str) -> Option<&'f Value> {
    fields.iter().find(|(name, _)| name == key).map(|(_, value)| value)
}

pub fn names(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// What a cell holds for this value. A custom list or mapping is JSON.
pub fn text<'v>(key: &str, value: &'v Value) -> Cow<'v, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        Value::Array(_) if is_list(key) => names(value).collect::<Vec<_>>().join(", ").into(),
        _ => value.to_string().into(),
    }
}

/// The list, mapping or quoted text that a cell of a `custom.NAME` column spells in JSON.
pub fn json_in(cell: &str) -> Option<Value> {
    cell.trim_start().starts_with(['[', '{', '"']).then(|| serde_json::from_str(cell).ok()).flatten()
}
