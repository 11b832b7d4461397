//! Removes page headers and footers, and groups the lines between blank ones.

use super::{headings, indent, keywords, paragraphs};
use crate::formats::{starts_with_ignoring_case, text};

/// Runs of lines that are not blank, joined across page breaks.
pub fn blocks(text: &str) -> Vec<Vec<&str>> {
    let mut blocks: Vec<Vec<&str>> = Vec::new();
    let (mut after_blank, mut after_break, mut expects_header) = (true, false, false);
    for raw in text::lines(text) {
        for (i, line) in raw.split('\u{C}').map(str::trim_end).enumerate() {
            if i > 0 || is_footer(line) {
                (after_break, expects_header) = (true, true);
            }
            if line.is_empty() || is_footer(line) {
                after_blank = true;
                continue;
            }
            if std::mem::take(&mut expects_header) && is_header(line) {
                continue;
            }
            match blocks.last_mut() {
                Some(block) if if after_break { continues(block, line) } else { !after_blank } => block.push(line),
                _ => blocks.push(vec![line]),
            }
            (after_blank, after_break) = (false, false);
        }
    }
    blocks
}

fn is_footer(line: &str) -> bool {
    let is_page = |mark: &str| {
        starts_with_ignoring_case(mark, "page ") && mark["page ".len()..].chars().all(|c| " 0123456789ivxl".contains(c))
    };
    let last = line.strip_suffix(']').and_then(|line| line.rsplit_once('[')).map(|(_, mark)| mark);
    let first = line.strip_prefix('[').and_then(|line| line.split_once(']')).map(|(mark, _)| mark);
    last.into_iter().chain(first).any(is_page) && keywords::strongest(line).is_none()
}

fn is_header(line: &str) -> bool {
    let named = ["RFC", "Internet-Draft", "Internet Draft"].iter().any(|name| starts_with_ignoring_case(line, name));
    let dated = line.rsplit(' ').next().and_then(|year| year.parse().ok()).is_some_and(|y| (1969..2200).contains(&y));
    let spaced = line.trim_start().contains("   ");
    (named && dated && line.contains("  ")) || (spaced && (named || dated) && keywords::strongest(line).is_none())
}

/// Whether the first line of a page goes on with the last block of the page before.
fn continues(block: &[&str], line: &str) -> bool {
    let Some(last) = block.last() else { return false };
    let is_title = block.len() == 1 && indent(last) == 0 && headings::looks_like_heading(last);
    if is_title || (indent(line) == 0 && headings::looks_like_heading(line)) {
        return false;
    }
    if paragraphs::marker(line).is_some() {
        // "Section", then "4.  The next sentence" on the new page.
        return ["Section", "Figure", "Table", "RFC"].iter().any(|word| last.ends_with(word));
    }
    let hangs = paragraphs::marker(last).is_some() || (block.len() == 1 && last.trim_start().contains("  "));
    let aligned = indent(line) == indent(last) || (hangs && indent(line) > indent(last));
    let is_open = !last.ends_with(['.', ':', '+', '|']) || last.ends_with("e.g.") || last.ends_with("i.e.");
    let lower = line.trim_start().starts_with(char::is_lowercase);
    (is_open && (aligned || lower)) || (aligned && lower)
}
