//! The JSON Schema of a model file, for editors. It is built from the tables that the reader goes by.

use serde_json::{Value, json};
use tracelock_core::findings::RULES;
use tracelock_core::model::{
    ARGUMENT_TYPES, Field, GOAL_TYPES, Kind, Lifecycle, MITIGATION_TYPES, NoteKind, TestStatus,
};
use tracelock_core::policy::{Consistency, Flaky, Mode, Sharing};

use super::{config, entity, notes};
use crate::definitions::source;

pub fn model() -> Value {
    let mut definitions: serde_json::Map<_, _> =
        Kind::NATIVE.iter().map(|&kind| (kind.name().into(), entity(kind))).collect();
    definitions.insert("text".into(), json!({"type": ["string", "number", "boolean"]}));
    definitions.insert("names".into(), json!({"anyOf": [named("text"), list(named("text"))]}));
    definitions.insert("claim".into(), claim());
    definitions.insert("note".into(), note());
    definitions.insert("config".into(), config());

    let mut sections = json!({
        "project": {"type": "object"}, "meta": {"type": "object"}, "config": named("config"), "schema_version": {}, "$schema": {},
    });
    let property = |&key| (key, if key == "options" { json!({"type": "object"}) } else { named("text") });
    sections["sources"] = list(closed(source::KEYS.iter().map(property).collect(), &source::KEYS[..4]));
    Kind::NATIVE.iter().for_each(|kind| sections[kind.section()] = list(named(kind.name())));
    let single = Kind::NATIVE.iter().map(|kind| json!({"allOf": [named(kind.name())], "required": ["kind"]}));
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "tracelock model",
        "anyOf": std::iter::once(closed(sections, &[])).chain(single).collect::<Value>(),
        "$defs": definitions,
    })
}

fn named(definition: &str) -> Value {
    json!({"$ref": format!("#/$defs/{definition}")})
}

fn list(item: Value) -> Value {
    json!({"type": "array", "items": item})
}

fn closed(properties: Value, required: &[&str]) -> Value {
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn one_or_many(definition: &str) -> Value {
    json!({"anyOf": [named(definition), list(named(definition))]})
}

fn entity(kind: Kind) -> Value {
    let property = |key: &str| match key {
        "status" if kind.is_judged() => json!({"enum": Lifecycle::NAMES}),
        "status" if matches!(kind, Kind::Test | Kind::Plan) => json!({"enum": TestStatus::NAMES}),
        "type" if kind == Kind::Mitigation => json!({"enum": MITIGATION_TYPES}),
        "type" if kind == Kind::Goal => json!({"enum": GOAL_TYPES}),
        "type" if kind == Kind::Argument => json!({"enum": ARGUMENT_TYPES}),
        "selection" => closed(entity::SELECTION.iter().map(|&key| (key, named("names"))).collect(), &[]),
        "kind" => json!({"enum": [kind.name(), kind.section()]}),
        "custom" => json!({"type": "object"}),
        "quotes" => {
            list(closed(source::QUOTE_KEYS.iter().map(|&key| (key, named("text"))).collect(), &source::QUOTE_KEYS[..2]))
        }
        "notes" => one_or_many("note"),
        "verified_by" | "validated_by" => one_or_many("claim"),
        _ if key == "id" || Field::from_name(key).is_some_and(|field| !field.is_list()) => named("text"),
        _ => named("names"),
    };
    let required: &[&str] = match kind {
        Kind::TestMethod => &["id", "title", "level"],
        Kind::Waiver => &["id", "requirement", "rationale", "approver", "fingerprint"],
        _ => &["id", "title"],
    };
    closed(entity::keys(kind).concat().into_iter().map(|key| (key, property(key))).collect(), required)
}

fn claim() -> Value {
    let cases = json!({"type": "array", "items": named("text"), "minItems": 1});
    let properties = json!({
        "target": named("text"), "cases": cases, "whole": {"const": true}, "reason": named("text"), "level": named("text"),
    });
    json!({"anyOf": [{"type": "string"}, closed(properties, &["target"])]})
}

fn note() -> Value {
    let properties = json!({
        "text": named("text"), "kind": {"enum": NoteKind::NAMES}, "status": {"enum": notes::STATUSES},
        "author": named("text"), "created": named("text"), "id": named("text"),
    });
    json!({"anyOf": [named("text"), closed(properties, &["text"])]})
}

fn config() -> Value {
    let or_false = |names: &[&str]| json!({"enum": names.iter().map(|&name| name.into()).chain([Value::from(false)]).collect::<Value>()});
    let property = |key: &str| match key {
        "prefixes" => closed(
            Kind::JUDGED.iter().flat_map(|k| [k.name(), k.section()]).map(|key| (key, named("text"))).collect(),
            &[],
        ),
        "levels" => {
            let level = json!({"name": named("text"), "ordered": {"type": "boolean"}, "description": named("text")});
            list(json!({"anyOf": [named("text"), closed(level, &["name"])]}))
        }
        "rules" => {
            let configurable = RULES.iter().filter(|rule| rule.is_configurable());
            closed(
                configurable
                    .flat_map(|rule| rule.aliases().chain([rule.name]))
                    .map(|code| (code, or_false(&["error", "warning", "off"])))
                    .collect(),
                &[],
            )
        }
        "acceptable_risk_score" => json!({"type": ["integer", "null"]}),
        "pyramid_min_level" => json!({"type": ["string", "null"]}),
        "attribution" => json!({"enum": Mode::NAMES}),
        "sharing" => json!({"enum": Sharing::NAMES}),
        "flaky" => json!({"enum": Flaky::NAMES}),
        "set_consistency" => or_false(Consistency::NAMES),
        "variants" => list(json!({"type": "array", "items": {"type": "string"}, "minItems": 2})),
        "pyramid_cheap_levels"
        | "severities"
        | "likelihoods"
        | "high_severities"
        | "annotation_patterns"
        | "fingerprint_ignore" => named("names"),
        _ => named("text"),
    };
    closed(config::KEYS.iter().map(|&key| (key, property(key))).collect(), &[])
}
