//! Splits lines into blocks.

use super::lines::{Cursor, Line, dedent};
use super::markers::{Marker, marker};
use super::{Reader, one_line};

const MAX_DEPTH: usize = 50;

pub(super) struct Block {
    pub offset: usize,
    pub content: Content,
}

/// Each text is on one line.
pub(super) enum Content {
    Title {
        text: String,
        style: TitleStyle,
    },
    Text(String),
    List {
        items: Vec<String>,
        is_numbered: bool,
    },
    Fields(Vec<Field>),
    /// Already reported. It keeps its section from being reported as empty too.
    Refused,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct TitleStyle {
    pub adornment: Option<char>,
    pub has_overline: bool,
}

pub(super) struct Field {
    pub offset: usize,
    pub name: String,
    pub body: Vec<Block>,
}

impl Block {
    pub fn flattened(&self) -> String {
        match &self.content {
            Content::Title { text, .. } | Content::Text(text) => text.clone(),
            Content::List { items, .. } => one_line(items),
            Content::Fields(fields) => one_line(fields.iter().flat_map(|it| [it.name.clone(), flatten(&it.body)])),
            Content::Refused => "?".to_owned(),
        }
    }
}

fn flatten(blocks: &[Block]) -> String {
    one_line(blocks.iter().map(Block::flattened))
}

impl Reader {
    pub(super) fn blocks(&mut self, lines: &[Line]) -> Vec<Block> {
        let mut cursor = Cursor { rest: lines, follows_blank: true };
        let mut blocks = Vec::new();
        loop {
            cursor.take_while(|line| line.is_blank());
            let Some(line) = cursor.peek(0) else { return blocks };
            let offset = line.trim_start().offset;
            if self.depth > MAX_DEPTH {
                self.problems.add(offset, format!("blocks are nested over {MAX_DEPTH} deep"), "nest them less");
                return vec![Block { offset, content: Content::Refused }];
            }
            let content = self.block(&mut cursor, line, &mut blocks);
            blocks.extend(content.map(|content| Block { offset, content }));
        }
    }

    pub(super) fn nested(&mut self, lines: &[Line]) -> Vec<Block> {
        self.depth += 1;
        let blocks = self.blocks(lines);
        self.depth -= 1;
        blocks
    }

    pub(super) fn nested_text(&mut self, lines: &[Line]) -> String {
        flatten(&self.nested(lines))
    }

    /// Takes at least `line`, the first of the cursor. A comment has no content.
    /// Where there are two blocks, the first goes straight to `blocks`.
    fn block(&mut self, cursor: &mut Cursor, line: Line, blocks: &mut Vec<Block>) -> Option<Content> {
        Some(match marker(line.text) {
            Marker::Indent => self.block_quote(cursor),
            Marker::Bullet(bullet) => self.bullet_list(cursor, bullet),
            Marker::Enumerator => match self.enumerated_list(cursor) {
                Some(list) => list,
                None => return self.text(cursor, line, blocks),
            },
            Marker::Field { .. } => self.field_list(cursor),
            Marker::Doctest => Content::Text(verbatim(cursor.take_while(|line| !line.is_blank()))),
            Marker::LineBlock => self.line_block(cursor),
            Marker::GridTable => self.grid_table(cursor, line),
            Marker::SimpleTable => self.simple_table(cursor, line),
            Marker::Explicit => return self.explicit(cursor, line),
            Marker::AnonymousTarget => {
                cursor.take_hanging(0);
                self.refuse(line, "a link target", super::inline::EMBED_URL)
            }
            Marker::Adornment => return self.overlined(cursor, line, blocks),
            Marker::None => return self.text(cursor, line, blocks),
        })
    }

    fn block_quote(&mut self, cursor: &mut Cursor) -> Content {
        let lines = cursor.take_indented();
        for pair in lines.windows(2) {
            if pair[0].is_blank() && (pair[1].text.starts_with("--") || pair[1].text.starts_with('—')) {
                self.refuse(pair[1], "the attribution of a quote", "remove the dash or put a `\\` before it");
            }
        }
        self.expect_blank_line(cursor, "indented block");
        Content::Text(self.nested_text(&lines))
    }

    fn line_block(&mut self, cursor: &mut Cursor) -> Content {
        let mut texts = Vec::new();
        while let Some(first) = cursor.peek(0).filter(|line| marker(line.text) == Marker::LineBlock) {
            cursor.take(1);
            let mut lines = vec![first.skip(1).trim_start()];
            lines.retain(|line| !line.is_blank());
            lines.extend(dedent(cursor.take_while(|line| line.is_indented())));
            texts.push(self.inline(&lines));
        }
        self.expect_blank_line(cursor, "line block");
        Content::Text(one_line(texts))
    }

    pub(super) fn expect_blank_line(&mut self, cursor: &Cursor, after: &str) {
        if let Some(line) = cursor.peek(0).filter(|line| !line.is_blank() && !cursor.follows_blank) {
            let fix = "add a blank line or, if the line belongs to the text above, align it with that text";
            self.problems.add(line.trim_start().offset, format!("no blank line ends the {after} above"), fix);
        }
    }

    pub(super) fn refuse(&mut self, line: Line, what: &str, fix: &'static str) -> Content {
        self.problems.unsupported(line.offset, what, fix);
        Content::Refused
    }

    pub(super) fn malformed(&mut self, line: Line, cause: &str, fix: &'static str) -> Content {
        self.problems.add(line.trim_start().offset, cause, fix);
        Content::Refused
    }
}

/// The text of lines in which markup has no meaning.
pub(super) fn verbatim(lines: &[Line]) -> String {
    one_line(lines.iter().map(|line| line.text))
}
