//! CommonMark as nested elements that know their place in the file.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use super::Problems;

/// Deep enough for any metadata, and shallow enough to recurse over.
const MAX_DEPTH: usize = 100;

pub(crate) struct Element<'t> {
    /// `Event::Start` for an element that holds others.
    pub event: Event<'t>,
    pub range: Range<usize>,
    pub children: Vec<Element<'t>>,
}

impl<'t> Element<'t> {
    pub fn offset(&self) -> u32 {
        self.range.start as u32
    }

    pub fn tag(&self) -> Option<&Tag<'t>> {
        match &self.event {
            Event::Start(tag) => Some(tag),
            _ => None,
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self.tag(), Some(Tag::List(_)))
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.tag(), Some(Tag::Heading { .. }))
    }

    pub fn is_quote(&self) -> bool {
        matches!(self.tag(), Some(Tag::BlockQuote(_)))
    }

    pub fn is_space(&self) -> bool {
        match &self.event {
            Event::Text(text) => text.trim().is_empty(),
            event => matches!(event, Event::SoftBreak | Event::HardBreak),
        }
    }

    /// Where a link leads.
    pub fn url(&self) -> Option<&str> {
        match self.tag()? {
            Tag::Link { dest_url, .. } => Some(dest_url),
            _ => None,
        }
    }

    /// What a paragraph holds.
    pub fn paragraph(&self) -> Option<&[Element<'t>]> {
        matches!(self.tag(), Some(Tag::Paragraph)).then_some(&self.children)
    }

    /// The only thing in a paragraph.
    pub fn alone(&self) -> Option<&Element<'t>> {
        self.paragraph().filter(|inlines| inlines.len() == 1)?.first()
    }

    /// The images of a paragraph that holds nothing else.
    pub fn images(&self) -> Option<Vec<&Element<'t>>> {
        let images: Vec<_> = self.paragraph()?.iter().filter(|inline| !inline.is_space()).collect();
        (!images.is_empty() && images.iter().all(|e| matches!(e.tag(), Some(Tag::Image { .. })))).then_some(images)
    }

    /// A bullet's own line, which is a paragraph only in a list with blank lines, and the list below it.
    pub fn bullet(&self) -> (&[Element<'t>], Option<&Element<'t>>) {
        let (line, nested) = match self.children.split_last() {
            Some((last, line)) if last.is_list() => (line, Some(last)),
            _ => (&self.children[..], None),
        };
        match line {
            [only] => (only.paragraph().unwrap_or(line), nested),
            _ => (line, nested),
        }
    }
}

/// The blocks of `text` from `start` on.
pub(super) fn parse<'t>(text: &'t str, start: usize, problems: &mut Problems) -> Vec<Element<'t>> {
    let (mut blocks, mut open) = (Vec::new(), Vec::<Element>::new());
    for (event, range) in Parser::new(&text[start..]).into_offset_iter() {
        let element = Element { event, range: start + range.start..start + range.end, children: Vec::new() };
        let complete = match element.event {
            Event::Start(_) if open.len() == MAX_DEPTH => {
                problems.add(element.offset(), "this is nested too deeply", "flatten it");
                break;
            }
            Event::Start(_) => {
                open.push(element);
                None
            }
            Event::End(_) => open.pop(),
            _ => Some(element),
        };
        open.last_mut().map_or(&mut blocks, |parent| &mut parent.children).extend(complete);
    }
    blocks
}
