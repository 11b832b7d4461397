//! As much of a model as a JSON report tells.

use serde_json::{Value, json};
use tracelock_core::model::{Draft, Entity, Field, Kind, Model, Relation};
use tracelock_core::source::{Located, Span};
use tracelock_report::json::KINDS;
use tracelock_report::json::wire::{EntityRow, Report};

pub fn model(report: &Report) -> Model {
    let lists = [&report.user_needs, &report.requirements, &report.mitigations, &report.risks, &report.test_methods];
    let without_set = |row: &EntityRow| json!(EntityRow { members: None, evidence: Vec::new(), ..row.clone() });
    let judged =
        KINDS.into_iter().zip(lists).flat_map(|(kind, rows)| rows.iter().map(move |row| (kind, without_set(row))));
    let tests = report.test_cases.iter().map(|row| (Kind::Test, json!(row)));
    let waivers = report.waivers.iter().map(|row| (Kind::Waiver, json!(row)));
    let entities = judged.chain(tests).chain(waivers).map(|(kind, row)| entity(kind, &row));
    Model::new(Draft { entities: entities.collect(), ..Draft::default() })
}

/// A row's keys are those of the native format, but for `status`, which is the verdict.
fn entity(kind: Kind, row: &Value) -> Entity {
    let mut entity = Entity::new(kind, row["id"].as_str().unwrap_or_default().into(), Span::default());
    for (key, value) in row.as_object().into_iter().flatten() {
        let items =
            value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str);
        let texts =
            items.filter(|text| !text.is_empty()).map(|text| Located { value: text.into(), span: Span::default() });
        match key.as_str() {
            "status" => {}
            "lifecycle" => entity.fields.extend(texts.map(|text| (Field::Status, text))),
            "tags" => entity.tags.extend(texts.map(|text| text.value)),
            "modules" => entity.modules.extend(texts.map(|text| text.value)),
            "custom" => {
                entity.custom.extend(value.as_object().into_iter().flatten().map(|it| (it.0.into(), it.1.clone())))
            }
            key if let Some(field) = Field::from_name(key) => entity.fields.extend(texts.map(|text| (field, text))),
            key if let Some(relation) = Relation::from_name(key) => entity.link(relation, texts),
            _ => {}
        }
    }
    entity
}
