//! Rust.

use tree_sitter::Node;

use super::Language;
use crate::scan::excerpt::Layout;
use crate::scan::forms::Form;
use crate::scan::lexer::{Token, is_word, quoted, slash_comment, up_to, word_before};
use crate::scan::outline::{Part, Role, field};

pub static RUST: Language =
    Language { grammar: tree_sitter_rust::LANGUAGE, part, lexer, layout: Layout::Braces, hooks: &[Form::Macro] };

fn part(node: Node, text: &str) -> Option<Part> {
    let name = || field(node, "name", text);
    let named = |keyword, role| Part::definition(format!("{keyword} {}", name()?), role);
    match node.kind() {
        "line_comment" | "block_comment" => Some(Part::Comment),
        "string_literal" | "raw_string_literal" => Some(Part::String),
        "attribute_item" | "inner_attribute_item" => Some(Part::Attribute),
        "closure_expression" => Some(Part::Closure),
        "macro_invocation" | "macro_definition" => Some(Part::Macro),
        "function_item" | "function_signature_item" => named("fn", Role::function(name()?, is_test(node, text))),
        "mod_item" => named("mod", Role::Scope(name()?.into())),
        "struct_item" => named("struct", Role::Other),
        "enum_item" => named("enum", Role::Other),
        "union_item" => named("union", Role::Other),
        "trait_item" => named("trait", Role::Other),
        "type_item" | "associated_type" => named("type", Role::Other),
        "impl_item" => {
            let bare = |name| field(node, name, text)?.split('<').next();
            let of_trait = bare("trait").map(|name| format!("{name} for ")).unwrap_or_default();
            Part::definition(format!("impl {of_trait}{}", bare("type")?), Role::Other)
        }
        _ => None,
    }
}

/// Whether it has `#[test]`, or a runtime's attribute such as `#[tokio::test]`.
fn is_test(function: Node, text: &str) -> bool {
    std::iter::successors(function.prev_sibling(), Node::prev_sibling)
        .take_while(|node| matches!(node.kind(), "attribute_item" | "line_comment" | "block_comment"))
        .filter_map(|node| text[node.byte_range()].strip_prefix("#[")?.split(['(', ']']).next())
        .any(|path| path.trim() == "test" || path.trim().ends_with("::test"))
}

fn lexer(bytes: &[u8], at: usize) -> Option<(Token, usize)> {
    match bytes[at..] {
        [b'/', b'*', ..] => Some(nested_comment(bytes, at)),
        [b'"', ..] => {
            let hashes = bytes[..at].iter().rev().take_while(|&&byte| byte == b'#').count();
            Some(match word_before(bytes, at - hashes) {
                b"r" | b"br" | b"cr" => up_to(bytes, at + 1, &[b"\"", &bytes[at - hashes..at]].concat(), Token::String),
                _ => quoted(bytes, at, b"\"", true),
            })
        }
        [b'\'', ref rest @ ..] => {
            let name = rest.iter().take_while(|&&byte| is_word(byte)).count();
            let is_lifetime = name > 0 && rest.get(name) != Some(&b'\'');
            (!is_lifetime).then(|| quoted(bytes, at, b"'", false))
        }
        _ => slash_comment(bytes, at),
    }
}

fn nested_comment(bytes: &[u8], start: usize) -> (Token, usize) {
    let (mut at, mut depth) = (start + 2, 1);
    while depth > 0 {
        (at, depth) = match bytes[at..] {
            [] => return (Token::Broken, start + 2),
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    (Token::Comment, at)
}
