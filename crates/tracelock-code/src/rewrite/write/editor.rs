//! Collects edits of syntax nodes, and lays out anew only the lines that they touch.

use foldhash::{HashMap, HashSet};
use tree_sitter::Node;

use super::draft::Splice;
use super::layout::{Brackets, Layout, Style};
use super::removal;
use crate::python::Refusal;
use crate::rewrite::code::{Code, ancestors, bare, field, first_item, items};
use crate::rewrite::read::Outline;
use crate::rewrite::refusals::comments_inside;

pub struct Editor<'a> {
    code: Code<'a>,
    line_length: usize,
    step: &'a str,
    edited: Vec<Node<'a>>,
    /// By node. `None` removes it.
    edits: HashMap<usize, Option<Layout>>,
    /// The nodes that hold an edited one.
    holders: HashSet<usize>,
    splices: Vec<Splice>,
}

impl<'a> Editor<'a> {
    pub fn new(outline: &Outline<'a>, line_length: usize) -> Self {
        let code = outline.code;
        let bodies =
            outline.scopes.iter().filter(|it| it.parent == Some(0) && code.indent(it.node.start_byte()).is_empty());
        let mut indents = bodies.filter_map(|scope| Some(code.before(field(scope.node, "body")?.start_byte())));
        let step = indents.find(|indent| !indent.is_empty() && indent.trim().is_empty()).unwrap_or("    ");
        let (edits, holders) = Default::default();
        Self { code, line_length, step, edited: Vec::new(), edits, holders, splices: Vec::new() }
    }

    pub fn replace(&mut self, node: Node<'a>, layout: Layout) {
        self.edited.push(node);
        self.edits.insert(node.id(), Some(layout));
    }

    pub fn remove(&mut self, node: Node<'a>) {
        if self.edits.insert(node.id(), None).is_none() {
            self.edited.push(node);
        }
    }

    /// Adds a decorator above the line that holds `at`.
    pub fn decorate(&mut self, at: usize, call: Layout) {
        let (start, indent, style) = (self.code.line_start(at), self.code.indent(at), self.style(at));
        let line = format!("{indent}{}{}", call.after("@").render(&style, indent, ""), style.newline);
        self.splices.push((start..start, line));
    }

    pub fn finish(mut self) -> Result<Vec<Splice>, Refusal> {
        let mut exploded = HashMap::default();
        let mut regions = Vec::new();
        for &node in &self.edited {
            let mut outwards = [node].into_iter().chain(ancestors(node));
            regions.extend(outwards.find(|it| self.has_own_lines(*it, &mut exploded)));
            if !is_statement(node) {
                self.holders.extend(ancestors(node).map(|it| it.id()));
            }
        }
        regions.sort_by_key(|it| (it.start_byte(), std::cmp::Reverse(it.end_byte())));
        regions.dedup_by(|inner, outer| inner.start_byte() < outer.end_byte());
        for region in regions {
            let splice = self.rewrite(region)?;
            self.splices.push(splice);
        }
        Ok(in_order(self.splices))
    }

    fn style(&self, at: usize) -> Style<'a> {
        Style { line_length: self.line_length, step: self.step, newline: self.code.newline(at) }
    }

    /// Whether the node's layout has no bearing on that of the code around it.
    fn has_own_lines(&self, node: Node, exploded: &mut HashMap<usize, bool>) -> bool {
        let is_exploded = |list: Node| {
            let children = || list.children(&mut list.walk()).collect::<Vec<_>>();
            let stays = |item: &&Node| !matches!(self.edits.get(&item.id()), Some(None));
            match list.kind() {
                // The comma of a tuple with one item is not magic.
                "tuple" if items(list).iter().filter(stays).count() < 2 => false,
                "tuple" | "list" | "argument_list" => has_trailing_comma(list) || children().iter().any(Node::is_extra),
                _ => false,
            }
        };
        is_statement(node)
            || self.code.is_alone(node, ',')
                && node.parent().is_some_and(|list| *exploded.entry(list.id()).or_insert_with(|| is_exploded(list)))
    }

    fn rewrite(&mut self, region: Node<'a>) -> Result<Splice, Refusal> {
        let code = self.code;
        // A decorator's node takes in the rest of its line.
        let content = if is_statement(region) { first_item(region).unwrap_or(region) } else { region };
        comments_inside::check(code, content)?;
        let range = region.start_byte()..content.end_byte();
        let layout = match (self.edits.get(&region.id()), region.kind(), field(content, "right")) {
            (Some(None), ..) => return Ok(removal::lines(code, region, range)),
            (_, "decorator", _) => self.layout(content).after("@"),
            (_, "expression_statement", Some(value)) => {
                let value = if self.edits.contains_key(&value.id()) { value } else { bare(value) };
                self.layout(value).after("pytestmark = ")
            }
            _ => self.layout(region),
        };
        Ok((range.clone(), layout.render(&self.style(range.start), code.indent(range.start), code.after(range.end))))
    }

    /// A node with the edits inside it.
    pub fn layout(&mut self, node: Node) -> Layout {
        if let Some(Some(layout)) = self.edits.remove(&node.id()) {
            return layout;
        }
        let (source, is_edited) = (self.code.of(node), self.holders.contains(&node.id()));
        let list = match (node.kind(), field(node, "value")) {
            ("keyword_argument" | "pair", Some(value)) => {
                return self.layout(value).after(&source[..value.start_byte() - node.start_byte()]);
            }
            ("parenthesized_expression", _) if is_edited => return self.layout(first_item(node).unwrap_or(node)),
            ("call", _) => field(node, "arguments").filter(|list| list.kind() == "argument_list"),
            ("list" | "tuple" | "set" | "dictionary" | "expression_list", _) => Some(node),
            _ => None,
        };
        let mut kept = list.map(items).unwrap_or_default();
        kept.retain(|item| !matches!(self.edits.get(&item.id()), Some(None)));
        let Some(list) = list.filter(|_| !kept.is_empty()) else { return Layout::Atom(source.into()) };
        let open = if list.kind() == "expression_list" { '(' } else { char::from(self.code.of(list).as_bytes()[0]) };
        let is_one_line = !source.contains(['\n', '\r']);
        let brackets = Brackets {
            is_call: list != node,
            has_magic_comma: !is_one_line && has_trailing_comma(list),
            ..Brackets::new(open, kept.into_iter().map(|item| self.layout(item)).collect())
        };
        let mut layout = Layout::Brackets(brackets).after(&source[..list.start_byte() - node.start_byte()]);
        if let Layout::Brackets(brackets) = &mut layout {
            brackets.source = (is_one_line && !is_edited).then(|| source.into());
        }
        layout
    }
}

fn is_statement(node: Node) -> bool {
    matches!(node.kind(), "decorator" | "expression_statement")
}

fn has_trailing_comma(list: Node) -> bool {
    let children: Vec<_> = list.children(&mut list.walk()).filter(|child| !child.is_extra()).collect();
    matches!(children[..], [.., comma, _] if comma.kind() == ",")
}

/// Sorts splices. Two overlap only where both take in the blank lines between them, and then the later one decides.
fn in_order(mut splices: Vec<Splice>) -> Vec<Splice> {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    splices.dedup_by(|later, earlier| {
        let overlaps = later.0.start < earlier.0.end;
        if overlaps {
            *earlier = (earlier.0.start..later.0.end, std::mem::take(&mut later.1));
        }
        overlaps
    });
    splices
}
