//! What a Markdown element has beside its front matter.

use std::borrow::Cow;

use serde_json::Value;

use super::{Map, Problem, problem, to_yaml};

/// The key of an element's body among its fields. There its lines end in LF.
pub const BODY: &str = "BODY";

/// The keys of a sheet whose rows are entities.
pub(super) const TABLES: [&str; 2] = ["goalTable", "featureTree"];

/// The text of a new element's file.
pub fn new_element(fields: &Map) -> String {
    let mut front = fields.clone();
    let body = front.shift_remove(BODY);
    let body = with_lf(body.as_ref().and_then(Value::as_str).unwrap_or_default());
    format!("---\n{}---\n{body}", to_yaml(&front.into()))
}

pub(super) fn split(text: &str) -> Result<(usize, usize), Problem> {
    crate::markdown::split(text).map_err(|why| problem(0, why, "put its fields between two `---` lines"))
}

pub(super) fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n")
}

pub(super) fn take_body(fields: &mut Map, at: u32) -> Result<Option<String>, Problem> {
    match fields.shift_remove(BODY) {
        None => Ok(None),
        Some(Value::String(body)) => Ok(Some(body)),
        Some(_) => Err(problem(at as usize, "the body of an element must be text", "give it as a string")),
    }
}

pub(super) fn body_to_write<'t>(old: &'t str, new: Option<&str>, ending: &str) -> Cow<'t, str> {
    let shown = with_lf(old);
    let changed = new.filter(|new| *new != shown).map(with_lf).filter(|new| *new != shown);
    changed.map_or(old.into(), |new| new.replace('\n', ending).into())
}
