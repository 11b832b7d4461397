//! The read-only element tree behind HTML, XML and Markdown.
//!
//! Elements are numbered in document order, so a subtree is a range of numbers and its text is one slice.

mod builder;
mod freeze;
mod index;
mod names;
mod path;

use std::ops::Range;

pub use builder::Builder;
use index::Indexes;
pub use names::Name;
use names::Names;

pub type Id = u32;

/// The parent of the root element. No selector matches it.
pub const DOCUMENT: Id = 0;

/// Locations grow with depth, and so does the work that HTML parsing does for each tag.
pub const MAX_DEPTH: usize = 1024;

pub fn too_deep() -> String {
    format!("elements nest more than {MAX_DEPTH} deep; close the open elements or flatten the document")
}

#[derive(Default)]
pub struct Tree {
    /// Whether names match without regard to case.
    pub is_html: bool,
    pub names: Names,
    elements: Vec<Element>,
    text: String,
    attributes: Vec<Attribute>,
    values: String,
    /// Every element, grouped by parent.
    children: Vec<Id>,
    /// The same groups, each sorted by name.
    children_by_name: Vec<Id>,
    indexes: Indexes,
}

#[derive(Default)]
pub struct Element {
    /// Without a namespace prefix.
    pub name: Name,
    pub parent: Id,
    /// One past the last descendant.
    pub end: Id,
    pub among_all: Rank,
    pub among_type: Rank,
    /// What a node path calls the element.
    label: Name,
    among_label: Rank,
    text: Span,
    attributes: Span,
    children: Span,
}

/// A place among siblings, from 1.
#[derive(Clone, Copy, Default)]
pub struct Rank {
    pub position: u32,
    pub of: u32,
}

#[derive(Clone, Copy)]
struct Attribute {
    name: Name,
    value: Span,
}

#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Tree {
    pub fn element(&self, id: Id) -> &Element {
        &self.elements[id as usize]
    }

    /// All descendant text, not normalised.
    pub fn text(&self, id: Id) -> &str {
        &self.text[self.element(id).text.range()]
    }

    pub fn attribute(&self, id: Id, name: Name) -> Option<&str> {
        self.attributes(id).find(|(other, _)| *other == name).map(|(_, value)| value)
    }

    fn attributes(&self, id: Id) -> impl Iterator<Item = (Name, &str)> {
        let attributes = self.attributes[self.element(id).attributes.range()].iter();
        attributes.map(|attribute| (attribute.name, &self.values[attribute.value.range()]))
    }

    pub fn children(&self, id: Id) -> &[Id] {
        &self.children[self.element(id).children.range()]
    }

    pub fn children_named(&self, id: Id, name: Name) -> &[Id] {
        let group = &self.children_by_name[self.element(id).children.range()];
        let rest = &group[group.partition_point(|&child| self.element(child).name < name)..];
        let first = rest.first().map(|&child| self.element(child)).filter(|first| first.name == name);
        &rest[..first.map_or(0, |first| first.among_type.of as usize)]
    }

    /// The siblings before and after an element.
    pub fn siblings(&self, id: Id) -> (&[Id], &[Id]) {
        let element = self.element(id);
        let (all, position) = (self.children(element.parent), element.among_all.position as usize);
        (&all[..position - 1], &all[position..])
    }
}
