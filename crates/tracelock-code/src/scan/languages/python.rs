//! Python.

use tree_sitter::Node;

use super::Language;
use crate::scan::excerpt::Layout;
use crate::scan::forms::Form;
use crate::scan::lexer::{Token, line_end, quoted};
use crate::scan::outline::{Part, Role, field};

pub static PYTHON: Language = Language {
    grammar: tree_sitter_python::LANGUAGE,
    part,
    lexer,
    layout: Layout::Indentation,
    hooks: &[Form::Marker],
};

fn part(node: Node, text: &str) -> Option<Part> {
    let name = || field(node, "name", text);
    match node.kind() {
        "comment" => Some(Part::Comment),
        "string" if node.parent().is_some_and(is_statement) => Some(Part::Docstring),
        "string" => Some(Part::String),
        "decorator" => Some(Part::Attribute),
        "class_definition" => Part::definition(format!("class {}", name()?), Role::Scope(name()?.into())),
        "function_definition" => {
            Part::definition(format!("def {}", name()?), Role::function(name()?, name()?.starts_with("test")))
        }
        _ => None,
    }
}

fn is_statement(node: Node) -> bool {
    matches!(node.kind(), "expression_statement" | "block" | "module")
}

fn lexer(bytes: &[u8], at: usize) -> Option<(Token, usize)> {
    match bytes[at..] {
        [b'#', ..] => Some((Token::Comment, line_end(bytes, at))),
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => Some(quoted(bytes, at, &bytes[at..at + 3], true)),
        [quote @ (b'"' | b'\''), ..] => Some(quoted(bytes, at, &[quote], false)),
        _ => None,
    }
}
