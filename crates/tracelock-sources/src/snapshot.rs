//! The coverage snapshot: a fingerprint for each unit, by which a later run tells what is new or changed.
//!
//! Projects have committed such files, so the bytes that are hashed here must not change.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde_json::{Value, json};
use tracelock_core::documents::{TracedUnit, Tracing, is_sha256};
use tracelock_core::model::{EntityId, Model, Relation};

use crate::sha256;

const TYPE: &str = "requirements-snapshot";
/// What older releases of the tool that defines the format wrote.
const FORMER_TYPE: &str = "requirements-coverage";

/// The fingerprint of each unit, by its key.
pub type Snapshot = BTreeMap<String, String>;

/// The key and the fingerprint of each unit, in their order.
pub fn identities(model: &Model, tracing: &Tracing) -> Vec<(String, String)> {
    let identity = |unit: &TracedUnit| {
        let source = &model.setup.sources[unit.source];
        let key = [&source.uri, "\0", &source.format.value, "\0", &unit.location].map(str::as_bytes);
        (sha256(&key), fingerprint(model, unit))
    };
    tracing.units.par_iter().map(identity).collect()
}

fn fingerprint(model: &Model, unit: &TracedUnit) -> String {
    let with_headings =
        |&id: &EntityId| model[id].linked(Relation::Refines).filter(|&it| model[it].is_heading()).chain([id]);
    let items: BTreeMap<_, _> =
        unit.claimants.iter().flat_map(with_headings).map(|id| (model[id].id.as_str(), &model[id])).collect();
    let mut text = String::from("[");
    push_string(&mut text, &unit.text);
    text.push(',');
    push_map(&mut text, items, |text, entity| {
        match entity.origin.as_ref().and_then(|origin| origin.written.as_ref()) {
            Some(written) => push_value(text, written),
            None => push_value(text, &json!([model.fingerprint(entity).to_string(), entity.is_in_scope()])),
        }
    });
    sha256(&[text.as_bytes(), b"]"])
}

/// Compact JSON as PHP writes it, to which an empty map is a list.
fn push_map<'k, T>(text: &mut String, entries: impl IntoIterator<Item = (&'k str, T)>, push: impl Fn(&mut String, T)) {
    let start = text.len();
    for (key, value) in entries {
        text.push(if text.len() == start { '{' } else { ',' });
        push_string(text, key);
        text.push(':');
        push(text, value);
    }
    text.push_str(if text.len() == start { "[]" } else { "}" });
}

fn push_value(text: &mut String, value: &Value) {
    match value {
        Value::String(string) => push_string(text, string),
        Value::Object(map) => push_map(text, map.iter().map(|(key, value)| (key.as_str(), value)), push_value),
        Value::Array(items) => {
            text.push('[');
            for (position, item) in items.iter().enumerate() {
                text.extend((position > 0).then_some(','));
                push_value(text, item);
            }
            text.push(']');
        }
        scalar => text.push_str(&scalar.to_string()),
    }
}

fn push_string(text: &mut String, string: &str) {
    let quoted = Value::from(string).to_string();
    for piece in quoted.split_inclusive(|c: char| c == '/' || !c.is_ascii()) {
        let special = piece.chars().next_back().filter(|&c| c == '/' || !c.is_ascii());
        text.push_str(&piece[..piece.len() - special.map_or(0, char::len_utf8)]);
        match special {
            Some('/') => text.push_str("\\/"),
            Some(c) => text.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
            None => {}
        }
    }
}

pub fn write(snapshot: &Snapshot) -> String {
    let unit = |(key, fingerprint)| {
        format!("\n        \"{key}\": {{\n            \"fingerprint\": \"{fingerprint}\"\n        }}")
    };
    let units = snapshot.iter().map(unit).collect::<Vec<_>>().join(",");
    let end = if units.is_empty() { "" } else { "\n    " };
    format!("{{\n    \"version\": 1,\n    \"type\": \"{TYPE}\",\n    \"units\": {{{units}{end}}}\n}}\n")
}

pub fn read(text: &str) -> Result<Snapshot, String> {
    let file: Value = serde_json::from_str(text).map_err(|error| format!("it is not valid JSON: {error}"))?;
    if file["version"] != 1 || (file["type"] != TYPE && file["type"] != FORMER_TYPE) {
        return Err(format!("it lacks `\"version\": 1` and `\"type\": \"{TYPE}\"`"));
    }
    let unit = |(key, unit): (&String, &Value)| {
        let fingerprint = unit["fingerprint"].as_str().filter(|it| is_sha256(it) && is_sha256(key));
        fingerprint.map(|it| (key.clone(), it.into())).ok_or_else(|| format!("the unit `{key}` has a malformed digest"))
    };
    match &file["units"] {
        Value::Object(units) => units.iter().map(unit).collect(),
        Value::Array(none) if none.is_empty() => Ok(Snapshot::new()),
        _ => Err("it has no `units`".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_spelt_as_php_spells_them() {
        let mut text = String::new();
        push_value(&mut text, &json!({"b": "a/é😀\n\"", "a": {}, "c": [1, true, null]}));
        assert_eq!(text, r#"{"b":"a\/\u00e9\ud83d\ude00\n\"","a":[],"c":[1,true,null]}"#);
    }
}
