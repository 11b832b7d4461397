//! The ids between the brackets of a tag.

use tracelock_core::Text;

use super::lexer::{Lexer, Token, may_start_token};
use super::plain::word;

pub type IsId<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// For text in which quotes mean nothing.
pub const PROSE: Lexer = |_, _| None;

/// Splits what follows the bracket that `text` starts with, and leaves out comments. Also gives the length up to and
/// with the closing bracket, if there is one.
pub fn split(text: &str, lexer: Lexer) -> (Vec<String>, Option<usize>) {
    let (mut arguments, mut current) = (Vec::new(), String::new());
    let (mut at, mut depth, mut length) = (1, 0, None);
    while let Some(c) = text[at..].chars().next().filter(|_| length.is_none()) {
        let token = may_start_token(text.as_bytes()[at]).then(|| lexer(text.as_bytes(), at)).flatten();
        let end = token.map_or(at + c.len_utf8(), |(_, end)| end);
        match (token, c) {
            (Some((Token::Comment, _)), _) => current.push(' '),
            (None, ')' | ']' | '}') if depth == 0 => length = Some(end),
            (None, ',' | ';') if depth == 0 => arguments.push(std::mem::take(&mut current)),
            _ => {
                depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
                current.push_str(&text[at..end]);
            }
        }
        at = end;
    }
    arguments.push(current);
    (arguments, length)
}

/// The ids in an argument of a real call. A string is one whatever it looks like, since the hook will record it.
pub fn in_code(argument: &str, lexer: Lexer, is_id: IsId) -> Vec<Text> {
    let value = match keyword(argument) {
        None => argument.trim(),
        Some(("id" | "ids" | "requirement" | "requirements", value)) => value.trim(),
        Some(_) => return Vec::new(),
    };
    let value = value.trim_start_matches('*');
    if let Some(string) = literal(value, lexer) {
        return string.split([',', ' ', '\t', '\n']).filter(|id| !id.is_empty()).map(Text::from).collect();
    }
    if value.starts_with(['(', '[', '{'])
        && let (items, Some(length)) = split(value, lexer)
        && length == value.len()
    {
        return items.iter().flat_map(|item| in_code(item, lexer, is_id)).collect();
    }
    in_words(value, is_id)
}

/// The ids in an argument of a tag in a comment.
pub fn in_prose(argument: &str, is_id: IsId) -> Vec<Text> {
    let is_setting = |(at, name): (usize, &str)| keyword(&argument[at..]).filter(|it| it.0 == name).map(|_| at);
    let settings = ["level", "artifact"].iter().flat_map(|name| argument.match_indices(name)).filter_map(is_setting);
    in_words(&argument[..settings.min().unwrap_or(argument.len())], is_id)
}

pub fn in_words(text: &str, is_id: IsId) -> Vec<Text> {
    let id = |word: &str| {
        let bare = word.trim_matches(|c: char| !c.is_alphanumeric() && c != '_');
        [bare, word].into_iter().find(|it| !bare.is_empty() && is_id(it)).map(Text::from)
    };
    let words = text.split(|c: char| c.is_whitespace() || ",;\"'`()[]{}，、".contains(c));
    // These signs may join two ids, or be part of one.
    let ids = |word: &str| {
        let pieces: Vec<_> = word.split(['/', '|', '&', '+', ':', '=']).filter_map(id).collect();
        id(word).filter(|_| pieces.len() < 2).map_or(pieces, |whole| vec![whole])
    };
    words.flat_map(ids).collect()
}

/// The two sides of `name = value`.
fn keyword(argument: &str) -> Option<(&str, &str)> {
    let (name, rest) = word(argument);
    Some((name, rest.trim_start().strip_prefix('=').filter(|value| !value.starts_with('='))?))
}

/// The content of `value`, if it is nothing but strings whose content is known without running the code.
pub fn literal(mut value: &str, lexer: Lexer) -> Option<String> {
    let mut content = None::<String>;
    while !value.is_empty() {
        let open = value.find(['"', '\'', '`'])?;
        let prefix = value[..open].trim_end_matches('#');
        let (Token::String, end) = lexer(value.as_bytes(), open)? else { return None };
        let inner = value[open..end].trim_end_matches('#').trim_matches(['"', '\'', '`']);
        if !["", "r", "R", "u", "f", "u8"].contains(&prefix) || inner.contains('{') {
            return None;
        }
        content.get_or_insert_default().push_str(inner.trim_matches(['(', ')']));
        value = value[end..].trim_start();
    }
    content
}
