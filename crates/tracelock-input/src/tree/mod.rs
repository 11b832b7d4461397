//! A YAML, JSON or TOML document as one flat list of nodes that borrow its text.
//!
//! Scalars keep their spelling, so `1.10` is never `1.1`; a reader asks for the type that it expects.

mod assemble;
mod builder;
mod json;
mod parts;
mod toml;
mod yaml;

use std::borrow::Cow;

use serde_json::Value;
use smallvec::SmallVec;

pub use self::assemble::Piece;

/// Something that keeps a document from being read as written.
#[derive(Debug)]
pub struct Problem {
    pub offset: u32,
    pub cause: String,
    pub fix: &'static str,
}

#[derive(Debug, Default)]
pub struct Tree<'t> {
    slots: Vec<Slot<'t>>,
    roots: Vec<u32>,
}

#[derive(Debug)]
struct Slot<'t> {
    content: Content<'t>,
    offset: u32,
    /// The slot after this node and all that it holds.
    end: u32,
}

#[derive(Debug)]
enum Content<'t> {
    /// Without quotes, so it may also be a number, a boolean or null.
    Plain(Cow<'t, str>),
    Quoted(Cow<'t, str>),
    List,
    Mapping,
    Alias(u32),
    /// A JSON object in an outline.
    Unread(&'t str),
}

impl<'t> Tree<'t> {
    /// The documents that are not empty.
    pub fn documents(&self) -> impl Iterator<Item = Node<'_>> {
        self.roots.iter().map(|&index| self.node(index)).filter(|node| !node.is_null())
    }

    fn node(&self, index: u32) -> Node<'_> {
        match self.slots[index as usize].content {
            Content::Alias(anchored) => Node { tree: self, index: anchored },
            _ => Node { tree: self, index },
        }
    }

    fn push(&mut self, content: Content<'t>, offset: u32) -> u32 {
        let index = self.slots.len() as u32;
        self.slots.push(Slot { content, offset, end: index + 1 });
        index
    }

    fn close(&mut self, index: u32) {
        self.slots[index as usize].end = self.slots.len() as u32;
    }

    fn copy(&mut self, node: Node) {
        let content = match &node.slot().content {
            Content::Plain(text) => Content::Plain(text.to_string().into()),
            Content::Quoted(text) => Content::Quoted(text.to_string().into()),
            Content::Unread(text) => Content::Quoted(text.to_string().into()),
            Content::Mapping => Content::Mapping,
            Content::List | Content::Alias(_) => Content::List,
        };
        let index = self.push(content, node.offset());
        node.children().for_each(|child| self.copy(child));
        self.close(index);
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    index: u32,
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: &'a str,
    pub key_offset: u32,
    pub value: Node<'a>,
}

pub type Entries<'a> = SmallVec<[Entry<'a>; 8]>;

impl<'a> Node<'a> {
    fn slot(self) -> &'a Slot<'a> {
        &self.tree.slots[self.index as usize]
    }

    fn children(self) -> impl Iterator<Item = Node<'a>> {
        let within = move |index: u32| (index < self.slot().end).then_some(index);
        let indices = std::iter::successors(within(self.index + 1), move |&i| within(self.tree.slots[i as usize].end));
        indices.map(move |index| self.tree.node(index))
    }

    fn plain(self) -> Option<&'a str> {
        match &self.slot().content {
            Content::Plain(text) => Some(text),
            _ => None,
        }
    }

    fn spelling(self) -> Option<&'a str> {
        match &self.slot().content {
            Content::Plain(text) | Content::Quoted(text) => Some(text),
            _ => None,
        }
    }

    pub fn offset(self) -> u32 {
        self.slot().offset
    }

    pub fn is_null(self) -> bool {
        matches!(self.plain(), Some("" | "~" | "null" | "Null" | "NULL"))
    }

    /// Any scalar but null, as it was typed.
    pub fn text(self) -> Option<&'a str> {
        self.spelling().filter(|_| !self.is_null())
    }

    /// A boolean of YAML 1.1, where `yes` and `off` are booleans too.
    pub fn boolean(self) -> Option<bool> {
        match self.plain()? {
            "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
            "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
            _ => None,
        }
    }

    pub fn items(self) -> Option<impl Iterator<Item = Node<'a>>> {
        matches!(self.slot().content, Content::List).then(|| self.children())
    }

    /// The items of a list, nothing for null, and anything else by itself.
    pub fn one_or_many(self) -> impl Iterator<Item = Node<'a>> {
        let alone = (self.items().is_none() && !self.is_null()).then_some(self);
        self.items().into_iter().flatten().chain(alone)
    }

    /// The entries of a mapping, followed by those that `<<` merges into it.
    pub fn entries(self) -> Option<Entries<'a>> {
        let (mut entries, mut merged) = (Entries::new(), Vec::new());
        for (key, value) in self.pairs()? {
            match key.plain() {
                Some("<<") => merged.extend(value.one_or_many().filter_map(Node::entries).flatten()),
                _ => entries.push(Entry { key: key.spelling().unwrap_or_default(), key_offset: key.offset(), value }),
            }
        }
        if !merged.is_empty() {
            let mut seen: foldhash::HashSet<&str> = entries.iter().map(|entry| entry.key).collect();
            entries.extend(merged.into_iter().filter(|entry: &Entry| seen.insert(entry.key)));
        }
        Some(entries)
    }

    fn pairs(self) -> Option<impl Iterator<Item = (Node<'a>, Node<'a>)>> {
        let mut children = matches!(self.slot().content, Content::Mapping).then(|| self.children())?;
        Some(std::iter::from_fn(move || children.next().zip(children.next())))
    }

    /// What kind of node this is, for messages.
    pub fn form(self) -> &'static str {
        match self.slot().content {
            _ if self.is_null() => "nothing",
            Content::Mapping | Content::Unread(_) => "a mapping",
            Content::List => "a list",
            _ => "text",
        }
    }

    /// A copy that outlives the text, as a document of its own.
    pub fn detach(self) -> Tree<'static> {
        let mut tree = Tree { slots: Vec::new(), roots: vec![0] };
        tree.copy(self);
        tree
    }

    /// A number stays text unless JSON spells it the same way.
    pub fn to_json(self) -> Value {
        if let Some(entries) = self.entries() {
            return entries.iter().map(|entry| (entry.key, entry.value.to_json())).collect();
        }
        if let Some(items) = self.items() {
            return items.map(Node::to_json).collect();
        }
        let number = |text: &str| text.parse::<serde_json::Number>().ok().filter(|number| number.to_string() == text);
        let typed = self.boolean().map(Value::from).or_else(|| self.plain().and_then(number).map(Value::from));
        typed.unwrap_or_else(|| self.text().into())
    }
}

/// The value of `key`, unless it is absent or null.
pub fn get<'a>(entries: &[Entry<'a>], key: &str) -> Option<Node<'a>> {
    entries.iter().find(|entry| entry.key == key).map(|entry| entry.value).filter(|value| !value.is_null())
}
