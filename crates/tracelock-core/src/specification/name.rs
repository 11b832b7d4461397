//! Given/When/Then from a name like `Stack_GivenEmptyStack_WhenPopCalled_ExpectError`.

use super::Behaviour;
use crate::Text;

/// The instances of a parameterised test have `/` in their names, and the last segment that fits counts.
pub(super) fn behaviour(name: &str) -> Option<Behaviour> {
    name.rsplit('/').filter(|_| name.contains("Given")).find_map(|segment| {
        let parts: Vec<_> = segment.split('_').collect();
        let has_prefix = !parts[0].is_empty() && parts[0].bytes().all(|byte| byte.is_ascii_alphanumeric());
        of_parts(&parts).or_else(|| of_parts(&parts[1..]).filter(|_| has_prefix))
    })
}

fn of_parts(parts: &[&str]) -> Option<Behaviour> {
    let (given, when, then) = match parts {
        [given, then] => (given, None, then),
        [given, when, then] => (given, Some(when), then),
        _ => return None,
    };
    let when = when.map_or(Some(Text::default()), |when| words(when.strip_prefix("When")?))?;
    let then = then.strip_prefix("Expect").or_else(|| then.strip_prefix("Then"))?;
    Some([words(given.strip_prefix("Given")?)?, when, words(then)?])
}

/// `HTTPServer` as `http server`. `None` unless it is in CamelCase.
fn words(camel: &str) -> Option<Text> {
    let bytes = camel.as_bytes();
    if bytes.first().is_none_or(u8::is_ascii_lowercase) || !bytes.iter().all(u8::is_ascii_alphanumeric) {
        return None;
    }
    let mut text = Text::default();
    for (at, byte) in bytes.iter().enumerate() {
        let starts_word = |before: &u8| match byte {
            b'A'..=b'Z' => !before.is_ascii_uppercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase),
            b'0'..=b'9' => before.is_ascii_alphabetic(),
            _ => false,
        };
        if bytes[..at].last().is_some_and(starts_word) {
            text.push(' ');
        }
        text.push(char::from(byte.to_ascii_lowercase()));
    }
    Some(text)
}
