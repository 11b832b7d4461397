//! One `pytest.mark.rr(…)`, `pytest.mark.requirements(…)` or `rr.verifies(…)`.

use tracelock_core::Text;
use tree_sitter::Node;

use super::imports::callee;
use super::literal::{self, Literal};
use super::{Tags, Value};
use crate::python::Refusal;
use crate::rewrite::code::{Arguments, Code, bare, field, items};
use crate::rewrite::refusals::non_literal;

pub struct Declaration<'a> {
    pub tags: Tags<'a>,
    pub node: Node<'a>,
    /// The decorator, the `pytestmark` statement or the `marks=` argument.
    pub holder: Node<'a>,
    /// How many marks the holder has, with this one.
    pub of: usize,
    /// As it is spelt.
    pub callee: &'a str,
    pub is_marker: bool,
    pub quote: char,
}

impl<'a> Declaration<'a> {
    pub fn read(code: Code<'a>, node: Node<'a>, holder: Node<'a>, of: usize, is_marker: bool) -> Result<Self, Refusal> {
        let arguments = Arguments::of(code, bare(node));
        if let Some(unpacked) = arguments.unpacked {
            return Err(non_literal::unpacked(code, unpacked));
        }
        let mut tags = Tags::default();
        for id in arguments.positional {
            add_ids(code, id, &mut tags)?;
        }
        for (name, value) in arguments.keywords {
            match name {
                "id" | "level" | "artifact" if value.kind() == "none" => {}
                "id" if is_marker => add_ids(code, value, &mut tags)?,
                "level" => tags.level = Some(setting(code, value, "level")?).filter(|level| !level.text.is_empty()),
                "artifact" => tags.artifact = stamps(code, bare(value))?,
                _ => return Err(non_literal::unknown_keyword(code, value, name)),
            }
        }
        let quote = code.of(node).chars().find(|letter| matches!(letter, '"' | '\'')).unwrap_or('"');
        Ok(Self { tags, node, holder, of, callee: code.of(callee(node)), is_marker, quote })
    }

    pub fn has_ids(&self) -> bool {
        !self.tags.ids.is_empty()
    }
}

fn add_ids(code: Code, node: Node, tags: &mut Tags) -> Result<(), Refusal> {
    if matches!(bare(node).kind(), "list" | "tuple" | "set") {
        return items(bare(node)).into_iter().try_for_each(|item| add_ids(code, item, tags));
    }
    match literal::read(code, node) {
        Some(Literal::Text(ids)) => tags.add_ids(ids.replace(',', " ").split_whitespace().map(Text::from)),
        Some(Literal::None) => {}
        _ => return Err(non_literal::value(code, node, "id")),
    }
    Ok(())
}

fn setting<'a>(code: Code<'a>, node: Node, what: &str) -> Result<Value<'a>, Refusal> {
    match literal::read(code, node) {
        Some(Literal::Text(text) | Literal::Printed(text)) => {
            Ok(Value { text: text.trim().into(), source: code.of(bare(node)) })
        }
        _ => Err(non_literal::value(code, node, what)),
    }
}

fn stamps<'a>(code: Code<'a>, node: Node) -> Result<Vec<(Value<'a>, Value<'a>)>, Refusal> {
    if node.kind() != "dictionary" {
        return Err(non_literal::value(code, node, "artifact"));
    }
    let mut stamps: Vec<(Value, Value)> = Vec::new();
    for pair in items(node) {
        let part = |name| setting(code, field(pair, name).unwrap_or(pair), "artifact");
        let (key, value) = (part("key")?, part("value")?);
        stamps.retain(|(earlier, _)| *earlier != key);
        stamps.push((key, value));
    }
    Ok(stamps)
}
