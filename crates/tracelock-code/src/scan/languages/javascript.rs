//! JavaScript and TypeScript.

use tracelock_core::annotation::TaggedTest;
use tree_sitter::Node;

use super::Language;
use crate::scan::arguments::literal;
use crate::scan::excerpt::Layout;
use crate::scan::forms::Form;
use crate::scan::lexer::{Token, is_word, quoted, slash_comment, word_before};
use crate::scan::outline::{Part, Role, field};
use crate::scan::plain::word;

pub static JAVASCRIPT: Language = Language {
    grammar: tree_sitter_javascript::LANGUAGE,
    part,
    lexer,
    layout: Layout::BracesAndNewlines,
    hooks: &[Form::Call],
};
pub static TYPESCRIPT: Language = Language { grammar: tree_sitter_typescript::LANGUAGE_TYPESCRIPT, ..JAVASCRIPT };
pub static TSX: Language = Language { grammar: tree_sitter_typescript::LANGUAGE_TSX, ..JAVASCRIPT };

/// How deep template strings may nest before the lexer gives up.
const NESTING: usize = 32;

fn part(node: Node, text: &str) -> Option<Part> {
    let name = || field(node, "name", text);
    let named = |keyword, role| Part::definition(format!("{keyword} {}", name()?), role);
    match node.kind() {
        "comment" | "html_comment" => Some(Part::Comment),
        "string" | "template_string" | "regex" | "jsx_text" => Some(Part::String),
        "template_substitution" => Some(Part::Interpolation),
        "decorator" => Some(Part::Attribute),
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            named("function", Role::Function)
        }
        "class_declaration" | "abstract_class_declaration" => named("class", Role::Other),
        "interface_declaration" => named("interface", Role::Other),
        "type_alias_declaration" => named("type", Role::Other),
        "enum_declaration" => named("enum", Role::Other),
        "internal_module" => named("namespace", Role::Other),
        "module" => named("module", Role::Other),
        "method_definition" | "method_signature" | "abstract_method_signature" => {
            Part::definition(name()?, Role::Function)
        }
        "variable_declarator" => match node.child_by_field_name("value")?.kind() {
            "arrow_function" | "function_expression" => named("function", Role::Function),
            _ => None,
        },
        "call_expression" => test(node, text),
        _ => None,
    }
}

/// A call such as `test("opens", …)` or `describe.skip("door", …)`, whose symbol is its title.
fn test(call: Node, text: &str) -> Option<Part> {
    let callee = field(call, "function", text)?;
    let (first, rest) = word(callee);
    let is_test = ["test", "it", "describe", "suite"].contains(&first) || rest == ".test";
    let arguments = call.child_by_field_name("arguments").filter(|it| is_test && it.named_child_count() > 1)?;
    let title = &text[arguments.named_child(0)?.byte_range()];
    let literal = literal(title, lexer).map(|_| &title[1..title.len() - 1]);
    // Only a title that stands as it is written can be looked up in the results.
    let name = literal.filter(|title| !title.contains(['\\', '$']) && !["describe", "suite"].contains(&first));
    let role = name.map_or(Role::Function, |name| Role::Test(TaggedTest { scopes: Vec::new(), name: name.into() }));
    Part::definition(literal.unwrap_or(title), role)
}

fn lexer(bytes: &[u8], at: usize) -> Option<(Token, usize)> {
    token(bytes, at, 0)
}

fn token(bytes: &[u8], at: usize, nesting: usize) -> Option<(Token, usize)> {
    match bytes[at] {
        quote @ (b'"' | b'\'') => Some(quoted(bytes, at, &[quote], false)),
        b'`' => Some(template_end(bytes, at + 1, nesting).map_or((Token::Broken, at + 1), |end| (Token::String, end))),
        b'/' => slash_comment(bytes, at).or_else(|| Some((Token::String, regex_end(bytes, at)?))),
        _ => None,
    }
}

fn template_end(bytes: &[u8], mut at: usize, nesting: usize) -> Option<usize> {
    if nesting > NESTING {
        return None;
    }
    let mut braces = 0;
    loop {
        at = match *bytes.get(at..)? {
            [] => return None,
            [b'`', ..] if braces == 0 => return Some(at + 1),
            [b'\\', ..] if braces == 0 => at + 2,
            [b'$', b'{', ..] if braces == 0 => {
                braces = 1;
                at + 2
            }
            [byte, ..] if braces > 0 => {
                braces += i32::from(byte == b'{') - i32::from(byte == b'}');
                token(bytes, at, nesting + 1).map_or(Some(at + 1), |(it, end)| (it != Token::Broken).then_some(end))?
            }
            _ => at + 1,
        };
    }
}

/// A `/` starts a regular expression where a value is due. After `<` and before `>` it is part of a JSX tag.
fn regex_end(bytes: &[u8], start: usize) -> Option<usize> {
    let before = bytes[..start].trim_ascii_end();
    let divides = before.last().is_some_and(|&last| is_word(last) || b")]}<\"'`$".contains(&last))
        && !matches!(word_before(before, before.len()), b"return" | b"typeof" | b"case" | b"yield" | b"await");
    let (mut at, mut in_class) = (start + 1, false);
    loop {
        match bytes.get(at).filter(|&&byte| !divides && byte != b'\n')? {
            b'\\' => at += 1,
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
}
