//! Follows the sections of an RFC, and skips its table of contents.

use super::{indent, keywords};
use crate::formats::{is_number, starts_with_ignoring_case};

#[derive(Default)]
pub struct Outline {
    section: Option<String>,
    /// The last numbered section. Numbers only grow, which tells headings from list items.
    number: Vec<u32>,
    in_contents: bool,
}

impl Outline {
    pub fn section(&self) -> &str {
        self.section.as_deref().unwrap_or("name-front-matter")
    }

    /// Takes the next block and gives back its lines of text. A title stays in them if it states a rule.
    pub fn read<'a>(&mut self, mut block: Vec<&'a str>) -> Vec<&'a str> {
        let Some(&first) = block.first() else { return Vec::new() };
        let is_titled = |title: &str| first.trim().eq_ignore_ascii_case(title);
        // Further on, "Contents" is more likely the name of a field.
        if is_titled("table of contents") || (is_titled("contents") && self.number.is_empty()) {
            self.in_contents = true;
            block.remove(0);
        }
        if self.in_contents && is_contents(&block) {
            return Vec::new();
        }
        if let Some((section, title)) = self.heading(&block) {
            (self.section, self.in_contents) = (Some(section), false);
            block[0] = title;
            let body_follows = block.get(1).is_some_and(|next| starts_sentence(next));
            if body_follows && first.len() < 55 && keywords::strongest(title).is_none() {
                block.remove(0);
            }
        }
        self.in_contents &= !block.iter().any(|line| ends_sentence(line));
        block
    }

    fn heading<'a>(&mut self, block: &[&'a str]) -> Option<(String, &'a str)> {
        let first = *block.first().filter(|line| !has_page_number(line))?;
        let at_margin = indent(first) == 0;
        if let Some((parts, title)) = numbered(first) {
            let top = self.number.first().copied();
            // Some old RFCs indent their subsections.
            let stands_alone = block.len() <= 2 && !block.iter().any(|line| line.ends_with(['.', ':', ',', ';']));
            let placed = at_margin || (stands_alone && parts.len() > 1 && parts.first().copied() == top);
            if !placed || parts <= self.number || parts[0] > top.map_or(99, |top| top + 20) {
                return None;
            }
            let number: Vec<_> = parts.iter().map(u32::to_string).collect();
            self.number = parts;
            return Some((format!("section-{}", number.join(".")), title));
        }
        if let Some((number, title)) = appendix(first).filter(|_| at_margin) {
            return Some((format!("appendix-{number}"), title));
        }
        (block.len() == 1 && at_margin && is_name(first)).then(|| (format!("name-{}", slug(first)), first))
    }
}

pub fn looks_like_heading(line: &str) -> bool {
    numbered(line).is_some() || appendix(line).is_some() || is_name(line)
}

pub fn slug(title: &str) -> String {
    let title = title.replace('\'', "").to_ascii_lowercase();
    title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

pub fn is_appendix_number(number: &str) -> bool {
    let mut parts = number.split('.');
    let is_letter = |part: &str| matches!(part.as_bytes(), [b'A'..=b'Z']);
    parts.next().is_some_and(|first| is_letter(first) || is_number(first)) && parts.all(is_number)
}

/// `4.2.  Title` or `4.2 Title`.
fn numbered(line: &str) -> Option<(Vec<u32>, &str)> {
    let (label, title) = line.trim_start().split_once(char::is_whitespace)?;
    let number = label.strip_suffix('.').unwrap_or(label);
    let parts: Option<_> = number.split('.').map(|part| part.parse().ok().filter(|_| is_number(part))).collect();
    let title = title.trim_start();
    let is_title =
        title.starts_with(char::is_uppercase) || (label.contains('.') && title.contains(char::is_alphabetic));
    Some((parts?, title)).filter(|_| is_title)
}

/// `Appendix A.  Title`, `A.  Title` or `A.1 Title`.
fn appendix(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let named = starts_with_ignoring_case(line, "appendix ");
    let rest = if named { line["appendix ".len()..].trim_start() } else { line };
    let (label, title) = rest.split_once(' ').unwrap_or((rest, ""));
    let (number, title) = (label.trim_end_matches(['.', ':']), title.trim_start());
    let is_label = match named {
        true => number != label || !title.starts_with(char::is_lowercase),
        false => {
            label.contains('.') && label.starts_with(char::is_uppercase) && !title.is_empty() && !title.contains("   ")
        }
    };
    (is_label && is_appendix_number(number)).then_some((number, title))
}

/// A title with no number, such as `Abstract`.
fn is_name(line: &str) -> bool {
    line.len() <= 60
        && line.starts_with(|c: char| c.is_ascii_uppercase())
        && line.chars().all(|c| c.is_alphanumeric() || " '-/()".contains(c))
        && !line.contains("   ")
        && keywords::strongest(line).is_none()
}

/// Whether a block after the title "Table of Contents" lists sections.
fn is_contents(block: &[&str]) -> bool {
    let is_entry = |line: &str| numbered(line).is_some() || appendix(line).is_some();
    let Some(first) = block.first() else { return true };
    let entries = block.iter().filter(|line| is_entry(line)).count();
    let lists = block.iter().any(|line| has_page_number(line)) || entries > 1 || (entries == 1 && indent(first) > 0);
    let states_rule = block.iter().any(|line| ends_sentence(line) && keywords::strongest(line).is_some());
    lists && !states_rule && (entries > 3 || !block.iter().any(|line| ends_sentence(line)))
}

fn starts_sentence(line: &str) -> bool {
    let word = line.split_whitespace().next().unwrap_or("");
    word.starts_with(char::is_uppercase) && keywords::level(word).is_none()
}

fn ends_sentence(line: &str) -> bool {
    line.ends_with('.') && !line.ends_with("..") && !line.ends_with(" .")
}

fn has_page_number(line: &str) -> bool {
    let before = line.trim_end_matches(|c: char| c.is_ascii_digit());
    before.len() < line.len()
        && ["..", " .", "   "].iter().any(|leader| before.ends_with(leader) || before.trim_end().ends_with(leader))
}
