//! The values of Python literals.

use tree_sitter::Node;

use crate::rewrite::code::{Code, bare, field, items};

pub enum Literal {
    Text(String),
    /// Each character stands for a byte.
    Bytes(String),
    /// A number or a truth value, as `str` prints it.
    Printed(String),
    None,
}

pub fn read(code: Code, node: Node) -> Option<Literal> {
    let node = bare(node);
    match node.kind() {
        "string" => string(code.of(node)),
        "concatenated_string" => {
            let parts = items(node).into_iter().map(|part| string(code.of(part)));
            parts.reduce(|left, right| match (left?, right?) {
                (Literal::Text(left), Literal::Text(right)) => Some(Literal::Text(left + &right)),
                (Literal::Bytes(left), Literal::Bytes(right)) => Some(Literal::Bytes(left + &right)),
                _ => None,
            })?
        }
        "none" => Some(Literal::None),
        "true" | "false" => Some(Literal::Printed(code.of(node).into())),
        "unary_operator" => {
            let digits = number(code, bare(field(node, "argument")?))?;
            match code.of(field(node, "operator")?) {
                "-" if digits != "0" => Some(Literal::Printed(format!("-{digits}"))),
                "-" | "+" => Some(Literal::Printed(digits)),
                _ => None,
            }
        }
        _ => number(code, node).map(Literal::Printed),
    }
}

pub fn text(code: Code, node: Node) -> Option<String> {
    if let Literal::Text(text) = read(code, node)? { Some(text) } else { None }
}

pub fn is_collection(node: Node) -> bool {
    matches!(node.kind(), "list" | "tuple" | "dictionary" | "set") || node.kind().ends_with("_comprehension")
}

fn number(code: Code, node: Node) -> Option<String> {
    let digits = || code.of(node).replace('_', "").to_ascii_lowercase();
    match node.kind() {
        "integer" => {
            let digits = digits();
            let mut radixes = [("0x", 16), ("0o", 8), ("0b", 2), ("", 10)].into_iter();
            let (digits, radix) = radixes.find_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix)))?;
            Some(u128::from_str_radix(digits, radix).ok()?.to_string())
        }
        "float" => {
            // Rust and Python choose the same digits, and an exponent for the same numbers, but spell it differently.
            let printed = format!("{:?}", digits().parse::<f64>().ok()?);
            let Some((mantissa, exponent)) = printed.split_once('e') else { return Some(printed) };
            Some(format!("{mantissa}e{:+03}", exponent.parse::<i32>().ok()?))
        }
        _ => None,
    }
}

fn string(source: &str) -> Option<Literal> {
    let (prefix, quoted) = source.split_at(source.find(['"', '\''])?);
    let has = |letter: char| prefix.chars().any(|own| own.eq_ignore_ascii_case(&letter));
    let quotes = if quoted.starts_with("\"\"\"") || quoted.starts_with("'''") { 3 } else { 1 };
    let body = quoted.get(quotes..quoted.len().checked_sub(quotes)?)?.replace("\r\n", "\n").replace('\r', "\n");
    if has('t') || has('f') && body.contains(['{', '}']) {
        return None;
    }
    let value = if has('r') { body } else { unescaped(&body, has('b'))? };
    Some(if has('b') { Literal::Bytes(value) } else { Literal::Text(value) })
}

fn unescaped(body: &str, is_bytes: bool) -> Option<String> {
    let (mut value, mut rest) = (String::new(), body);
    while let Some((plain, escape)) = rest.split_once('\\') {
        value += plain;
        let coded = |from: usize, to: usize, radix| {
            Some((char::from_u32(u32::from_str_radix(escape.get(from..to)?, radix).ok()?)?, to))
        };
        let (character, length) = match escape.chars().next()? {
            '\n' => {
                rest = &escape[1..];
                continue;
            }
            '0'..='7' => coded(0, escape.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count(), 8)?,
            'x' => coded(1, 3, 16)?,
            'u' if !is_bytes => coded(1, 5, 16)?,
            'U' if !is_bytes => coded(1, 9, 16)?,
            'N' if !is_bytes => return None,
            letter => match "\\'\"abfnrtv".find(letter) {
                Some(index) => (char::from(b"\\'\"\x07\x08\x0c\n\r\t\x0b"[index]), 1),
                None => ('\\', 0),
            },
        };
        value.push(character);
        rest = &escape[length..];
    }
    Some(value + rest)
}
