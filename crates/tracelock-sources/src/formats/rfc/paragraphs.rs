//! Cuts a block of lines into paragraphs: list items stand alone, and markers are no part of the text.

use super::indent;
use crate::formats::is_number;

pub fn split(block: &[&str]) -> Vec<String> {
    // An aside has a bar on its left; a table has one on its right too.
    let is_aside =
        block.iter().all(|line| line.trim_start().starts_with('|') && (line.trim() == "|" || !line.ends_with('|')));
    let mut paragraphs = Vec::new();
    let mut current = String::new();
    let mut item_indent = None;
    for &line in block {
        let mut line = if is_aside { &line.trim_start()[1..] } else { line };
        // Wrapping can put a number or a dash first on a line too.
        let may_start = current.is_empty() || current.ends_with(['.', ':', ';']) || item_indent == Some(indent(line));
        let item = marker(line).filter(|_| may_start);
        let is_rule = line.contains("---") && line.chars().all(|c| "+-=| ".contains(c));
        if item.is_some() || is_rule || line.is_empty() {
            paragraphs.push(std::mem::take(&mut current));
        }
        if let Some(text) = item {
            (item_indent, line) = (Some(indent(line)), text);
        }
        if !is_rule && !line.is_empty() {
            current.push(' ');
            current.push_str(line);
        }
    }
    paragraphs.push(current);
    paragraphs
}

/// The text after the bullet or number that starts a list item.
pub fn marker(line: &str) -> Option<&str> {
    let (word, text) = line.trim_start().split_once(' ')?;
    let counter = word.strip_suffix(['.', ')']).map(|word| word.strip_prefix('(').unwrap_or(word));
    let counts = counter.is_some_and(|c| (is_number(c) && c.len() <= 2) || matches!(c.as_bytes(), [b'a'..=b'z']));
    (counts || matches!(word, "o" | "*" | "-" | "+" | "•")).then_some(text)
}
