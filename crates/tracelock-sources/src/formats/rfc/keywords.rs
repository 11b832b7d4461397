//! The key words of RFC 2119.

use crate::formats::Keyword;

pub fn level(word: &str) -> Option<Keyword> {
    match word {
        "MUST" | "SHALL" | "REQUIRED" => Some(Keyword::Must),
        "SHOULD" | "RECOMMENDED" => Some(Keyword::Should),
        "MAY" | "OPTIONAL" => Some(Keyword::May),
        _ => None,
    }
}

/// The strongest key word that a sentence uses. One that it only quotes or defines does not count.
pub fn strongest(sentence: &str) -> Option<Keyword> {
    let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
    let mut used = Vec::new();
    let mut at = 0;
    for piece in sentence.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        if let Some(level) = level(word).filter(|_| !is_quoted(&sentence[at + word.len()..])) {
            used.push((word, level));
        }
        at += piece.len();
    }
    used.sort_unstable_by_key(|&(word, _)| word);
    used.dedup();
    if used.len() >= 5 && defines_key_words(sentence) {
        return None;
    }
    [Keyword::Must, Keyword::Should, Keyword::May]
        .into_iter()
        .find(|level| used.iter().any(|(_, other)| other == level))
}

fn is_quoted(after: &str) -> bool {
    after.strip_prefix(" NOT").unwrap_or(after).starts_with(['"', '”'])
}

/// Older RFCs list the words without quotes, or with the commas inside them.
fn defines_key_words(sentence: &str) -> bool {
    let sentence = sentence.to_ascii_lowercase();
    ["key words", "keywords", "be interpreted as", "2119"].iter().any(|phrase| sentence.contains(phrase))
}
