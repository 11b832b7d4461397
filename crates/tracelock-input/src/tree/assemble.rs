//! A tree from values that a reader has picked out of another notation.

use super::builder::Builder;
use super::{Content, Node, Problem, Tree};

/// A node with all that it holds, before it is part of a tree.
#[derive(Debug)]
pub struct Piece {
    content: Content<'static>,
    offset: u32,
    children: Vec<Piece>,
}

impl Piece {
    /// Text, whatever it looks like.
    pub fn text(offset: u32, text: impl Into<String>) -> Self {
        Self { content: Content::Quoted(text.into().into()), offset, children: Vec::new() }
    }

    /// A scalar as YAML has it without quotes: it may be a number, a boolean or null.
    pub fn plain(offset: u32, text: impl Into<String>) -> Self {
        Self { content: Content::Plain(text.into().into()), offset, children: Vec::new() }
    }

    pub fn list(offset: u32, items: impl IntoIterator<Item = Piece>) -> Self {
        Self { content: Content::List, offset, children: items.into_iter().collect() }
    }

    pub fn mapping(offset: u32, entries: impl IntoIterator<Item = (Piece, Piece)>) -> Self {
        Self { content: Content::Mapping, offset, children: entries.into_iter().flat_map(<[_; 2]>::from).collect() }
    }

    /// This value as an entry of a mapping, for a key that has no place of its own in the text.
    pub fn under(self, key: &str) -> (Piece, Piece) {
        (Self::text(self.offset, key), self)
    }

    fn build(self, builder: &mut Builder<'static>) -> Result<(), Problem> {
        if !matches!(self.content, Content::List | Content::Mapping) {
            builder.scalar(self.content, 0, self.offset);
            return Ok(());
        }
        builder.open(self.content, 0, self.offset)?;
        self.children.into_iter().try_for_each(|child| child.build(builder))?;
        builder.close();
        Ok(())
    }
}

impl From<Node<'_>> for Piece {
    fn from(node: Node) -> Self {
        let offset = node.offset();
        match (node.entries(), node.items(), node.plain()) {
            (Some(entries), ..) => {
                Self::mapping(offset, entries.iter().map(|e| (Self::text(e.key_offset, e.key), e.value.into())))
            }
            (_, Some(items), _) => Self::list(offset, items.map(Self::from)),
            (.., Some(plain)) => Self::plain(offset, plain),
            _ => Self::text(offset, node.spelling().unwrap_or_default()),
        }
    }
}

impl Tree<'static> {
    /// One document, held to the same limits and checked for repeated keys like any other.
    pub fn assemble(root: Piece) -> (Self, Vec<Problem>) {
        Builder::build(0, |builder| root.build(builder))
    }
}
