//! What an entity says, boiled down so that a change in meaning shows and a change in layout does not.
//!
//! Locks store fingerprints, so the bytes that are hashed here must not change.

use std::fmt;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{Entity, Field, Relation};
use crate::Text;
use crate::text::nfc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint(u128);

impl Fingerprint {
    /// The fingerprint of `entity`, without the fields named in `ignored`.
    pub fn of(entity: &Entity, ignored: &[Text]) -> Self {
        let mut parts: Vec<String> = Vec::new();
        let mut add = |group: &str, name: &str, value: &str| {
            if !ignored.iter().any(|ignored| ignored == name) {
                parts.push(format!("{group}{name}={value}"));
            }
        };
        for (field, text) in &entity.fields {
            use Field::*;
            if !matches!(field, Owner | Status | Category | QualifiedName | ExtRef | Order | SourceFile | Section) {
                add("", field.name(), &words(&text.value));
            }
        }
        for link in entity.links.iter().filter(|link| link.relation != Relation::RunsOn) {
            add("", link.relation.name(), &link.to);
        }
        entity.quotes().iter().for_each(|quote| add("", "quotes", &words(&quote.text)));
        for (name, value) in entity.custom.iter().filter(|(_, value)| !value.is_null()) {
            add("custom.", name, &as_text(value).to_string());
        }
        parts.sort_unstable();
        let mut hasher = Sha256::new();
        for part in &parts {
            hasher.update((part.len() as u64).to_be_bytes());
            hasher.update(part);
        }
        Self(hasher.finalize().iter().take(16).fold(0, |bits, &byte| bits << 8 | u128::from(byte)))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let is_hex = text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        u128::from_str_radix(text, 16).ok().filter(|_| is_hex).map(Self)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

/// Where lines break is layout.
pub fn words(text: &str) -> String {
    let mut words = String::with_capacity(text.len());
    nfc(text).split_whitespace().for_each(|word| words.extend([if words.is_empty() { "" } else { " " }, word]));
    words
}

/// Quotes around a number and the order of keys are layout too.
pub fn as_text(value: &Value) -> Value {
    match value {
        Value::Null => Value::Null,
        Value::String(text) => words(text).into(),
        Value::Array(items) => items.iter().map(as_text).collect(),
        Value::Object(map) => {
            let mut entries: Vec<_> = map.iter().map(|(key, value)| (key.clone(), as_text(value))).collect();
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            entries.into_iter().collect()
        }
        scalar => scalar.to_string().into(),
    }
}
