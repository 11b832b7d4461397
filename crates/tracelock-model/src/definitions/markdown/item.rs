//! An item: a heading, then badges, a statement, evidence and sections.

use pulldown_cmark::{HeadingLevel, Tag};
use tracelock_input::tree::Piece;

use super::inline::Keep;
use super::syntax::Element;
use super::{Reader, section};

#[rustfmt::skip]
const KEY_ORDER: [&str; 14] = [
    "id", "kind", "statement", "status", "origin", "reason", "evidence", "requirements", "tests", "labels", "category",
    "related", "design", "metadata",
];

/// Each with its key and the place where it is given.
type Fields = Vec<(&'static str, u32, Piece)>;

pub(super) fn is_start(block: &Element) -> bool {
    matches!(block.tag(), Some(Tag::Heading { level: HeadingLevel::H1, .. }))
}

fn section_name<'e>(block: &'e Element<'e>) -> Option<&'e [Element<'e>]> {
    block.alone().filter(|bold| bold.tag() == Some(&Tag::Strong)).map(|bold| &bold.children[..])
}

fn lone_link<'e>(block: &'e Element<'e>) -> Option<&'e Element<'e>> {
    block.alone().filter(|link| link.url().is_some())
}

impl Reader<'_> {
    pub(super) fn item(&mut self, heading: &Element, blocks: &[Element]) -> Piece {
        if self.text.get(heading.range.clone()).is_some_and(|written| written.trim_end().contains(['\n', '\r'])) {
            self.problems.add(heading.offset(), "this heading is underlined", "write `# ID`");
        }
        let id = self.text_of(&heading.children, Keep::Emphasis);
        let at = heading.children.first().unwrap_or(heading).offset();
        let mut fields = vec![("id", at, Piece::text(at, id))];
        let (head, sections) = blocks.split_at(blocks.iter().take_while(|e| section_name(e).is_none()).count());
        let rest = self.badges(head, &mut fields);
        self.statement_and_evidence(rest, &mut fields);
        for section in sections.chunk_by(|_, next| section_name(next).is_none()) {
            self.named_section(&section[0], &section[1..], &mut fields);
        }
        fields.sort_by_key(|(key, ..)| KEY_ORDER.iter().position(|known| known == key));
        Piece::mapping(heading.offset(), fields.into_iter().map(|(key, at, value)| (Piece::text(at, key), value)))
    }

    fn set(&mut self, fields: &mut Fields, key: &'static str, at: u32, value: Piece) {
        match fields.iter().any(|(known, ..)| *known == key) {
            true => self.problems.add(at, format!("the item's `{key}` is given twice"), "keep one"),
            false => fields.push((key, at, value)),
        }
    }

    /// Returns the blocks after the badges.
    fn badges<'e>(&mut self, blocks: &'e [Element<'e>], fields: &mut Fields) -> &'e [Element<'e>] {
        let paragraphs: Vec<_> = blocks.iter().map_while(Element::images).collect();
        let (mut labels, mut labels_at) = (Vec::new(), None);
        for image in paragraphs.iter().flatten() {
            let at = image.offset();
            match self.badge(image) {
                Some(("label", value)) => {
                    labels_at.get_or_insert(at);
                    labels.push(Piece::text(at, value));
                }
                Some((role, value)) => self.set(fields, role, at, Piece::text(at, value)),
                None => {}
            }
        }
        fields.extend(labels_at.map(|at| ("labels", at, Piece::list(at, labels))));
        &blocks[paragraphs.len()..]
    }

    fn statement_and_evidence(&mut self, blocks: &[Element], fields: &mut Fields) {
        let (mut blocks, mut has_statement) = (blocks.iter().peekable(), false);
        let (mut evidence, mut evidence_at) = (Vec::new(), None);
        while let Some(block) = blocks.next() {
            let at = block.offset();
            if block.is_quote() {
                let below = blocks.next_if(|next| lone_link(next).is_some()).and_then(lone_link);
                evidence_at.get_or_insert(at);
                evidence.push(self.evidence(block, below));
            } else if let Some(inlines) = block.paragraph().filter(|_| !has_statement && evidence.is_empty()) {
                has_statement = true;
                fields.push(("statement", at, Piece::text(at, self.text_of(inlines, Keep::Backticks))));
            } else {
                self.misplaced(block);
            }
        }
        fields.extend(evidence_at.map(|at| ("evidence", at, Piece::list(at, evidence))));
    }

    fn named_section(&mut self, title: &Element, blocks: &[Element], fields: &mut Fields) {
        let (at, name) = (title.offset(), self.text_of(section_name(title).unwrap_or_default(), Keep::Nothing));
        let Some(key) = section::key_of(&name) else {
            let fix = "use reason, origin, requirements, related, tests, design or metadata";
            return self.problems.add(at, format!("`{name}` is not a section of an item"), fix);
        };
        let Some((body, more)) = blocks.split_first() else {
            return self.problems.add(at, format!("the section `{name}` is empty"), "fill it in, or remove it");
        };
        if let Some(value) = self.section(key, body) {
            self.set(fields, key, at, value);
        }
        more.iter().for_each(|block| self.misplaced(block));
    }
}
