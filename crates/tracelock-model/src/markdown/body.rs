//! What follows the front matter.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use tracelock_core::model::{Entity, Field};
use tracelock_core::source::Located;
use tracelock_core::text::nfc;

/// The places in a body that matter to us.
#[derive(Default)]
pub(super) struct Outline {
    first_heading: Option<usize>,
    comments: Vec<Range<usize>>,
    /// With their fences.
    pub gherkin_blocks: Vec<Range<usize>>,
}

impl Outline {
    pub fn of(body: &str) -> Self {
        let mut outline = Self::default();
        // Most requirements are a plain paragraph.
        if !body.bytes().any(|byte| matches!(byte, b'#' | b'<' | b'=' | b'`' | b'~')) && !body.contains("\n-") {
            return outline;
        }
        for (event, range) in Parser::new(body).into_offset_iter() {
            match event {
                Event::Start(Tag::Heading { .. }) => drop(outline.first_heading.get_or_insert(range.start)),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let language = info.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
                    outline.gherkin_blocks.extend(language.eq_ignore_ascii_case("gherkin").then_some(range));
                }
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                    let end =
                        body[range.clone()].trim_start().starts_with("<!--").then(|| body[range.clone()].find("-->"));
                    outline.comments.extend(end.flatten().map(|end| range.start..range.start + end + "-->".len()));
                }
                _ => {}
            }
        }
        outline
    }

    /// What is neither a `gherkin` block nor a comment, in a body of this `length`.
    pub fn prose(&self, length: usize) -> impl Iterator<Item = Range<usize>> {
        let mut others: Vec<_> = self.gherkin_blocks.iter().chain(&self.comments).cloned().collect();
        others.sort_by_key(|range| range.start);
        let ends = others.into_iter().chain(std::iter::once(length..length));
        ends.scan(0, |start, other| Some(std::mem::replace(start, other.end)..other.start)).filter(|it| !it.is_empty())
    }

    /// The text before the first heading is the description, and the rest are details.
    pub fn describe(&self, entity: &mut Entity, body: &Located<&str>) {
        let split = self.first_heading.unwrap_or(body.value.len());
        for (field, range) in [(Field::Description, 0..split), (Field::Details, split..body.value.len())] {
            let text = self.without_comments(body.value, range);
            let text = if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text };
            if !text.trim().is_empty() {
                entity.fields.push((field, Located { value: nfc(text.trim()).into(), span: body.span }));
            }
        }
    }

    fn without_comments<'b>(&self, body: &'b str, Range { mut start, end }: Range<usize>) -> Cow<'b, str> {
        let mut kept = Cow::Borrowed("");
        for comment in &self.comments {
            if start <= comment.start && comment.end <= end {
                kept += &body[start..comment.start];
                start = comment.end;
            }
        }
        kept + &body[start..end]
    }
}

pub(super) fn describe(entity: &mut Entity, body: &Located<&str>) {
    Outline::of(body.value).describe(entity, body);
}
