//! Cuts a normalised paragraph at its full stops.

use super::keywords;

const OPENERS: [char; 4] = ['(', '[', '"', '\''];
const CLOSERS: [char; 4] = [')', ']', '"', '\''];

pub fn split(paragraph: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let (mut start, mut at) = (0, 0);
    let mut words = paragraph.split(' ').peekable();
    while let Some(word) = words.next() {
        at += word.len() + 1;
        if words.peek().is_none_or(|next| ends_sentence(word, next)) {
            sentences.push(&paragraph[start..at - 1]);
            start = at;
        }
    }
    sentences
}

fn ends_sentence(word: &str, next: &str) -> bool {
    let bare = word.trim_end_matches(CLOSERS);
    let Some(stem) = bare.strip_suffix('.') else { return false };
    let starts_anew = !next.starts_with(char::is_lowercase) && keywords::level(next).is_none();
    match stem.trim_start_matches(OPENERS).to_ascii_lowercase().as_str() {
        // A full stop that is spoken of, as in `a "." character`.
        "" => false,
        "e.g" | "i.e" | "eg" | "ie" | "cf" | "vs" | "viz" | "approx" | "resp" | "incl" | "a.k.a" | "w.r.t" | "u.s"
        | "dr" | "mr" => false,
        "sec" | "sect" | "fig" | "no" | "vol" | "pp" | "ch" => {
            !next.starts_with(|c: char| c.is_ascii_digit()) && starts_anew
        }
        "etc" | "al" | "inc" | "ltd" => starts_anew && !next.starts_with(['(', '[']),
        _ if bare != word || stem.ends_with('.') => starts_anew,
        _ => true,
    }
}
