//! A hash of each field of an entity, as both sides last had it.
//!
//! Imports and exported files keep these, so the bytes that are hashed must not change.

use std::fmt;

use serde_json::Value;

use crate::fields::{self, Fields};

/// The hash of a field's name, and that of its value. A field that is empty has no entry.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Base(Vec<(u32, u64)>);

/// FNV-1a. A collision takes bad luck or intent, and whoever writes the file may change any field anyway.
fn hash(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn of_key(key: &str) -> u32 {
    let hash = hash(key.bytes());
    (hash ^ hash >> 32) as u32
}

/// White space, where lines break and the order of links do not survive every tool, so they do not count.
pub fn of_value(key: &str, value: &Value) -> u64 {
    let of_words = |text: &str| {
        let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
        hash(words.flat_map(|word| word.bytes().chain([b' '])))
    };
    match value {
        Value::Array(_) if fields::is_list(key) => {
            // As a cell would give them back.
            let mut names: Vec<_> =
                fields::names(value).flat_map(|name| name.split([',', ';'])).map(str::trim).collect();
            names.sort_unstable();
            of_words(&names.join(", "))
        }
        _ => of_words(&fields::text(key, value)),
    }
}

impl Base {
    pub fn of(id: &str, fields: &Fields) -> Self {
        let entries = fields.iter().map(|(key, value)| (of_key(key), of_value(key, value)));
        let mut entries: Vec<_> = entries.chain([(of_key("id"), hash(id.bytes()))]).collect();
        entries.sort_unstable();
        Self(entries)
    }

    /// A row that was copied to make a new requirement still has the base of the old one.
    pub fn is_of(&self, id: &str) -> bool {
        self.get("id") == Some(hash(id.bytes()))
    }

    pub fn get(&self, key: &str) -> Option<u64> {
        let key = of_key(key);
        self.0.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    pub fn set(&mut self, key: &str, value: Option<u64>) {
        let key = of_key(key);
        self.0.retain(|entry| entry.0 != key);
        self.0.extend(value.map(|value| (key, value)));
        self.0.sort_unstable();
    }

    /// Tells one export of an entity from another.
    pub fn digest(&self) -> String {
        format!("{:016x}", hash(self.to_string().bytes()))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let entry = |text: &str| {
            let (key, value) = text.split_once(':').filter(|(key, value)| (key.len(), value.len()) == (8, 16))?;
            Some((u32::from_str_radix(key, 16).ok()?, u64::from_str_radix(value, 16).ok()?))
        };
        text.split_whitespace().map(entry).collect::<Option<_>>().map(Self)
    }
}

impl fmt::Display for Base {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut entries = self.0.iter().enumerate();
        entries.try_for_each(|(at, (key, value))| write!(f, "{}{key:08x}:{value:016x}", if at == 0 { "" } else { " " }))
    }
}
