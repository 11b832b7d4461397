//! What rewriting a file takes, whether to format it or to mend it.

use std::ops::Range;
use std::path::Path;

use granit_parser::{ScalarStyle, Span};
use tracelock_input::tree::{Problem, Tree};

use super::markdown;

pub(crate) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    Path::new(path).extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// The file's data, or its first problem: what is not fully understood is not rewritten.
pub(super) fn read<'t>(text: &'t str, path: &str) -> Result<Tree<'t>, Problem> {
    let (tree, problems) = match super::is_markdown(path) {
        true => {
            let read = markdown::read(text, path);
            (read.tree, read.problems)
        }
        false => Tree::from_yaml(text),
    };
    problems.into_iter().next().map_or(Ok(tree), Err)
}

/// The ending of the first line.
pub(crate) fn line_ending(text: &str) -> &'static str {
    if tracelock_core::text::has_crlf(text) { "\r\n" } else { "\n" }
}

pub(crate) fn is_block(style: ScalarStyle) -> bool {
    matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. })
}

/// Where a YAML scalar is written. `after` is the end of the scalar before it.
///
/// A block scalar reaches from its `|` or `>`, which the parser leaves out, to the end of its last line of text.
pub(crate) fn scalar_range(text: &str, after: usize, span: Span, style: ScalarStyle) -> Option<Range<usize>> {
    let range = span.byte_range()?;
    if !is_block(style) {
        return Some(range);
    }
    let mut start = after;
    for line in text.get(after..)?.split_inclusive('\n') {
        if let Some(header) = line.split('#').next()?.find(['|', '>']) {
            start += header;
            break;
        }
        start += line.len();
    }
    let last = text.get(..range.end)?.trim_ascii_end().len().max(start);
    Some(start..text[last..].find(['\r', '\n']).map_or(text.len(), |length| last + length))
}

/// Tried between braces, where the rules are strictest.
pub(crate) fn can_be_plain(text: &str) -> bool {
    let trial = format!("- {{key: {text}}}");
    let (tree, problems) = Tree::from_yaml(&trial);
    problems.is_empty() && tree.documents().next().is_some_and(|list| list.to_json()[0]["key"] == text)
}

pub(crate) fn single_quoted(line: &str) -> String {
    format!("'{}'", line.replace('\'', "''"))
}
