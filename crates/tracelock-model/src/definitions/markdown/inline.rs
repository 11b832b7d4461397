//! The text that inline Markdown stands for.

use pulldown_cmark::{Event, Tag};

use super::Reader;
use super::syntax::Element;

/// Which marks are part of the value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    Nothing,
    /// EARS must see that a code span is a literal.
    Backticks,
    /// In a name such as `tests/__init__.py` they only look like emphasis.
    Emphasis,
}

impl Reader<'_> {
    pub(super) fn text_of<'e>(&mut self, inlines: impl IntoIterator<Item = &'e Element<'e>>, keep: Keep) -> String {
        let mut text = String::new();
        inlines.into_iter().for_each(|inline| self.append(inline, keep, &mut text));
        text.trim().to_owned()
    }

    fn append(&mut self, inline: &Element, keep: Keep, text: &mut String) {
        let written = self.text.get(inline.range.clone()).unwrap_or_default();
        let mark = match &inline.event {
            Event::Code(code) if keep == Keep::Backticks => return text.extend(["`", code, "`"]),
            Event::Text(words) | Event::Code(words) => return text.push_str(words),
            Event::SoftBreak | Event::HardBreak => return text.push(' '),
            Event::Start(Tag::Emphasis) if keep == Keep::Emphasis => written.get(..1),
            Event::Start(Tag::Strong) if keep == Keep::Emphasis => written.get(..2),
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. }) => None,
            _ => return self.misplaced(inline),
        };
        text.extend(mark);
        inline.children.iter().for_each(|child| self.append(child, keep, text));
        text.extend(mark);
    }

    /// Splits `**key:** value`.
    pub(super) fn keyed<'e>(&mut self, line: &'e [Element<'e>]) -> Option<(String, &'e [Element<'e>])> {
        let (bold, value) = line.split_first().filter(|(first, _)| first.tag() == Some(&Tag::Strong))?;
        let key = self.text_of(&bold.children, Keep::Emphasis);
        Some((key.strip_suffix(':')?.trim_end().to_owned(), value))
    }

    pub(super) fn misplaced(&mut self, element: &Element) {
        let (what, fix) = match &element.event {
            Event::Start(Tag::Paragraph) => {
                ("this paragraph", "an item has badges, one statement paragraph, quotes and sections, in this order")
            }
            Event::Start(Tag::BlockQuote(_)) => ("a quote", "put quotes between an item's statement and its sections"),
            Event::Start(Tag::List(_)) => ("a list", "put one list below a section's name, such as `**tests**`"),
            Event::Start(Tag::Image { .. }) => ("an image", "put badges in a paragraph of their own below the heading"),
            Event::Start(Tag::CodeBlock(_)) => ("a code block", "remove it, or its indentation"),
            Event::Start(Tag::Heading { .. }) => ("a heading", "start each item with `# ID` on a line of its own"),
            Event::Start(Tag::HtmlBlock) | Event::Html(_) | Event::InlineHtml(_) => {
                ("HTML", "remove it, or write `\\<` for a `<` that is meant as text")
            }
            _ => ("this", "remove it"),
        };
        self.problems.add(element.offset(), format!("{what} does not belong here"), fix);
    }
}
