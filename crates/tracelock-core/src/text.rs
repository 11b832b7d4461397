//! Small helpers for the text that users write and read.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use unicode_normalization::UnicodeNormalization;

/// An id, label or other short string; up to 24 bytes need no allocation.
pub type Text = compact_str::CompactString;

pub fn is_nfc(text: &str) -> bool {
    text.is_ascii() || unicode_normalization::is_nfc(text)
}

pub fn nfc(text: &str) -> Cow<'_, str> {
    if is_nfc(text) { Cow::Borrowed(text) } else { Cow::Owned(text.nfc().collect()) }
}

/// Whether the first line ends in CRLF.
pub fn has_crlf(text: &str) -> bool {
    text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'))
}

/// The first line that holds anything, cut to `limit` characters.
pub fn first_line(text: &str, limit: usize) -> &str {
    let line = text.trim_start().lines().next().unwrap_or_default().trim_end();
    line.char_indices().nth(limit).map_or(line, |(end, _)| &line[..end])
}

/// The first words of a text, to serve as its title. They do not depend on where its lines break.
pub fn shortened(text: &str) -> Text {
    const LENGTH: usize = 100;
    let mut title = Text::default();
    for word in text.split_whitespace() {
        if title.len() + word.len() > LENGTH {
            return if title.is_empty() { first_line(word, LENGTH).into() } else { title + " …" };
        }
        title.extend([if title.is_empty() { "" } else { " " }, word]);
    }
    title
}

/// `A, B, C and 4 more`: a list short enough for a message.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 12;
    let mut items = items.into_iter();
    let mut text = String::new();
    for (index, item) in items.by_ref().take(SHOWN).enumerate() {
        let _ = write!(text, "{}{item}", if index == 0 { "" } else { ", " });
    }
    match items.count() {
        0 => text,
        more => format!("{text} and {more} more"),
    }
}

/// `1 case`, `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a plan`, `an environment`.
pub fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(|c| "aeioAEIO".contains(c)) { "an" } else { "a" })
}

/// `word` as one argument of a command that the user may paste into a POSIX shell.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_alphanumeric() || "/:._-@+=,".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        Cow::Borrowed(word)
    } else {
        Cow::Owned(format!("'{}'", word.replace('\'', r"'\''")))
    }
}

/// One line of fields. An empty one is `-`; tabs, line breaks, backslashes and control characters are escaped.
pub fn tab_separated(fields: &[&str]) -> String {
    let needs_escape = |c: char| c == '\\' || is_unprintable(c);
    let mut line = String::with_capacity(fields.iter().map(|field| field.len() + 1).sum::<usize>() + 1);
    for (index, field) in fields.iter().enumerate() {
        line.extend((index > 0).then_some('\t'));
        match *field {
            "" => line.push('-'),
            text if !text.contains(needs_escape) => line.push_str(text),
            text => {
                text.chars().for_each(|c| if needs_escape(c) { line.extend(c.escape_default()) } else { line.push(c) })
            }
        }
    }
    line
}

/// Whether it would end a line, reorder one, or be acted on by a terminal. YAML cannot hold most of these as they are.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` as a double-quoted YAML scalar on one line.
pub fn quoted(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            _ if is_unprintable(c) => {
                let _ = write!(out, "\\u{:04x}", u32::from(c));
            }
            _ => out.push(c),
        }
    }
    out.push('"');
    out
}
