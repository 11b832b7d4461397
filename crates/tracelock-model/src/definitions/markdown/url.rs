//! Where the links of a definition file lead.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// What would end a link in Markdown, or be read as an escape there.
const IN_LINK: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')').add(b'<').add(b'>').add(b'\\');
const IN_PATH: &AsciiSet = &IN_LINK.add(b'%').add(b'#').add(b'?').add(b'&').add(b':');

pub(super) fn decode(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}

/// The document and the fragment, which is empty if there is none.
pub(super) fn split(url: &str) -> (&str, &str) {
    url.split_once('#').unwrap_or((url, ""))
}

pub(super) fn is_remote(url: &str) -> bool {
    url.split_once("://").is_some_and(|(scheme, _)| !scheme.contains('/'))
}

pub(super) fn is_safe_in_link(text: &str) -> bool {
    !text.contains([' ', '(', ')', '<', '>', '\\', '&']) && !text.contains(char::is_control)
}

/// The steps of a path, without those that cancel out. An absolute path starts with an empty one.
fn steps(path: &str) -> Vec<&str> {
    let mut steps = if path.starts_with('/') { vec![""] } else { Vec::new() };
    for step in path.split('/') {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| !matches!(*last, ".." | "")) => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    steps
}

/// The file that `document`, written in the file at `path`, names.
pub(super) fn resolve(path: &str, document: &str) -> String {
    match &*decode(document) {
        "" => steps(path).join("/"),
        absolute if absolute.starts_with('/') => steps(absolute).join("/"),
        relative => steps(&format!("{path}/../{relative}")).join("/"),
    }
}

/// Whether `document`, written in the file at `path`, is the source at `uri`.
pub(super) fn names(path: &str, document: &str, uri: &str) -> bool {
    match is_remote(uri) {
        true => decode(document) == decode(split(uri).0),
        false => !is_remote(document) && resolve(path, document) == steps(uri).join("/"),
    }
}

/// A link from the file at `path` to the source at `uri`, unless the way leads through directories of unknown name.
pub(super) fn to_source(path: &str, uri: &str) -> Option<String> {
    let link = if is_remote(uri) {
        utf8_percent_encode(split(uri).0, IN_LINK).to_string()
    } else {
        let (mut from, to) = (steps(path), steps(uri));
        from.pop();
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        let way = match uri.starts_with('/') {
            true => to.join("/"),
            false => "../".repeat(from.len() - shared) + &to[shared..].join("/"),
        };
        utf8_percent_encode(&way, IN_PATH).to_string()
    };
    names(path, &link, uri).then_some(link)
}
