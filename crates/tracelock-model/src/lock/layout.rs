//! The layout that locks are written in: one case a line, so that they diff and merge well.
//!
//! A lock can have a million lines, and nearly every lock is exactly as it was written. So this layout is also
//! read here, ten times faster than as YAML; anything that departs from it is left to the YAML reader.

use std::borrow::Cow;
use std::fmt::Write;

use tracelock_core::lock::{LockContent, LockEntry, LockedTarget, LockedText};
use tracelock_core::model::Fingerprint;
use tracelock_core::text::quoted;

use super::{ORIGINAL_SCHEMA, SCHEMA};

pub(super) const HEADER: &str =
    "# Written by `tracelock sets lock --write`. Review changes to it as you review the model.";
/// YAML allows a key without `? ` to be 1024 characters long.
const LONGEST_KEY: usize = 1000;

pub fn write(content: &LockContent) -> String {
    let empty = |is_empty| if is_empty { " {}" } else { "" };
    let mut text = format!("{HEADER}\nschema: {SCHEMA}\ncases:{}\n", empty(content.targets.is_empty()));
    for target in &content.targets {
        write_key(&mut text, "  ", &scalar(&target.label));
        text.push('\n');
        for entry in &target.entries {
            write_key(&mut text, "    ", &quoted(&entry.path));
            let _ = match entry.owners.as_slice() {
                [owner] => writeln!(text, " {}", scalar(owner)),
                owners => writeln!(text, " [{}]", owners.iter().map(|id| scalar(id)).collect::<Vec<_>>().join(", ")),
            };
        }
    }
    let texts = content.texts.as_deref().unwrap_or_default();
    let _ = writeln!(text, "texts:{}", empty(texts.is_empty()));
    for LockedText { id, fingerprint, .. } in texts {
        write_key(&mut text, "  ", &scalar(id));
        let _ = writeln!(text, " \"{fingerprint}\"");
    }
    text
}

fn write_key(text: &mut String, indent: &str, key: &str) {
    if key.len() > LONGEST_KEY {
        text.extend([indent, "? ", key, "\n", indent, ":"]);
    } else {
        text.extend([indent, key, ":"]);
    }
}

/// Whether every YAML reader takes `text` for this very string without quotes.
fn is_plain(text: &str) -> bool {
    let is_label = text.starts_with("//") && !text.ends_with(':');
    let is_word =
        || ["null", "true", "false", "yes", "no", "on", "off", "y", "n"].iter().any(|w| text.eq_ignore_ascii_case(w));
    let allowed =
        |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte) || (is_label && b"/:+".contains(&byte));
    (is_label || (text.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_word())) && text.bytes().all(allowed)
}

fn scalar(text: &str) -> Cow<'_, str> {
    if is_plain(text) { Cow::Borrowed(text) } else { Cow::Owned(quoted(text)) }
}

/// The inverse of [`scalar`]. The escapes that are written are those of JSON.
pub(super) fn unquote(written: &str) -> Option<Cow<'_, str>> {
    match written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if memchr::memchr2(b'"', b'\\', inner.as_bytes()).is_none() => Some(Cow::Borrowed(inner)),
        Some(_) => serde_json::from_str(written).ok().map(Cow::Owned),
        None => is_plain(written).then_some(Cow::Borrowed(written)),
    }
}

fn pair(line: &str) -> Option<(Cow<'_, str>, &str)> {
    let colon = memchr::memrchr(b':', line.as_bytes())?;
    Some((unquote(&line[..colon])?, line[colon + 1..].strip_prefix(' ')?))
}

/// `None` unless `text` is laid out as [`write`] does it.
pub(super) fn read(text: &str) -> Option<LockContent> {
    let offset = |line: &str| (line.as_ptr() as usize - text.as_ptr() as usize) as u32;
    let mut lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let schema = lines.next()?.strip_prefix("schema: ")?;
    lines.next().filter(|line| *line == "cases:")?;
    let mut content = LockContent::default();
    for line in lines.by_ref() {
        if let Some(line) = line.strip_prefix("    ") {
            let (path, owners) = pair(line)?;
            let owners = match owners.strip_prefix('[') {
                Some(list) => {
                    list.strip_suffix(']')?.split(", ").map(|id| unquote(id).map(Into::into)).collect::<Option<_>>()?
                }
                None => [unquote(owners)?.into()].into(),
            };
            content.targets.last_mut()?.entries.push(LockEntry { path: path.into(), owners, offset: offset(line) });
        } else if let Some(line) = line.strip_prefix("  ") {
            let label = unquote(line.strip_suffix(':')?)?.into();
            content.targets.push(LockedTarget { label, offset: offset(line), entries: Vec::new() });
        } else {
            content.texts = Some((line == "texts:").then(Vec::new)?);
            break;
        }
    }
    for line in lines {
        let line = line.strip_prefix("  ")?;
        let (id, fingerprint) = pair(line)?;
        let fingerprint = Fingerprint::parse(&unquote(fingerprint)?)?;
        content.texts.as_mut()?.push(LockedText { id: id.into(), fingerprint, offset: offset(line) });
    }
    (schema == if content.texts.is_some() { SCHEMA } else { ORIGINAL_SCHEMA }).then_some(content)
}
