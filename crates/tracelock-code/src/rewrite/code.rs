//! A file's text, and the small questions that are asked of it and of its syntax nodes.

use std::ops::Range;

use tree_sitter::Node;

use crate::python::Refusal;

const BREAKS: [char; 2] = ['\n', '\r'];

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub path: &'a str,
    pub text: &'a str,
}

impl<'a> Code<'a> {
    pub fn of(self, node: Node) -> &'a str {
        &self.text[node.byte_range()]
    }

    /// The start of a node, for a message.
    pub fn quote(self, node: Node) -> String {
        let (whole, start) = (self.of(node), tracelock_core::text::first_line(self.of(node), 60));
        format!("`{start}{}`", if start.len() < whole.len() { "…" } else { "" })
    }

    pub fn refusal(self, node: Node, guard: &'static str, reason: String, fix: &str) -> Refusal {
        Refusal { path: self.path.into(), line: line(node), guard, reason, fix: fix.into() }
    }

    pub fn line_start(self, at: usize) -> usize {
        self.text[..at].rfind(BREAKS).map_or(0, |before| before + 1)
    }

    /// What stands between the start of the line and `at`.
    pub fn before(self, at: usize) -> &'a str {
        &self.text[self.line_start(at)..at]
    }

    /// What stands between `at` and the line ending.
    pub fn after(self, at: usize) -> &'a str {
        self.text[at..].split(BREAKS).next().unwrap_or_default()
    }

    pub fn indent(self, at: usize) -> &'a str {
        let line = self.after(self.line_start(at));
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// The ending of the line that holds `at`, or of the one above if it has none.
    pub fn newline(self, at: usize) -> &'static str {
        let rest = &self.text[at + self.after(at).len()..];
        let found = |is: &dyn Fn(&str) -> bool| ["\r\n", "\r", "\n"].into_iter().find(|ending| is(ending));
        let above = || found(&|ending| self.text[..self.line_start(at)].ends_with(ending));
        found(&|ending| rest.starts_with(ending)).or_else(above).unwrap_or("\n")
    }

    /// The whole lines that a range touches, with their endings.
    pub fn lines(self, range: Range<usize>) -> Range<usize> {
        let end = range.end + self.after(range.end).len() + self.newline(range.end).len();
        self.line_start(range.start)..end.min(self.text.len())
    }

    /// The line that ends at `start`, which is the start of a line.
    pub fn line_above(self, start: usize) -> Option<Range<usize>> {
        let ending = if self.text[..start].ends_with("\r\n") { 2 } else { 1 };
        Some(self.line_start(start.checked_sub(ending)?)..start)
    }

    /// Whether only `separator` and a comment share the node's lines.
    pub fn is_alone(self, node: Node, separator: char) -> bool {
        let rest = self.after(node.end_byte()).trim_start();
        let rest = rest.strip_prefix(separator).unwrap_or(rest).trim_start();
        self.before(node.start_byte()).trim().is_empty() && (rest.is_empty() || rest.starts_with('#'))
    }

    /// The identifiers called `name` within a node. Searching the text is much faster than walking the tree.
    pub fn identifiers(self, within: Node<'a>, name: &'a str) -> impl Iterator<Item = Node<'a>> {
        memchr::memmem::find_iter(self.of(within).as_bytes(), name).filter_map(move |at| {
            let range = within.start_byte() + at..within.start_byte() + at + name.len();
            let node = within.descendant_for_byte_range(range.start, range.end)?;
            (node.kind() == "identifier" && node.byte_range() == range).then_some(node)
        })
    }

    /// The first comment within a node.
    pub fn comment(self, within: Node<'a>) -> Option<Node<'a>> {
        let signs = self.of(within).match_indices('#').map(|(at, _)| within.start_byte() + at);
        signs.filter_map(|at| within.descendant_for_byte_range(at, at + 1)).find(|node| node.kind() == "comment")
    }
}

pub fn line(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}

pub fn field<'a>(node: Node<'a>, name: &str) -> Option<Node<'a>> {
    node.child_by_field_name(name)
}

/// The named children, without comments.
pub fn items(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// An expression without the parentheses around it.
pub fn bare(mut node: Node) -> Node {
    while let ("parenthesized_expression", Some(inner)) = (node.kind(), first_item(node)) {
        node = inner;
    }
    node
}

pub fn first_item(node: Node) -> Option<Node> {
    (0..).map_while(|index| node.named_child(index)).find(|child| !child.is_extra())
}

pub fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}

pub fn is_sequence(node: Node) -> bool {
    matches!(node.kind(), "list" | "tuple")
}

/// The arguments of a call.
#[derive(Default)]
pub struct Arguments<'a> {
    pub positional: Vec<Node<'a>>,
    pub keywords: Vec<(&'a str, Node<'a>)>,
    /// `*args`, `**kwargs` or a generator.
    pub unpacked: Option<Node<'a>>,
}

impl<'a> Arguments<'a> {
    pub fn of(code: Code<'a>, call: Node<'a>) -> Self {
        let mut all = Self::default();
        let Some(list) = field(call, "arguments") else { return all };
        if list.kind() != "argument_list" {
            return Self { unpacked: Some(list), ..all };
        }
        for argument in items(list) {
            match (argument.kind(), field(argument, "name"), field(argument, "value")) {
                ("keyword_argument", Some(name), Some(value)) => all.keywords.push((code.of(name), value)),
                ("list_splat" | "dictionary_splat", ..) => all.unpacked = Some(argument),
                _ => all.positional.push(argument),
            }
        }
        all
    }

    pub fn keyword(&self, name: &str) -> Option<Node<'a>> {
        self.keywords.iter().find(|(key, _)| *key == name).map(|(_, value)| *value)
    }

    pub fn get(&self, position: usize, name: &str) -> Option<Node<'a>> {
        self.positional.get(position).copied().or_else(|| self.keyword(name)).map(bare)
    }
}
