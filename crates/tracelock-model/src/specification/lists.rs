//! Bullet, enumerated, field and definition lists.

use super::blocks::{Block, Content, Field};
use super::enumerator::Enumerator;
use super::lines::{Cursor, Line};
use super::markers::{Marker, marker};
use super::paragraphs::starts_option_list;
use super::{Reader, one_line};

const ESCAPE_NUMBER: &str = "if it is a value, put a `\\` before it: the numbers of a list are not kept";

impl Reader {
    pub(super) fn bullet_list(&mut self, cursor: &mut Cursor, bullet: char) -> Content {
        let mut items = Vec::new();
        while let Some(line) = cursor.peek(0).filter(|line| marker(line.text) == Marker::Bullet(bullet)) {
            items.push(self.item(cursor, line, bullet.len_utf8()));
        }
        self.expect_blank_line(cursor, "bullet list");
        Content::List { items, is_numbered: false }
    }

    /// `None`, with no line taken, if the first line only looks like an item.
    pub(super) fn enumerated_list(&mut self, cursor: &mut Cursor) -> Option<Content> {
        let (mut items, mut previous) = (Vec::new(), None::<Enumerator>);
        while let Some(line) = cursor.peek(0)
            && let Some(enumerator) = Enumerator::parse(line.text, previous.map(|it| it.sequence))
        {
            if enumerator.ordinal == Some(u64::MAX) {
                self.refuse(line, "so large a list number", ESCAPE_NUMBER);
            }
            if !enumerator.starts_item(cursor.peek(1)) || previous.is_some_and(|it| !enumerator.follows(&it)) {
                break;
            }
            let item = self.item(cursor, line, enumerator.length);
            if item.is_empty() {
                self.malformed(line, "this reads as the number of an empty list item", ESCAPE_NUMBER);
            }
            items.push(item);
            previous = Some(enumerator);
        }
        previous?;
        self.expect_blank_line(cursor, "enumerated list");
        Some(Content::List { items, is_numbered: true })
    }

    fn item(&mut self, cursor: &mut Cursor, line: Line, marker: usize) -> String {
        let first = line.skip(marker).trim_start();
        if first.is_blank() {
            return self.nested_text(&cursor.take_hanging(marker));
        }
        let indent = line.text[..first.offset - line.offset].chars().count();
        cursor.take(1);
        let below = cursor.take_while(|line| line.is_blank() || line.indent() >= indent);
        let lines: Vec<Line> = [first].into_iter().chain(below.iter().map(|line| line.skip(indent))).collect();
        self.nested_text(&lines)
    }

    pub(super) fn field_list(&mut self, cursor: &mut Cursor) -> Content {
        let mut fields = Vec::new();
        while let Some(line) = cursor.peek(0)
            && let Marker::Field { length } = marker(line.text)
        {
            let name = self.inline(&[Line { text: &line.text[..length - 1], ..line }.skip(1)]);
            let body = self.nested(&cursor.take_hanging(length));
            let first = line.skip(length).trim_start();
            if is_value_read_as_list(first, &body) {
                self.malformed(first, "this reads as the number of a list with one item", ESCAPE_NUMBER);
            }
            fields.push(Field { offset: line.offset, name, body });
        }
        self.expect_blank_line(cursor, "field list");
        Content::Fields(fields)
    }

    pub(super) fn definition_list(&mut self, cursor: &mut Cursor) -> Content {
        let mut texts = Vec::new();
        while let [term, below, ..] = *cursor.rest
            && below.is_indented()
            && (texts.is_empty() || marker(term.text) == Marker::None && !starts_option_list(cursor, term))
        {
            // docutils drops this colon.
            if let Some(at) = term.text.find(" : ") {
                self.refuse(term.skip(at + 1), "a classifier after a term", "put a `\\` before the colon");
            }
            texts.push(self.inline(cursor.take(1)));
            texts.push(self.nested_text(&cursor.take_indented()));
        }
        self.expect_blank_line(cursor, "definition list");
        Content::Text(one_line(texts))
    }
}

/// `:Expected: 42. No more.` would be locked as `1. No more.`, and another value would be no drift.
fn is_value_read_as_list(first: Line, body: &[Block]) -> bool {
    let content = body.first().map(|block| &block.content);
    matches!(content, Some(Content::List { items, .. }) if matches!(&items[..], [item] if !item.is_empty()))
        && Enumerator::parse(first.text, None).is_some_and(|enumerator| enumerator.ordinal != Some(1))
}
