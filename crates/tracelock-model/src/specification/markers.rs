//! What the start of a line says about its block.

use super::enumerator::Enumerator;

/// A length is that of the marker in bytes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marker {
    Indent,
    Bullet(char),
    Enumerator,
    Field { length: usize },
    Doctest,
    LineBlock,
    GridTable,
    SimpleTable,
    Explicit,
    AnonymousTarget,
    Adornment,
    None,
}

pub(super) fn marker(text: &str) -> Marker {
    let word = text.split(' ').next().unwrap_or(text);
    match word {
        "" if !text.is_empty() => Marker::Indent,
        "-" | "+" | "*" | "•" | "‣" | "⁃" => word.chars().next().map_or(Marker::None, Marker::Bullet),
        ">>>" => Marker::Doctest,
        "|" => Marker::LineBlock,
        ".." => Marker::Explicit,
        "__" => Marker::AnonymousTarget,
        _ if Enumerator::parse(text, None).is_some() => Marker::Enumerator,
        _ if text.len() > 4 && text.starts_with("+-") && text.ends_with("-+") && consists_of(text, "+-") => {
            Marker::GridTable
        }
        _ if word != text && consists_of(text, "= ") => Marker::SimpleTable,
        _ if is_adornment(text) => Marker::Adornment,
        _ => field_marker_length(text).map_or(Marker::None, |length| Marker::Field { length }),
    }
}

pub(super) fn consists_of(text: &str, allowed: &str) -> bool {
    text.chars().all(|c| allowed.contains(c))
}

/// Whether the line could go over or under a title.
pub(super) fn is_adornment(text: &str) -> bool {
    text.chars().next().is_some_and(|first| first.is_ascii_punctuation() && text.chars().all(|c| c == first))
}

fn field_marker_length(text: &str) -> Option<usize> {
    let name = text.strip_prefix(':').filter(|name| !name.starts_with([':', ' ']))?;
    let mut chars = name.char_indices();
    while let Some((at, c)) = chars.next() {
        match (c, name.as_bytes().get(at + 1)) {
            ('\\', _) => drop(chars.next()),
            (':', None | Some(b' ')) => return (!name[..at].ends_with(' ')).then_some(at + 2),
            (':', Some(b'`')) => return None,
            _ => {}
        }
    }
    None
}

/// True for all that docutils takes for the options of an option list, and for a little more.
pub(super) fn resembles_options(text: &str) -> bool {
    let is_option = |text: &str| {
        let name = text.strip_prefix("--").or_else(|| text.strip_prefix(['-', '+', '/']));
        name.is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphanumeric()))
    };
    let is_short = |option: &str| is_option(option) && option.split(' ').count() <= 2;
    let options = text.split("  ").next().unwrap_or(text);
    is_option(options) && (options.contains('<') || options.split(", ").all(is_short))
}

/// For each place, where the name of a role, a directive or a reference that starts there ends.
pub(super) fn name_ends(chars: &[char]) -> Vec<usize> {
    let is_word = |at: usize| chars.get(at).is_some_and(|c| c.is_alphanumeric());
    let mut ends: Vec<usize> = (0..=chars.len()).collect();
    for at in (0..chars.len()).rev().filter(|&at| is_word(at)) {
        let is_joined = is_word(at + 2) && "-._+:".contains(chars[at + 1]);
        ends[at] = ends[at + 1 + usize::from(is_joined)];
    }
    ends
}
