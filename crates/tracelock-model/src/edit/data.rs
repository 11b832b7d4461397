//! A file's data, as the readers take it.

use serde_json::Value;
use tracelock_input::tree::{Node, Tree};

/// How scalars without quotes are read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalars {
    Text,
    /// They may be numbers and booleans.
    Typed,
}

impl Scalars {
    /// For the value of `key`. A list of `features` holds names, and a mapping holds switches.
    pub fn under(self, key: &str, is_mapping: impl FnOnce() -> bool) -> Self {
        match key {
            "custom" | "custom_fields" | "whole" | "partial" | "isAbstract" => Self::Typed,
            "features" if is_mapping() => Self::Typed,
            _ => self,
        }
    }
}

pub(super) fn documents(tree: &Tree, scalars: Scalars) -> Vec<Value> {
    tree.documents().map(|document| value(document, scalars)).collect()
}

fn value(node: Node, scalars: Scalars) -> Value {
    if scalars == Scalars::Typed {
        node.to_json()
    } else if let Some(items) = node.items() {
        items.map(|item| value(item, scalars)).collect()
    } else if let Some(entries) = node.entries() {
        let read = |key, node: Node| value(node, scalars.under(key, || node.entries().is_some()));
        entries.iter().map(|entry| (entry.key, read(entry.key, entry.value))).collect()
    } else {
        node.text().into()
    }
}

/// The offset of the first place where `node` does not hold `meant`.
pub(super) fn difference(node: Node, meant: &Value, scalars: Scalars) -> Option<u32> {
    let here = Some(node.offset());
    let agrees = match meant {
        Value::Array(meant) => {
            let Some(mut items) = node.items() else { return here };
            let first = meant.iter().find_map(|meant| items.next().map_or(here, |it| difference(it, meant, scalars)));
            return first.or_else(|| items.next().map(Node::offset));
        }
        Value::Object(meant) => {
            let Some(entries) = node.entries().filter(|entries| entries.len() == meant.len()) else { return here };
            return entries.iter().find_map(|entry| match meant.get(entry.key) {
                Some(meant) => difference(entry.value, meant, scalars.under(entry.key, || meant.is_object())),
                None => Some(entry.key_offset),
            });
        }
        Value::String(meant) if scalars == Scalars::Text => node.text() == Some(meant),
        _ => node.to_json() == *meant,
    };
    here.filter(|_| !agrees)
}
