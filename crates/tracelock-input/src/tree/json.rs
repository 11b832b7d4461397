//! JSON to a tree, many times faster than through the YAML parser.

use std::borrow::Cow;

use super::builder::Builder;
use super::{Content, Node, Problem, Tree};

impl<'t> Tree<'t> {
    /// The document and what is wrong with it, unless `text` is no JSON at all.
    pub fn from_json(text: &'t str) -> serde_json::Result<(Self, Vec<Problem>)> {
        Self::from_checked_json(text, false)
    }

    /// As [`Self::from_json`], but objects that are items of a list are left [unread](Node::read_in_full).
    /// A long list of records can then be read in parallel, and is never in memory whole.
    pub fn from_json_outline(text: &'t str) -> serde_json::Result<(Self, Vec<Problem>)> {
        Self::from_checked_json(text, true)
    }

    /// The library checks the syntax. It does not tell where values are, so those are picked out here.
    fn from_checked_json(text: &'t str, as_outline: bool) -> serde_json::Result<(Self, Vec<Problem>)> {
        let (checked, built) = rayon::join(
            || serde_json::from_str::<serde::de::IgnoredAny>(text),
            || Builder::build(0, |builder| read(text, 0, as_outline, builder)),
        );
        checked.map(|_| built)
    }
}

impl Node<'_> {
    /// Calls `with` on this node, after reading what an outline has left out of it.
    pub fn read_in_full<T>(self, with: impl FnOnce(Node) -> T) -> Result<T, Problem> {
        let Content::Unread(text) = self.slot().content else { return Ok(with(self)) };
        let (tree, mut problems) = Builder::build(text.len() / 6, |builder| read(text, self.offset(), false, builder));
        problems.pop().map_or_else(|| Ok(with(tree.node(0))), Err)
    }
}

/// The position after the string whose opening quote is before `at`, and whether it has an escape.
fn end_of_string(bytes: &[u8], mut at: usize) -> (usize, bool) {
    let mut is_escaped = false;
    while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b'"') {
        is_escaped |= byte == b'\\';
        at += 1 + usize::from(byte == b'\\');
    }
    (at + 1, is_escaped)
}

/// The position after the object whose opening brace is before `at`.
fn end_of_object(bytes: &[u8], mut at: usize) -> usize {
    let mut open = 1;
    while let Some(&byte) = bytes.get(at).filter(|_| open > 0) {
        at += 1;
        match byte {
            b'"' => at = end_of_string(bytes, at).0,
            b'{' => open += 1,
            b'}' => open -= 1,
            _ => {}
        }
    }
    at
}

/// `text` starts at `base` in its file. If it is not valid JSON the tree is nonsense, but nothing panics.
fn read<'t>(text: &'t str, base: u32, as_outline: bool, builder: &mut Builder<'t>) -> Result<(), Problem> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let slice = |start, end| text.get(start..end).unwrap_or_default();
    while let Some(&byte) = bytes.get(at) {
        let (start, offset) = (at, base + at as u32);
        at += 1;
        match byte {
            b',' | b':' | ..=b' ' => {}
            b'{' if as_outline && builder.is_in_list() => {
                at = end_of_object(bytes, at);
                builder.scalar(Content::Unread(slice(start, at)), 0, offset);
            }
            b'{' => builder.open(Content::Mapping, 0, offset)?,
            b'[' => builder.open(Content::List, 0, offset)?,
            b'}' | b']' => builder.close(),
            b'"' => {
                let is_escaped;
                (at, is_escaped) = end_of_string(bytes, at);
                let string = match is_escaped {
                    false => Cow::Borrowed(slice(start + 1, at - 1)),
                    true => Cow::Owned(serde_json::from_str(slice(start, at)).map_err(|error| Problem {
                        offset,
                        cause: format!("this is not a valid string: {error}"),
                        fix: "correct its escapes",
                    })?),
                };
                builder.scalar(Content::Quoted(string), 0, offset);
            }
            _ => {
                at += bytes[at..].iter().take_while(|&&byte| byte > b' ' && !b",]}".contains(&byte)).count();
                builder.scalar(Content::Plain(slice(start, at).into()), 0, offset);
            }
        }
    }
    Ok(())
}
