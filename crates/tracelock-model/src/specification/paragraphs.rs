//! Blocks that start with plain text: titles, paragraphs and the literal blocks after them.

use unicode_width::UnicodeWidthChar;

use super::Reader;
use super::blocks::{Block, Content, TitleStyle, verbatim};
use super::lines::{Cursor, Line};
use super::markers::{is_adornment, resembles_options};

/// A shorter row of punctuation is text, unless it covers a title.
const MIN_ADORNMENT: usize = 4;

impl Reader {
    pub(super) fn text(&mut self, cursor: &mut Cursor, line: Line, blocks: &mut Vec<Block>) -> Option<Content> {
        if starts_option_list(cursor, line) {
            cursor.take_hanging(0);
            return Some(self.refuse(line, "an option list", "put the option between double backquotes"));
        }
        match cursor.peek(1) {
            Some(below) if below.is_indented() => Some(self.definition_list(cursor)),
            Some(below) if is_adornment(below.text) && adorns(below, line) => {
                cursor.take(2);
                Some(self.title(line, below, false))
            }
            _ => self.paragraph(cursor, blocks),
        }
    }

    pub(super) fn overlined(&mut self, cursor: &mut Cursor, over: Line, blocks: &mut Vec<Block>) -> Option<Content> {
        let title = cursor.peek(1).filter(|line| !line.is_blank() && !is_adornment(line.text));
        let under = cursor.peek(2).filter(|line| is_adornment(line.text));
        match title.zip(under) {
            Some((title, under)) if under.text == over.text && adorns(under, title) => {
                cursor.take(3);
                Some(self.title(title, under, true))
            }
            _ if over.text.len() < MIN_ADORNMENT => self.text(cursor, over, blocks),
            Some((title, under)) => {
                cursor.take(3);
                self.malformed(under, "the underline differs from the overline", "make the two lines the same");
                Some(self.title(title, over, true))
            }
            None => {
                cursor.take(1);
                let fix = "remove it or, for a title, put the same line right above and right below the text";
                Some(self.refuse(over, "a transition or a lone overline", fix))
            }
        }
    }

    fn title(&mut self, title: Line, adornment: Line, has_overline: bool) -> Content {
        if self.depth > 0 {
            return self.malformed(title, "a title stands inside another block", "start it in the first column");
        }
        if title.text.chars().map(width_at_most).sum::<usize>() > adornment.text.len() {
            self.malformed(adornment, "the underline is shorter than the title", "extend it to the end of the title");
        }
        let style = TitleStyle { adornment: adornment.text.chars().next(), has_overline };
        Content::Title { text: self.inline(&[title.trim_start()]), style }
    }

    /// A paragraph that announces a literal block goes to `blocks`, and the literal block is returned.
    fn paragraph(&mut self, cursor: &mut Cursor, blocks: &mut Vec<Block>) -> Option<Content> {
        let mut lines = cursor.take_while(|line| !line.is_blank() && !line.is_indented()).to_vec();
        if let Some(line) = cursor.peek(0).filter(Line::is_indented) {
            let fix = "align it with the line above, or put a blank line between them";
            self.malformed(line, "the line is indented more than its paragraph", fix);
        }
        let (offset, last) = (lines.first()?.offset, *lines.last()?);
        let is_unescaped = |before: &&str| (before.len() - before.trim_end_matches('\\').len()).is_multiple_of(2);
        let Some(before) = last.text.strip_suffix("::").filter(is_unescaped) else {
            return Some(Content::Text(self.inline(&lines)));
        };

        // One colon stays if it touches a word.
        let text =
            if before.is_empty() || before.ends_with(' ') { before.trim_end() } else { &last.text[..=before.len()] };
        lines.pop();
        lines.extend(Some(Line { text, ..last }).filter(|line| !line.is_blank()));
        blocks.push(Block { offset, content: Content::Text(self.inline(&lines)) });

        let literal = verbatim(&cursor.take_indented());
        if literal.is_empty() {
            let fix = "indent the literal block after a blank line, or end the paragraph with one colon";
            return Some(self.malformed(last.skip(before.len()), "no indented block follows `::`", fix));
        }
        self.expect_blank_line(cursor, "literal block");
        Some(Content::Text(literal))
    }
}

pub(super) fn starts_option_list(cursor: &Cursor, line: Line) -> bool {
    let below = || cursor.rest.iter().skip(1).find(|line| !line.is_blank());
    resembles_options(line.text) && (line.text.contains("  ") || below().is_some_and(Line::is_indented))
}

/// In doubt it does, so that a short underline is reported and not read as text.
fn adorns(adornment: Line, title: Line) -> bool {
    let takes_a_column = |c: &char| c.is_ascii() || c.is_alphabetic() && c.width() > Some(0);
    adornment.text.len() >= title.text.chars().filter(takes_a_column).take(MIN_ADORNMENT).count()
}

/// docutils gives a column to some characters that take none, so only the common accents count as nothing.
fn width_at_most(c: char) -> usize {
    match c {
        '\u{300}'..='\u{34e}' | '\u{350}'..='\u{36f}' => 0,
        '\u{3164}' | '\u{16fe4}' => 2,
        _ => c.width().unwrap_or(1).max(1),
    }
}
