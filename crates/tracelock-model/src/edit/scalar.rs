//! How text is spelled in YAML, so that versions 1.1 and 1.2 both read it as that text.

use std::borrow::Cow;

use tracelock_core::text::{is_unprintable, quoted};

use crate::coverage_lock::plain::{needs_escape, needs_no_quotes};
use crate::definitions::rewrite::single_quoted;

/// Where lines are kept short, this is their limit.
pub(super) const WIDTH: usize = 100;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Quotes {
    #[default]
    IfNeeded,
    Single,
    Double,
}

pub(super) fn on_one_line(text: &str, quotes: Quotes, is_in_flow: bool) -> Cow<'_, str> {
    let is_plain = || {
        needs_no_quotes(text) && !text.ends_with(' ') && !(is_in_flow && text.contains([',', '[', ']', '{', '}', '?']))
    };
    match quotes {
        _ if text.contains(is_unprintable) => quoted(text).into(),
        Quotes::IfNeeded if is_plain() => text.into(),
        Quotes::Single => single_quoted(text).into(),
        _ => quoted(text).into(),
    }
}

pub(super) fn is_long(text: &str) -> bool {
    text.len() > WIDTH && text.contains(' ') && text.chars().count() > WIDTH
}

/// The header and the lines of a block scalar, unless white space at an end or a control character rules one out.
pub(super) fn as_block(text: &str, folds: bool, indent: usize) -> Option<(&'static str, Vec<&str>)> {
    let content = text.strip_suffix('\n').unwrap_or(text);
    if content.is_empty() || content.trim() != content || content.contains(needs_escape) || content.contains(" \n") {
        return None;
    }
    let is_clipped = content.len() < text.len();
    // Next to an indented line, breaks are not folded.
    if !folds || content.contains("\n ") {
        return Some((if is_clipped { "|" } else { "|-" }, content.split('\n').collect()));
    }
    let mut lines = Vec::new();
    for (index, paragraph) in content.split('\n').enumerate() {
        lines.extend((index > 0).then_some(""));
        wrap(paragraph, WIDTH.saturating_sub(indent), &mut lines);
    }
    Some((if is_clipped { ">" } else { ">-" }, lines))
}

/// Breaks only at a single space, which is what a break is read as.
fn wrap<'t>(paragraph: &'t str, width: usize, lines: &mut Vec<&'t str>) {
    let is_single = |at: &usize| !paragraph[..*at].ends_with(' ') && !paragraph[at + 1..].starts_with(' ');
    let breaks = paragraph.match_indices(' ').map(|(at, _)| at).filter(is_single);
    let (mut start, mut last) = (0, 0);
    for end in breaks.chain([paragraph.len()]) {
        if last > start && paragraph[start..end].chars().count() > width {
            lines.push(&paragraph[start..last]);
            start = last + 1;
        }
        last = end;
    }
    lines.extend(Some(&paragraph[start..]).filter(|line| !line.is_empty()));
}
