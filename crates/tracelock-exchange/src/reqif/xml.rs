//! XML in memory, as a stream of elements.

use std::borrow::Cow;
use std::io::BufRead;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesRef, BytesStart, Event};
use rayon::prelude::*;

const MAX_DEPTH: usize = 200;
const PART_SIZE: usize = 256 << 10;

pub struct Fault(pub String);

impl<E: std::error::Error> From<E> for Fault {
    fn from(error: E) -> Self {
        Self(format!("this is not well-formed XML: {error}"))
    }
}

pub struct Xml<'t> {
    reader: quick_xml::Reader<&'t [u8]>,
    text: &'t str,
    depth: usize,
}

pub enum Piece<'t> {
    Open(Tag<'t>),
    Close,
    Text(Cow<'t, str>),
}

pub struct Tag<'t>(BytesStart<'t>);

impl Tag<'_> {
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    pub fn attributes(&self, mut each: impl FnMut(&str, &str)) -> Result<(), Fault> {
        for attribute in self.0.attributes().with_checks(false) {
            let attribute = attribute?;
            each(attribute.key.into_inner(), &attribute.normalized_value(XmlVersion::Implicit1_0)?);
        }
        Ok(())
    }

    /// Empty if it is absent.
    pub fn attribute(&self, wanted: &str) -> Result<String, Fault> {
        let mut found = String::new();
        self.attributes(|name, value| {
            if name == wanted {
                found.push_str(value)
            }
        })
        .map(|()| found)
    }
}

fn resolved(reference: &BytesRef) -> Result<String, Fault> {
    let named = || quick_xml::escape::resolve_xml_entity(reference).or((&**reference == "nbsp").then_some("\u{a0}"));
    let text = reference.resolve_char_ref()?.map(String::from).or_else(|| named().map(String::from));
    text.ok_or_else(|| Fault(format!("this is not well-formed XML: `&{};` is not defined", &**reference)))
}

impl<'t> Xml<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut reader = quick_xml::Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self { reader, text, depth: 0 }
    }

    pub fn offset(&self) -> u32 {
        self.reader.buffer_position() as u32
    }

    /// The end of the file closes the document, and nothing else.
    pub fn next(&mut self) -> Result<Piece<'t>, Fault> {
        loop {
            return Ok(match self.reader.read_event()? {
                Event::Start(_) if self.depth == MAX_DEPTH => {
                    return Err(Fault(format!("elements are nested more than {MAX_DEPTH} deep")));
                }
                Event::Start(start) => {
                    self.depth += 1;
                    Piece::Open(Tag(start))
                }
                Event::End(_) => {
                    self.depth = self.depth.saturating_sub(1);
                    Piece::Close
                }
                Event::Text(text) => Piece::Text(text.into_inner()),
                Event::CData(text) => Piece::Text(text.into_inner()),
                Event::GeneralRef(reference) => Piece::Text(resolved(&reference)?.into()),
                Event::Eof if self.depth == 0 => Piece::Close,
                Event::Eof => return Err(Fault("the file is cut off".into())),
                _ => continue,
            });
        }
    }

    /// Calls `each` with every child of the current element. What it leaves unread of a child is skipped.
    pub fn children(&mut self, mut each: impl FnMut(&mut Self, &Tag<'t>) -> Result<(), Fault>) -> Result<(), Fault> {
        let depth = self.depth;
        loop {
            self.reader.config_mut().trim_text_start = true;
            match self.next()? {
                Piece::Open(tag) if self.depth == depth + 1 => {
                    self.reader.config_mut().trim_text_start = false;
                    each(self, &tag)?;
                }
                Piece::Close if self.depth < depth.max(1) && (depth > 0 || self.reader.get_ref().is_empty()) => {
                    return Ok(());
                }
                _ => {}
            }
        }
    }

    /// What `read` makes of each child of `parent`, whose name is the plural of theirs. Many are read on all cores.
    pub fn list<T: Send>(
        &mut self,
        parent: &Tag,
        read: impl Fn(&mut Xml, &Tag) -> Result<T, Fault> + Sync,
    ) -> Result<Vec<T>, Fault> {
        let (plural, rest) = (parent.0.name().into_inner(), &self.text[self.offset() as usize..]);
        let singular = plural.strip_suffix('S').unwrap_or(plural);
        let read_all = |xml: &mut Xml| {
            let mut items = Vec::new();
            let is_item = |tag: &Tag| parent.name().strip_suffix('S') == Some(tag.name());
            xml.children(|xml, tag| if is_item(tag) { read(xml, tag).map(|item| items.push(item)) } else { Ok(()) })?;
            Ok(items)
        };
        let find = |text: &str, wanted: &str| memchr::memmem::find(text.as_bytes(), wanted.as_bytes());
        let length = find(rest, &format!("</{plural}>"))
            .filter(|&it| it > PART_SIZE && !self.text[..self.offset() as usize].ends_with("/>"));
        let (mut parts, mut left, opening) = (Vec::new(), &rest[..length.unwrap_or_default()], format!("<{singular} "));
        while !left.is_empty() {
            let least = left.ceil_char_boundary(PART_SIZE);
            let part;
            (part, left) = left.split_at(find(&left[least..], &opening).map_or(left.len(), |at| least + at));
            parts.push(part);
        }
        // A cut in the wrong place leaves a part that is not well-formed. One pass then finds what is really there.
        let read_parts: Result<Vec<_>, Fault> = parts.par_iter().map(|part| read_all(&mut Xml::new(part))).collect();
        let mut items = Vec::new();
        if let Ok(parts) = read_parts {
            items.extend(parts.into_iter().flatten());
            self.reader.stream().consume(length.unwrap_or_default());
        }
        items.extend(read_all(self)?);
        Ok(items)
    }

    /// The text of each child, such as the identifiers that an element refers to, with a space between.
    pub fn references(&mut self) -> Result<String, Fault> {
        let mut all = String::new();
        self.children(|xml, _| {
            while let Piece::Text(text) = xml.next()? {
                all.extend([if all.is_empty() { "" } else { " " }, text.trim()]);
            }
            Ok(())
        })?;
        Ok(all)
    }
}
