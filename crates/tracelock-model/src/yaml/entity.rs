//! One entity.

use tracelock_core::Text;
use tracelock_core::documents::Origin;
use tracelock_core::model::{Entity, Field, Kind, Relation};
use tracelock_core::selector::Scenario;
use tracelock_core::source::Located;
use tracelock_input::tree::{self, Entry, Node};

use super::{claims, kind_named, notes, unknown_field};
use crate::Reader;
use crate::definitions::source;

/// The keys of every entity, then those of `kind`.
pub(crate) fn keys(kind: Kind) -> [&'static [&'static str]; 2] {
    let own: &[&str] = match kind {
        Kind::Need => &["rationale", "validated_by"],
        Kind::Requirement => &[
            "satisfies",
            "verified_by",
            "refines",
            "method",
            "modules",
            "rationale",
            "category",
            "applies_when",
            "configurations",
            "version",
            "quotes",
            "serves",
            "sil",
            "asil",
            "domain",
            "wcet",
            "display_order",
        ],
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
        Kind::Test => &[
            "verifies",
            "exercises",
            "level",
            "functions",
            "scenarios",
            "procedure",
            "applies_when",
            "runs_on",
            "requires_capabilities",
            "source_file",
            "ext_ref",
            "security_method",
        ],
        Kind::Plan => {
            &["scope", "configurations", "demonstrates", "test_cases", "selection", "runs_on", "requires_capabilities"]
        }
        Kind::Goal => &["type", "sil", "asil", "pl", "cal", "applies_when"],
        Kind::Argument => &["type", "supports", "evidence", "applies_when"],
        Kind::Assumption => &["applies_to", "applies_when"],
        Kind::Component => &["realises", "test_exempt", "applies_when"],
        Kind::Configuration => &["features", "without", "extends"],
        Kind::Environment => &["type", "capabilities", "calibration", "calibration_due"],
        Kind::Waiver => &["requirement", "cases", "rationale", "approver", "expires", "build", "fingerprint"],
        Kind::Feature | Kind::Other => &[],
    };
    [&["id", "title", "description", "status", "owner", "tags", "notes", "custom", "kind"], own]
}

pub(super) const SELECTION: &[&str] = &["levels", "tags", "domains"];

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
    if kind == Kind::Test {
        let items = tree::get(&entries, "functions").into_iter().flat_map(Node::one_or_many);
        let functions = items.filter_map(|item| reader.function(item, "functions")).collect();
        let scenario = |title: &Located<Text>| Located { value: Scenario::new(&title.value, None), span: title.span };
        entity.expect(functions, entity.items(Field::Scenario).map(scenario).collect());
    }
    // Without any it would cover everything.
    let cases = entries.iter().find(|entry| entry.key == "cases");
    if let Some(cases) = cases.filter(|_| kind == Kind::Waiver && entity.field(Field::Case).is_none()) {
        reader.fail(cases.value.offset(), "`cases` is empty", "name the cases; without the key, a waiver covers all");
    }
    let title_is_malformed = || tree::get(&entries, "title").is_some_and(|title| title.text().is_none());
    if id.is_some() && kind != Kind::Waiver && entity.title().is_empty() && !title_is_malformed() {
        reader.fail(span.offset, format!("{} has no `title`", entity.id), "give it a title");
    }
    reader.entity.clear();
    id.map(|_| entity)
}

fn read_field(reader: &mut Reader, entity: &mut Entity, field: Field, value: Node, key: &str) {
    use Field::*;
    let mut add = |mut text: Located<Text>| {
        match field {
            Level | SelectLevel
                if !entity.kind.is_judged() && matches!(text.value.as_bytes(), [b'L' | b'l', b'0'..=b'9']) =>
            {
                text.value.make_ascii_uppercase();
            }
            Status | Severity | Likelihood | ResidualSeverity | ResidualLikelihood | Type | Level | SelectLevel => {
                text.value = text.value.to_lowercase();
            }
            _ => {}
        }
        entity.fields.push((field, text));
    };
    match field {
        Order => reader.number(value, key).into_iter().for_each(add),
        _ if field.is_list() => value.one_or_many().filter_map(|item| reader.located(item, key)).for_each(add),
        _ => reader.located(value, key).into_iter().for_each(&mut add),
    }
}

fn read_entry(reader: &mut Reader, entity: &mut Entity, &Entry { key, value, .. }: &Entry) {
    let plain = |names: Vec<Located<Text>>| names.into_iter().map(|name| name.value).collect();
    if let Some(field) = Field::from_name(key) {
        return read_field(reader, entity, field, value, key);
    }
    if let Some(relation) = Relation::from_name(key) {
        return entity.link(relation, reader.names(value, key));
    }
    match key {
        "verified_by" | "validated_by" => entity.claims = claims::read(reader, value),
        "tags" => entity.tags = plain(reader.names(value, key)),
        "modules" => entity.modules = plain(reader.names(value, key)),
        "quotes" => {
            let quotes = reader.list(value, key).map(|it| source::quote(reader, it, source::QUOTE_KEYS)).collect();
            entity.origin = Some(Box::new(Origin { quotes, ..Origin::default() }));
        }
        "notes" => entity.notes = notes::read(reader, value),
        "custom" => entity.custom = reader.custom_fields(value, key),
        "selection" => {
            for entry in reader.mapping(value, "`selection`").unwrap_or_default() {
                match Field::from_name(&format!("selection.{}", entry.key)) {
                    Some(field) => read_field(reader, entity, field, entry.value, entry.key),
                    None => reader.unknown_key(&entry, "`selection`", SELECTION),
                }
            }
        }
        "kind" if value.text().and_then(|name| kind_named(&name.to_lowercase())) != Some(entity.kind) => {
            let message = format!("this `kind` contradicts the section `{}`", entity.kind.section());
            reader.fail(value.offset(), message, "remove `kind`, or move the entity");
        }
        _ => {}
    }
}
