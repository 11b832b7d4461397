//! Removes whole lines, and leaves as many blank ones as black wants there.

use std::ops::Range;

use tree_sitter::Node;

use super::draft::Splice;
use crate::rewrite::code::{Code, ancestors, first_item};

/// Comments that speak to a tool, and not of the statement below them.
const PRAGMAS: [&str; 10] =
    ["fmt:", "ruff:", "isort:", "pylint:", "mypy:", "pyright:", "flake8:", "yapf:", "SPDX-", "Copyright"];

/// Removes a decorator, a statement or an item of a list, whose text is `range`. A comment after it stays.
pub fn lines(code: Code, node: Node, range: Range<usize>) -> Splice {
    let rest = code.after(range.end);
    let mut lines = code.lines(range.clone());
    if node.kind() == "expression_statement" {
        lines.start = start_of_comments(code, node);
    }
    match rest.find('#') {
        Some(comment) => {
            (lines.start..range.end + comment, blank_lines_before_comment(code, node) + code.indent(range.start))
        }
        None if node.kind().ends_with("_statement") => with_blank_lines(code, node, lines),
        None => (lines, String::new()),
    }
}

/// A decorator may follow `def stub(): ...` directly, but the comment that it leaves behind may not.
fn blank_lines_before_comment(code: Code, node: Node) -> String {
    let start = node.start_byte();
    let follows_stub = code.line_above(code.line_start(start)).is_some_and(|line| code.text[line].contains("): ..."));
    let count = if code.indent(start).is_empty() { 2 } else { 1 };
    code.newline(start).repeat(if node.kind() == "decorator" && follows_stub { count } else { 0 })
}

fn start_of_comments(code: Code, statement: Node) -> usize {
    let root = ancestors(statement).last().unwrap_or(statement);
    let mut start = code.line_start(statement.start_byte());
    while let Some(line) = code.line_above(start) {
        let (indent, text) = (code.indent(line.start), code.text[line.clone()].trim());
        let at = line.start + indent.len();
        let is_comment = root.descendant_for_byte_range(at, at + 1).is_some_and(|it| it.kind() == "comment");
        let is_pragma = PRAGMAS.iter().any(|it| text.trim_start_matches(['#', ' ']).starts_with(it));
        if !is_comment || is_pragma || indent != code.indent(statement.start_byte()) {
            break;
        }
        start = line.start;
    }
    start
}

fn with_blank_lines(code: Code, statement: Node, mut lines: Range<usize>) -> Splice {
    let is_blank = |line: &Range<usize>| !line.is_empty() && code.text[line.clone()].trim().is_empty();
    let (mut above, mut below) = (Vec::new(), Vec::new());
    while let Some(line) = code.line_above(lines.start).filter(is_blank) {
        lines.start = line.start;
        above.insert(0, &code.text[line]);
    }
    while let Some(line) = Some(code.lines(lines.end..lines.end)).filter(|it| it.start == lines.end && is_blank(it)) {
        lines.end = line.end;
        below.push(&code.text[line]);
    }
    let previous = std::iter::successors(statement.prev_named_sibling(), Node::prev_named_sibling)
        .find(|it| it.start_byte() < lines.start && (!it.is_extra() || code.before(it.start_byte()).trim().is_empty()));
    let line_above = code.line_above(lines.start).map_or("", |line| code.text[line].trim());
    let mut blanks = if above.len() > below.len() { above } else { below };
    if lines.end == code.text.len() || previous.is_none() && !line_above.starts_with('#') {
        blanks.clear();
    } else if previous.is_some_and(is_heading) && !starts_definition(&code.text[lines.end..]) {
        blanks.truncate(1);
    }
    (lines, blanks.concat())
}

/// An import or a docstring, which one blank line follows.
fn is_heading(statement: Node) -> bool {
    statement.kind().contains("import_") || first_item(statement).is_some_and(|it| it.kind() == "string")
}

fn starts_definition(text: &str) -> bool {
    let line = text.lines().map(str::trim_start).find(|line| !line.starts_with('#')).unwrap_or_default();
    ["@", "def ", "async def ", "class "].iter().any(|start| line.starts_with(start))
}
