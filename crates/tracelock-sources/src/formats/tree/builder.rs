//! A tree under construction. It is linked, because HTML5 parsing moves nodes that it has already placed.

use super::{Attribute, DOCUMENT, Id, Name, Names, Span};

/// No node links to the document as its child or sibling, so its number can mean "none".
pub(super) const NONE: Id = DOCUMENT;

#[derive(Default)]
pub struct Builder {
    pub(super) nodes: Vec<Node>,
    pub(super) names: Names,
    pub(super) text: String,
    pub(super) attributes: Vec<Attribute>,
    pub(super) values: String,
    deepest: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// The name and label of an element; text has none.
    pub names: Option<(Name, Name)>,
    /// The attributes of an element, or the text.
    pub span: Span,
    pub first: Id,
    pub next: Id,
    parent: Option<Id>,
    last: Id,
    previous: Id,
    depth: u32,
}

impl Builder {
    pub fn new(source_length: usize) -> Self {
        Self { nodes: vec![Node::default()], text: String::with_capacity(source_length), ..Self::default() }
    }

    /// A new element with no parent yet.
    pub fn element(&mut self, name: &str) -> Id {
        let name = self.names.intern(name);
        self.push(Some((name, name)), Span::default())
    }

    /// An element that node paths call `label`.
    pub fn labelled_element(&mut self, name: &str, label: &str) -> Id {
        let names = (self.names.intern(name), self.names.intern(label));
        self.push(Some(names), Span::default())
    }

    /// Of two attributes with one name, the first counts.
    pub fn attribute(&mut self, element: Id, name: &str, value: &str) {
        let mut span = self.node(element).span;
        if span.end as usize != self.attributes.len() {
            let start = self.attributes.len();
            self.attributes.extend_from_within(span.range());
            span.start = start as u32;
        }
        let start = self.values.len();
        self.values.push_str(value);
        self.attributes.push(Attribute { name: self.names.intern(name), value: Span::new(start, self.values.len()) });
        self.node(element).span = Span::new(span.start as usize, self.attributes.len());
    }

    /// A new text node with no parent yet.
    pub fn text(&mut self, text: &str) -> Id {
        let start = self.text.len();
        self.text.push_str(text);
        self.push(None, Span::new(start, self.text.len()))
    }

    pub fn append_text(&mut self, parent: Id, text: &str) {
        let last = self.node(parent).last;
        let node = *self.node(last);
        if last != NONE && node.names.is_none() && node.span.end as usize == self.text.len() {
            self.text.push_str(text);
            self.node(last).span.end = self.text.len() as u32;
        } else {
            let node = self.text(text);
            self.append(parent, node);
        }
    }

    pub fn append(&mut self, parent: Id, child: Id) {
        self.detach(child);
        let last = self.node(parent).last;
        self.link(parent, last, child, NONE);
    }

    pub fn insert_before(&mut self, sibling: Id, child: Id) {
        self.detach(child);
        if let Node { parent: Some(parent), previous, .. } = *self.node(sibling) {
            self.link(parent, previous, child, sibling);
        }
    }

    pub fn detach(&mut self, child: Id) {
        if let Some(parent) = self.node(child).parent.take() {
            let Node { previous, next, .. } = *self.node(child);
            self.join(parent, previous, next);
        }
    }

    pub fn move_children(&mut self, from: Id, to: Id) {
        while let child @ 1.. = self.node(from).first {
            self.append(to, child);
        }
    }

    pub fn has_parent(&self, id: Id) -> bool {
        self.nodes[id as usize].parent.is_some()
    }

    /// The greatest depth at which a node was placed.
    pub fn deepest(&self) -> usize {
        self.deepest as usize
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    fn link(&mut self, parent: Id, previous: Id, child: Id, next: Id) {
        let depth = self.node(parent).depth + 1;
        self.deepest = self.deepest.max(depth);
        let node = self.node(child);
        (node.parent, node.depth) = (Some(parent), depth);
        self.join(parent, previous, child);
        self.join(parent, child, next);
    }

    fn join(&mut self, parent: Id, left: Id, right: Id) {
        match left {
            NONE => self.node(parent).first = right,
            _ => self.node(left).next = right,
        }
        match right {
            NONE => self.node(parent).last = left,
            _ => self.node(right).previous = left,
        }
    }

    fn push(&mut self, names: Option<(Name, Name)>, span: Span) -> Id {
        self.nodes.push(Node { names, span, ..Node::default() });
        (self.nodes.len() - 1) as Id
    }

    fn node(&mut self, id: Id) -> &mut Node {
        &mut self.nodes[id as usize]
    }
}
