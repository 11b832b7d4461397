//! C and C++. A `.h` file may be either, and is read as C++.

use tree_sitter::Node;

use super::Language;
use crate::scan::excerpt::Layout;
use crate::scan::forms::Form;
use crate::scan::lexer::{Token, quoted, slash_comment, up_to, word_before};
use crate::scan::outline::{Part, Role, field};
use crate::scan::plain::{self, test_macro, word};

pub static C: Language = Language { grammar: tree_sitter_c::LANGUAGE, ..CPP };

pub static CPP: Language = Language {
    grammar: tree_sitter_cpp::LANGUAGE,
    part,
    lexer,
    layout: Layout::BracesAndDirectives,
    hooks: &[Form::Macro, Form::Case],
};

fn part(node: Node, text: &str) -> Option<Part> {
    let code = &text[node.byte_range()];
    let named = |name| Part::definition(format!("{} {name}", word(code).0), Role::Other);
    match node.kind() {
        "comment" => Some(Part::Comment),
        "string_literal" | "raw_string_literal" => Some(Part::String),
        "preproc_arg" => Some(Part::Unparsed),
        "attribute_declaration" | "attribute_specifier" => Some(Part::Attribute),
        "lambda_expression" => Some(Part::Closure),
        "template_declaration" => match part(node.named_children(&mut node.walk()).last()?, text)? {
            Part::Definition(definition) => Part::definition(definition.symbol, Role::Other),
            _ => None,
        },
        // The grammar takes `class EXPORT Door {…}` for a function or a variable.
        "function_definition" | "declaration" if word(code).0 == "class" && function_name(node, text).is_none() => {
            plain::definition(code).map(Part::Definition)
        }
        "function_definition" => test_macro(code).map(Part::Definition).or_else(|| function(node, text)),
        "declaration" | "field_declaration" => Part::definition(function_name(node, text)?, Role::Other),
        "namespace_definition" | "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => {
            let name = node.child_by_field_name("body").and(field(node, "name", text))?;
            named(name)
        }
        "type_definition" => {
            let name = &text[declarators(node).last()?.byte_range()];
            Part::definition(format!("typedef {name}"), Role::Other)
        }
        _ => None,
    }
}

fn function(node: Node, text: &str) -> Option<Part> {
    let name = function_name(node, text)?;
    // The grammar takes a macro that acts as a loop for a function.
    let is_statement = node.parent()?.kind() == "compound_statement";
    Part::definition(name, Role::Function).filter(|_| !is_statement)
}

fn function_name<'a>(node: Node, text: &'a str) -> Option<&'a str> {
    let function = declarators(node).filter(|it| it.kind() == "function_declarator").last()?;
    // A name in parentheses is that of a pointer.
    field(function, "declarator", text).filter(|name| !name.starts_with('('))
}

/// The declarators of `node`, from the outside in.
fn declarators(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.child_by_field_name("declarator"), |outer| match outer.kind() {
        "reference_declarator" | "parenthesized_declarator" => outer.named_child(0),
        _ => outer.child_by_field_name("declarator"),
    })
}

fn lexer(bytes: &[u8], at: usize) -> Option<(Token, usize)> {
    match bytes[at] {
        b'"' if matches!(word_before(bytes, at), b"R" | b"LR" | b"uR" | b"UR" | b"u8R") => {
            let delimiter = bytes[at + 1..].split(|&byte| byte == b'(').next()?;
            Some(up_to(bytes, at + 1, &[b")", delimiter, b"\""].concat(), Token::String))
        }
        // As in `1'000`.
        b'\'' if !matches!(word_before(bytes, at), b"" | b"L" | b"u" | b"U" | b"u8") => None,
        quote @ (b'"' | b'\'') => Some(quoted(bytes, at, &[quote], false)),
        _ => slash_comment(bytes, at),
    }
}
