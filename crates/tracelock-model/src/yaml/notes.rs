//! `notes`.

use tracelock_core::model::{Note, NoteKind};
use tracelock_input::tree::{self, Entries, Node};

use super::unknown_field;
use crate::Reader;

const KEYS: &[&str] = &["text", "kind", "status", "author", "created", "id"];
pub(super) const STATUSES: &[&str] = &["open", "resolved"];

pub(super) fn read(reader: &mut Reader, node: Node) -> Vec<Note> {
    let mut notes: Vec<Note> = Vec::new();
    for item in node.one_or_many() {
        let Some(note) = read_note(reader, item) else { continue };
        if !note.id.is_empty() && notes.iter().any(|other| other.id == note.id) {
            reader.fail(item.offset(), format!("two notes have the id `{}`", note.id), "give each its own id, or none");
        }
        notes.push(note);
    }
    for position in 0..notes.len() {
        if notes[position].id.is_empty() {
            let mut ids = (position + 1..).map(|number| format!("n{number}"));
            notes[position].id = ids.find(|id| notes.iter().all(|note| note.id != id)).unwrap_or_default().into();
        }
    }
    notes
}

fn read_note(reader: &mut Reader, item: Node) -> Option<Note> {
    let entries = if item.text().is_some() { Entries::new() } else { reader.mapping(item, "a note")? };
    for entry in entries.iter().filter(|entry| !KEYS.contains(&entry.key)) {
        unknown_field(reader, entry, "a note", KEYS);
    }
    let field = |key| tree::get(&entries, key);
    let kind = field("kind").and_then(|kind| reader.choice(kind, "kind", NoteKind::NAMES, NoteKind::from_name));
    let is_open = |status: &str| STATUSES.contains(&status).then_some(status == "open");
    let open = field("status").and_then(|status| reader.choice(status, "status", STATUSES, is_open));
    let id = field("id").and_then(|id| reader.text(id, "id")).unwrap_or_default().into();
    let Some(text) = item.text().map(|_| item).or_else(|| field("text")).and_then(|text| reader.text(text, "text"))
    else {
        reader.fail(item.offset(), "a note has no `text`", "write its text, or remove it");
        return None;
    };
    Some(Note { id, text: text.into(), kind: kind.unwrap_or(NoteKind::Comment), open: open.unwrap_or(true) })
}
