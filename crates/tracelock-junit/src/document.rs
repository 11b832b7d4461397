//! A report as the places of its elements, so that what is not changed stays as it was written.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::escape::Value;
use crate::write::DECLARATION;

#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("it is not JUnit XML")]
    Foreign,
    #[error("its XML is malformed at line {line}: {cause}")]
    Malformed { line: usize, cause: String },
}

/// An element of a [`Document`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Node(usize);

struct Element<'t> {
    tag: BytesStart<'t>,
    parent: Option<Node>,
    opening: Range<usize>,
    /// Empty for `<a/>`.
    closing: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Edit {
    /// New values for attributes that it has.
    pub attributes: BTreeMap<&'static str, String>,
    pub before: String,
    pub first: String,
    pub last: String,
    pub after: String,
}

/// Questions are answered from the report as it was read. Displaying it shows the changes, in UTF-8.
pub struct Document<'t> {
    text: &'t str,
    declaration: Option<Range<usize>>,
    elements: Vec<Element<'t>>,
    edits: BTreeMap<Node, Edit>,
}

impl<'t> Document<'t> {
    pub const ROOT: Node = Node(0);

    /// The text of a file, in the encoding that its byte-order mark or its declaration names.
    pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
        let declared = match Reader::from_reader(bytes).read_event() {
            Ok(Event::Decl(declaration)) => declaration.encoder(),
            _ => None,
        };
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        declared.unwrap_or(encoding_rs::UTF_8).output_encoding().decode(bytes).0
    }

    pub fn parse(text: &'t str) -> Result<Self, Flaw> {
        let mut document = Self { text, declaration: None, elements: Vec::new(), edits: BTreeMap::new() };
        let (mut reader, mut open) = (Reader::from_str(text), None);
        reader.config_mut().expand_empty_elements = true;
        loop {
            let start = reader.buffer_position() as usize;
            let malformed = |cause: String| Flaw::Malformed {
                line: 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count(),
                cause,
            };
            let event = reader.read_event().map_err(|error| malformed(error.to_string()))?;
            let span = start..reader.buffer_position() as usize;
            match (event, open) {
                (Event::Start(_), None) if !document.elements.is_empty() => {
                    return Err(malformed("a second document follows the first".into()));
                }
                (Event::Start(tag), None) if !is_suite(&tag) => return Err(Flaw::Foreign),
                (Event::Start(tag), parent) => {
                    open = Some(Node(document.elements.len()));
                    document.elements.push(Element { tag, parent, opening: span, closing: 0..0 });
                }
                (Event::End(_), Some(Node(index))) => {
                    document.elements[index].closing = span;
                    open = document.elements[index].parent;
                }
                (Event::Decl(_), None) if document.elements.is_empty() => document.declaration = Some(span),
                (Event::Eof, Some(_)) => return Err(malformed("it is cut off".into())),
                (Event::Eof, None) if document.elements.is_empty() => return Err(Flaw::Foreign),
                (Event::Eof, None) => return Ok(document),
                _ => {}
            }
        }
    }

    pub fn kind(&self, node: Node) -> &str {
        self.elements[node.0].tag.local_name().into_inner()
    }

    /// The elements of one kind, in order.
    pub fn all(&self, kind: &str) -> impl DoubleEndedIterator<Item = Node> {
        (0..self.elements.len()).map(Node).filter(move |&node| self.kind(node) == kind)
    }

    pub fn attribute(&self, node: Node, name: &str) -> Option<Cow<'_, str>> {
        self.elements[node.0].tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    /// `node`, and the elements around it from the inside out.
    pub fn lineage(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |node| self.elements[node.0].parent)
    }

    pub(crate) fn children(&self, node: Node) -> impl Iterator<Item = Node> {
        let end = self.elements[node.0].closing.start;
        let inside = self.elements.iter().enumerate().skip(node.0 + 1).take_while(move |(_, it)| it.opening.end <= end);
        inside.filter(move |(_, it)| it.parent == Some(node)).map(|(index, _)| Node(index))
    }

    pub(crate) fn edit(&mut self, node: Node) -> &mut Edit {
        self.edits.entry(node).or_default()
    }
}

fn is_suite(tag: &BytesStart) -> bool {
    matches!(tag.local_name().into_inner(), "testsuites" | "testsuite")
}

impl Element<'_> {
    /// The ranges that `edit` replaces, each with its new text.
    fn splices(&self, edit: &Edit) -> [(Range<usize>, String); 2] {
        let (name, mut tag) = (self.tag.name().into_inner(), self.tag.to_string());
        if !edit.attributes.is_empty() {
            tag = name.into();
            for attribute in self.tag.attributes().with_checks(false).flatten() {
                let key = attribute.key.into_inner();
                let old = attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or(attribute.value.clone());
                tag += &format!(r#" {key}="{}""#, Value(edit.attributes.get(key).map_or(&*old, String::as_str)));
            }
        }
        [
            (self.opening.clone(), format!("{}<{tag}>{}", edit.before, edit.first)),
            (self.closing.clone(), format!("{}</{name}>{}", edit.last, edit.after)),
        ]
    }
}

impl Display for Document<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let edited = self.edits.iter().flat_map(|(node, edit)| self.elements[node.0].splices(edit));
        let mut splices: Vec<_> = edited.chain(self.declaration.clone().map(|old| (old, DECLARATION.into()))).collect();
        splices.sort_by_key(|(range, _)| (range.start, range.end));
        let mut copied = 0;
        for (range, new) in splices {
            write!(out, "{}{new}", &self.text[copied..range.start])?;
            copied = range.end;
        }
        out.write_str(&self.text[copied..])
    }
}
