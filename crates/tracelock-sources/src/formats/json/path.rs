//! Reads and writes the JSONPath subset.

use super::Key;
use crate::formats::is_number;

pub(super) enum Step {
    Child(Pick),
    Descendant(Pick),
}

pub(super) enum Pick {
    All,
    Key(Key),
}

pub(super) fn parse(selector: &str) -> Result<Vec<Step>, String> {
    let error = |rest: &str| {
        format!(
            "`{selector}` is not a supported JSONPath at `{rest}`; write `$`, then any of `.name`, `..name`, `.*`, \
             `..*`, `[*]`, `[3]` and `['key']`, with no filter, slice, union, negative index or escape"
        )
    };
    let mut rest = selector.strip_prefix('$').ok_or_else(|| error(selector))?;
    let mut steps = Vec::new();
    while !rest.is_empty() {
        let (next, after) = step(rest).ok_or_else(|| error(rest))?;
        steps.push(next);
        rest = after;
    }
    Ok(steps)
}

/// `None` if a key would need an escape.
pub(super) fn write(keys: &[&Key]) -> Option<String> {
    let steps = keys.iter().map(|key| match key {
        Key::Index(index) => Some(format!("[{index}]")),
        Key::Name(name) if name_length(name) == Some(name.len()) => Some(format!(".{name}")),
        Key::Name(name) => {
            ['\'', '"'].into_iter().find(|&q| !name.contains([q, '\\'])).map(|q| format!("[{q}{name}{q}]"))
        }
    });
    std::iter::once(Some("$".to_owned())).chain(steps).collect()
}

fn step(text: &str) -> Option<(Step, &str)> {
    if let Some(rest) = text.strip_prefix("..") {
        return dotted(rest).map(|(pick, rest)| (Step::Descendant(pick), rest));
    }
    let (pick, rest) = match text.strip_prefix('.') {
        Some(rest) => dotted(rest)?,
        None => bracketed(text.strip_prefix('[')?)?,
    };
    Some((Step::Child(pick), rest))
}

fn dotted(text: &str) -> Option<(Pick, &str)> {
    if let Some(rest) = text.strip_prefix('*') {
        return Some((Pick::All, rest));
    }
    let (name, rest) = text.split_at(name_length(text)?);
    Some((Pick::Key(Key::Name(name.into())), rest))
}

fn bracketed(text: &str) -> Option<(Pick, &str)> {
    if let Some(quote @ ('\'' | '"')) = text.chars().next() {
        let (name, rest) = text[1..].split_once(quote).filter(|(name, _)| !name.contains('\\'))?;
        return Some((Pick::Key(Key::Name(name.into())), rest.strip_prefix(']')?));
    }
    match text.split_once(']')? {
        ("*", rest) => Some((Pick::All, rest)),
        (index, rest) if is_number(index) => Some((Pick::Key(Key::Index(index.parse().ok()?)), rest)),
        _ => None,
    }
}

fn name_length(text: &str) -> Option<usize> {
    let length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')).count();
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_').then_some(length)
}
