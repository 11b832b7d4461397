//! Reads lines as text, for comments, for languages without a grammar, and where a grammar fails.

use tracelock_core::annotation::TaggedTest;

use super::lexer::{line_end, line_start};
use super::outline::{Definition, Role};

const KEYWORDS: &str = "def class fn struct enum trait impl func function interface type module mod namespace fun \
    protocol extension record object message service rpc task entity architecture package";
const MODIFIERS: &str = "pub public private protected internal static final abstract async unsafe extern export \
    default const inline virtual override open sealed partial data suspend declare typedef local readonly \
    fileprivate mutating";
const TEST_MACROS: [&str; 5] = ["TEST", "TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P"];
const COMMENT_STARTS: [&str; 7] = ["//", "/*", "*", "#", "--", "<!--", ";"];
pub const LINES_OF_A_TAG: usize = 50;
const LINES_ABOVE: usize = 40;

/// The first word of `text`, and what follows it.
pub fn word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()))
}

pub fn is_comment(line: &str) -> bool {
    COMMENT_STARTS.iter().any(|start| line.trim_start().starts_with(start))
}

/// Whether `line` is a decorator or an attribute, with no definition after it.
pub fn is_attribute(line: &str) -> bool {
    line.trim_start().starts_with(['@', '[']) && definition(line).is_none()
}

/// The offset of the bracket that closes the one at `open`, before the next blank line.
pub fn closing_bracket(text: &str, open: usize) -> Option<usize> {
    let lines = text[open..].split_inclusive('\n').take(LINES_OF_A_TAG).take_while(|line| !line.trim().is_empty());
    let mut depth = 0;
    let length = lines.flat_map(str::bytes).position(|byte| {
        depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        depth == 0
    });
    Some(open + length?)
}

/// The definition that `code` starts with.
pub fn definition(code: &str) -> Option<Definition> {
    if let Some(test) = test_macro(code) {
        return Some(test);
    }
    let is_in = |list: &str, word| list.split(' ').any(|it| it == word);
    let mut rest = code.lines().next()?;
    loop {
        let attribute = rest.trim_start().strip_prefix('@');
        let (first, after) = word(attribute.unwrap_or(rest));
        // As in `pub(crate)`, `impl<T>` and Go's `func (d *Door) Open`.
        rest = match after.trim_start().as_bytes().first() {
            Some(b'(') => after.split_once(')')?.1,
            Some(b'<') => after.split_once('>')?.1,
            _ => after,
        };
        if attribute.is_none() && is_in(KEYWORDS, first) {
            let (name, after) = word(rest);
            let second = word(after).0;
            // As in `enum class State` and `class EXPORT Door`.
            let is_macro = !name.contains(char::is_lowercase) && second.starts_with(char::is_uppercase);
            let name = if is_macro || (first == "enum" && is_in("class struct", name)) { second } else { name };
            // As in C's `struct door *current;`.
            let is_variable =
                is_in("struct enum", first) && rest.contains(';') && !rest.contains('{') && !after.starts_with(';');
            return (!name.is_empty() && !is_variable)
                .then(|| Definition { symbol: format!("{first} {name}"), role: Role::Other });
        }
        if attribute.is_none() && !is_in(MODIFIERS, first) {
            return None;
        }
    }
}

/// The test that `code` starts with, if it is declared by a macro of googletest or by `RR_CASE`.
pub fn test_macro(code: &str) -> Option<Definition> {
    let (name, rest) = word(code);
    let (first, rest) = word(rest.trim_start().strip_prefix('(')?);
    let (symbol, test) = if name == "RR_CASE" {
        (first.into(), TaggedTest { scopes: Vec::new(), name: first.into() })
    } else {
        let (second, _) = word(rest.trim_start().strip_prefix(',').filter(|_| TEST_MACROS.contains(&name))?);
        (format!("{first}.{second}"), TaggedTest { scopes: vec![first.into()], name: second.into() })
    };
    Some(Definition { symbol, role: Role::Test(test) })
}

/// The nearest definition that starts a line between `floor` and `offset`.
pub fn definition_above(text: &str, floor: usize, offset: usize) -> Option<Definition> {
    let bytes = text.as_bytes();
    let previous = |&start: &usize| start.checked_sub(1).map(|end| line_start(bytes, end));
    let starts = std::iter::successors(Some(line_start(bytes, offset)), previous).take(LINES_ABOVE + 1);
    starts.take_while(|&start| start >= floor).find_map(|start| definition(&text[start..line_end(bytes, offset)]))
}
