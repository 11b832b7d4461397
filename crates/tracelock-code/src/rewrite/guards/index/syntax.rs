//! Reads single nodes of the syntax tree.

use tree_sitter::Node;

use super::facts::Dotted;

pub fn line(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}

/// The named children, without comments and line continuations.
pub fn parts(node: Node) -> impl Iterator<Item = Node> {
    let mut cursor = node.walk();
    let first = cursor.goto_first_child().then(|| cursor.node());
    let children = std::iter::successors(first, move |_| cursor.goto_next_sibling().then(|| cursor.node()));
    children.filter(|child| child.is_named() && !child.is_extra())
}

pub fn without_parentheses(mut node: Node) -> Node {
    while node.kind() == "parenthesized_expression"
        && let Some(inner) = parts(node).next()
    {
        node = inner;
    }
    node
}

/// The name that `node` spells, and the expression that it starts with if that is no identifier.
pub fn dotted<'a>(node: Node<'a>, text: &'a str) -> (Dotted<'a>, Option<Node<'a>>) {
    let (mut name, mut node) = (Dotted::new(), without_parentheses(node));
    while node.kind() == "attribute"
        && let (Some(object), Some(last)) = (node.child_by_field_name("object"), node.child_by_field_name("attribute"))
    {
        name.push(&text[last.byte_range()]);
        node = without_parentheses(object);
    }
    let is_named = node.kind() == "identifier";
    name.push(if is_named { &text[node.byte_range()] } else { "" });
    name.reverse();
    (name, (!is_named).then_some(node))
}

/// The content of a string without escapes or interpolation.
pub fn string<'a>(node: Node, text: &'a str) -> Option<&'a str> {
    let node = Some(without_parentheses(node)).filter(|node| node.kind() == "string")?;
    let (start, end) = (parts(node).next()?, parts(node).last()?);
    let content = text.get(start.end_byte()..end.start_byte())?;
    (!content.contains('\\') && parts(node).all(|part| part.kind() != "interpolation")).then_some(content)
}

/// Whether the value is plainly no function or class.
pub fn is_literal(node: Node) -> bool {
    let kind = without_parentheses(node).kind();
    matches!(kind, "string" | "concatenated_string" | "integer" | "float" | "true" | "false" | "none" | "ellipsis")
        || matches!(kind, "list" | "tuple" | "set" | "dictionary" | "expression_list" | "unary_operator")
        || kind.ends_with("_comprehension")
}

/// A call's argument at `position` or with `keyword`. A `*` argument stands for all that follow it.
pub fn argument<'a>(call: Node<'a>, position: usize, keyword: &str, text: &str) -> Option<Node<'a>> {
    parts(call.child_by_field_name("arguments")?).enumerate().find_map(|(at, node)| match node.kind() {
        "keyword_argument" => {
            let name = node.child_by_field_name("name")?;
            node.child_by_field_name("value").filter(|_| text[name.byte_range()] == *keyword)
        }
        "list_splat" | "dictionary_splat" => Some(node),
        _ => (at == position).then_some(node),
    })
}

pub fn is_main_check(condition: Node, text: &str) -> bool {
    let condition = without_parentheses(condition);
    let (Some(left), Some(operator), Some(right), 3) =
        (condition.child(0), condition.child(1), condition.child(2), condition.child_count())
    else {
        return false;
    };
    let is_pair = |name: Node, value| &text[name.byte_range()] == "__name__" && string(value, text) == Some("__main__");
    operator.kind() == "==" && (is_pair(left, right) || is_pair(right, left))
}
