//! A source and a quote, which definition files and native models write alike.

use std::path::Path;

use tracelock_core::documents::{Quote, Source, is_sha256};
use tracelock_core::source::Located;
use tracelock_input::tree::{self, Entry, Node};

use crate::Reader;

pub(crate) const KEYS: &[&str] = &["id", "uri", "format", "selector", "sha256", "snapshot", "options"];
/// A definition file has one source, so there a quote names none.
pub(crate) const QUOTE_KEYS: &[&str] = &["selector", "quote", "partial", "source"];

pub(crate) fn read(reader: &mut Reader, node: Node, directory: &Path) -> Source {
    let entries = reader.closed(node, "a source", KEYS);
    let [id, format] = ["id", "format"].map(|key| reader.required(node, &entries, key));
    let [uri, selector] = ["uri", "selector"].map(|key| verbatim(reader, node, &entries, key));
    let [sha256, snapshot] = ["sha256", "snapshot"].map(|key| reader.optional(&entries, key));
    match (&sha256, &snapshot) {
        (Some(digest), _) if !is_sha256(&digest.value) => {
            reader.fail(digest.span.offset, "this is no SHA-256 digest", "write 64 hex digits in lower case")
        }
        (None, Some(path)) => {
            reader.fail(path.span.offset, "a `snapshot` needs a `sha256`", "add the digest of the document")
        }
        _ => {}
    }
    let options = tree::get(&entries, "options").filter(|&node| reader.mapping(node, "`options`").is_some());
    let [sha256, snapshot] = [sha256, snapshot].map(|it| it.map(|it| it.value.into()));
    let options = options.map_or_else(|| serde_json::json!({}), Node::to_json);
    Source { id, uri: uri.value.into(), format, selector, sha256, snapshot, options, directory: directory.into() }
}

/// A document is matched byte by byte, so text that is held against one keeps its Unicode form.
fn verbatim(reader: &mut Reader, node: Node, entries: &[Entry], key: &str) -> Located<tracelock_core::Text> {
    let checked = reader.required(node, entries, key);
    let written = tree::get(entries, key).and_then(Node::text).filter(|text| !text.is_ascii());
    written.map_or(checked.clone(), |text| Located { value: text.trim().into(), ..checked })
}

pub(crate) fn quote(reader: &mut Reader, node: Node, allowed: &[&str]) -> Quote {
    let entries = reader.closed(node, "a quote", allowed);
    let [selector, text] = ["selector", "quote"].map(|key| verbatim(reader, node, &entries, key));
    let is_partial =
        tree::get(&entries, "partial").and_then(|node| reader.boolean(node, "partial")).unwrap_or_default();
    Quote {
        source: reader.optional(&entries, "source").unwrap_or_default().value,
        selector,
        text: text.value.into(),
        is_partial,
    }
}
