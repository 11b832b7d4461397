//! A `pytest.mark.parametrize` call with a literal list.

use tree_sitter::Node;

use super::literal;
use crate::rewrite::code::{Arguments, Code, is_sequence, items};

pub struct Axis<'a> {
    /// Empty if they are not literals.
    pub names: Vec<String>,
    /// Whether an element is the value itself, and not a tuple of values.
    pub is_single: bool,
    pub elements: Vec<Node<'a>>,
    /// The argument `ids`.
    pub ids: Option<Node<'a>>,
    /// Whether `*` or `**` may add elements or ids.
    pub is_open: bool,
}

impl<'a> Axis<'a> {
    pub fn list(code: Code<'a>, call: Node<'a>) -> Option<Node<'a>> {
        Arguments::of(code, call).get(1, "argvalues").filter(|list| is_sequence(*list))
    }

    /// Whether an element is surely no `pytest.param`, as a name or a call may be.
    pub fn is_value(code: Code, element: Node) -> bool {
        literal::is_collection(element) || literal::read(code, element).is_some()
    }

    pub fn read(code: Code<'a>, call: Node<'a>) -> Option<Self> {
        let (arguments, elements) = (Arguments::of(code, call), items(Self::list(code, call)?));
        let names = arguments.get(0, "argnames")?;
        let (names, is_single) = match literal::text(code, names) {
            Some(names) => {
                let each = names.split(',').map(str::trim).filter(|name| !name.is_empty());
                (each.map(String::from).collect(), !names.contains(','))
            }
            None if is_sequence(names) => {
                let each: Option<_> = items(names).into_iter().map(|name| literal::text(code, name)).collect();
                (each.unwrap_or_default(), false)
            }
            None => (Vec::new(), false),
        };
        let is_open = arguments.unpacked.is_some() || elements.iter().any(|element| element.kind() == "list_splat");
        let ids = arguments.get(3, "ids").filter(|ids| ids.kind() != "none");
        Some(Self { names, is_single, elements, ids, is_open })
    }
}
