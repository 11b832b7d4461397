//! Evidence: a block quote, its comments and its link to the source.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag};
use tracelock_input::tree::Piece;

use super::inline::Keep;
use super::source::is_css_name;
use super::syntax::Element;
use super::{Reader, url};

/// Where the parts of an evidence entry are written, for those who rewrite them.
pub(crate) struct Citation {
    pub quote: Range<usize>,
    pub selector: String,
    /// The offset of the selector's node.
    pub offset: u32,
    /// The selector, if it is in a comment.
    pub comment: Option<Range<usize>>,
    pub link: Option<Range<usize>>,
    /// The link's fragment with its `#`, or the place for one. A reference link has neither.
    pub anchor: Option<Range<usize>>,
}

#[derive(Default)]
struct Comments {
    selector: Option<Range<usize>>,
    partial: Option<u32>,
}

/// The link of a paragraph that is `[Source](…)`. Any other link in a quote is part of what is quoted.
fn source_link<'e>(block: &'e Element<'e>) -> Option<&'e Element<'e>> {
    let link = block.alone().filter(|link| link.url().is_some())?;
    matches!(&link.children[..], [Element { event: Event::Text(text), .. }] if text.eq_ignore_ascii_case("source"))
        .then_some(link)
}

impl Reader<'_> {
    /// `below` is the link in the paragraph after the quote.
    pub(super) fn evidence(&mut self, quote: &Element, below: Option<&Element>) -> Piece {
        let inside = quote.children.last().and_then(source_link);
        if let Some(second) = inside.and(below) {
            self.problems.add(second.offset(), "the quote has a link to its source already", "keep one");
        }
        let link = inside.or(below);
        let (words, comments) = self.quoted(&quote.children[..quote.children.len() - usize::from(inside.is_some())]);
        let fragment = link.map_or("", |link| self.fragment(link));
        let anchor = link.and_then(|link| self.anchor_range(link));
        let link_offset = anchor.as_ref().map(|at| at.start as u32).or(link.map(Element::offset)).unwrap_or(0);
        let (offset, selector) = match &comments.selector {
            Some(range) => {
                let selector = &self.text[range.clone()];
                self.check_agreement(selector, fragment, link_offset);
                (range.start as u32, selector.to_owned())
            }
            None => (link_offset, self.source.selector(fragment).unwrap_or_default()),
        };
        if selector.is_empty() {
            let fix = "start it with `<!-- selector: … -->`, or link to an `#id` in HTML or XML";
            self.problems.add(quote.offset(), "the quote has no selector", fix);
        } else if comments.selector.is_none() {
            self.check_text_fragment(fragment, &words, comments.partial.is_some(), offset);
        }
        let entries = [
            Some(Piece::text(offset, &selector).under("selector")).filter(|_| !selector.is_empty()),
            Some(Piece::text(quote.offset(), words).under("quote")),
            comments.partial.map(|at| Piece::plain(at, "true").under("partial")),
        ];
        let (comment, link) = (comments.selector, link.map(|link| link.range.clone()));
        self.citations.push(Citation { quote: quote.range.clone(), selector, offset, comment, link, anchor });
        Piece::mapping(quote.offset(), entries.into_iter().flatten())
    }

    fn quoted(&mut self, blocks: &[Element]) -> (String, Comments) {
        let (mut paragraphs, mut comments) = (Vec::new(), Comments::default());
        for block in blocks {
            if let Some(inlines) = block.paragraph() {
                let (html, words): (Vec<_>, _) = inlines.iter().partition(|e| matches!(e.event, Event::InlineHtml(_)));
                html.into_iter().for_each(|html| self.comments(html, false, &mut comments));
                paragraphs.push(self.text_of(words, Keep::Nothing));
            } else if block.tag() == Some(&Tag::HtmlBlock) {
                self.comments(block, paragraphs.is_empty(), &mut comments);
            } else {
                let fix = "put `\\` before the mark that makes this line a list, a heading or the like";
                self.problems.add(block.offset(), "a quote holds only paragraphs", fix);
            }
        }
        (paragraphs.join(" "), comments)
    }

    fn comments(&mut self, html: &Element, is_first: bool, found: &mut Comments) {
        let mut rest = self.text.get(html.range.clone()).unwrap_or_default().trim_start();
        while !rest.is_empty() {
            let start = html.range.end - rest.len();
            let mut fail = |cause, fix| self.problems.add(start as u32, cause, fix);
            let Some((comment, after)) = rest.strip_prefix("<!--").and_then(|open| open.split_once("-->")) else {
                let fix = "give each comment a line of its own, and write `\\<` for a `<` that is quoted";
                return fail("this is HTML in a quote, or text on the line of a comment", fix);
            };
            match comment.trim_start().strip_prefix("selector:").map(str::trim_start) {
                Some(_) if found.selector.is_some() => fail("the quote has a selector already", "keep one"),
                Some(value) => {
                    if !is_first || value.contains('\n') {
                        fail("the selector is not on the quote's first line", "move it there");
                    }
                    let at = start + "<!--".len() + comment.len() - value.len();
                    found.selector = Some(at..at + value.trim_end().len());
                }
                None if comment.trim() != "partial" => {
                    fail("this comment is unknown", "a quote may hold `<!-- selector: … -->` and `<!-- partial -->`");
                }
                None if found.partial.is_some() => fail("the quote is marked as partial already", "keep one"),
                None => found.partial = Some(start as u32),
            }
            rest = after.trim_start();
        }
    }

    /// The fragment of a link, which must lead to the source.
    fn fragment<'e>(&mut self, link: &'e Element) -> &'e str {
        let (document, fragment) = url::split(link.url().unwrap_or_default());
        if let Some(uri) = self.source.uri.as_ref().filter(|uri| !url::names(self.path, document, uri)) {
            let cause = format!("the link leads to `{document}`, not to this file's source `{uri}`");
            self.problems.add(link.offset(), cause, "link to the source; a path starts at this file's directory");
        }
        fragment
    }

    fn anchor_range(&self, link: &Element) -> Option<Range<usize>> {
        let Tag::Link { link_type: LinkType::Inline, .. } = link.tag()? else { return None };
        let (after_text, end) = (link.children.last().map_or(link.range.start, |e| e.range.end), link.range.end - 1);
        let target = self.text.get(after_text..end)?.split_once("](")?.1.trim_start();
        let (start, address) = match target.strip_prefix('<') {
            Some(inside) => (end - inside.len(), inside.split('>').next()?),
            None => (end - target.len(), target.split_ascii_whitespace().next()?),
        };
        Some(start + address.find('#').unwrap_or(address.len())..start + address.len())
    }

    fn check_agreement(&mut self, selector: &str, fragment: &str, offset: u32) {
        let Some(id) = selector.strip_prefix('#').filter(|id| is_css_name(id)) else { return };
        if !fragment.is_empty() && !fragment.contains(":~:") && url::decode(fragment) != id {
            let cause = format!("the link leads to `#{fragment}`, but the selector is `{selector}`");
            self.problems.add(offset, cause, "make them agree");
        }
    }

    fn check_text_fragment(&mut self, fragment: &str, quote: &str, is_partial: bool, offset: u32) {
        let Some((_, directive)) = fragment.split_once(":~:") else { return };
        let Some(encoded) = directive.strip_prefix("text=").filter(|text| !text.contains([',', '&', '-'])) else {
            let fix = "write `#:~:text=` and the whole text, with `,` `&` and `-` percent-encoded";
            return self.problems.add(offset, "the link is not one text fragment without range or context", fix);
        };
        let normalise = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (text, quote) = (normalise(&url::decode(encoded)), normalise(quote));
        if text != quote && !(is_partial && text.contains(&quote)) {
            self.problems.add(offset, "the link's text fragment is not what is quoted", "make them agree");
        }
    }
}
