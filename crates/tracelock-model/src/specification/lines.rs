//! Lines and their indentation.

use super::Problems;

const TAB_WIDTH: usize = 8;
/// docutils gives up on a file with a longer line.
const MAX_LINE_LENGTH: usize = 10_000;

/// The text with its tabs expanded.
pub(super) struct Source<'a> {
    original: &'a str,
    expanded: String,
    /// Where each tab ends, in the expanded and in the original text.
    tab_ends: Vec<(usize, usize)>,
}

impl<'a> Source<'a> {
    pub fn new(original: &'a str) -> Self {
        let (mut expanded, mut tab_ends, mut column) = (String::new(), Vec::new(), 0);
        for (offset, c) in original.char_indices() {
            if c == '\t' {
                expanded.extend(std::iter::repeat_n(' ', TAB_WIDTH - column % TAB_WIDTH));
                tab_ends.push((expanded.len(), offset + 1));
                column = 0;
            } else {
                expanded.push(c);
                column = if c == '\n' { 0 } else { column + 1 };
            }
        }
        Self { original, expanded, tab_ends }
    }

    pub fn original_offset(&self, offset: u32) -> u32 {
        let offset = offset as usize;
        let (before, after) = self.tab_ends.split_at(self.tab_ends.partition_point(|&(end, _)| end <= offset));
        let shifted = before.last().map_or(offset, |(expanded, original)| original + (offset - expanded));
        let next_tab = after.first().map_or(usize::MAX, |(_, original)| original - 1);
        self.original.floor_char_boundary(shifted.min(next_tab)) as u32
    }

    pub fn lines(&self, problems: &mut Problems) -> Vec<Line<'_>> {
        let (mut lines, mut offset) = (Vec::new(), 0);
        for whole in self.expanded.split_inclusive('\n') {
            // docutils breaks lines at some of these, where an editor shows no break.
            let is_control = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
            let mut chars = whole.trim_end_matches(['\r', '\n']).char_indices();
            let control = chars.find(|&(_, c)| is_control(c)).or_else(|| Some((whole.find("\r\r")?, '\r')));
            let line = Line { text: whole.trim_end(), offset };
            if let Some((at, c)) = control {
                let what = format!("the control character U+{:04X}", c as u32);
                problems.unsupported(offset + at, &what, "remove it, and end lines with LF or CRLF");
            } else if line.trim_start().text.starts_with(char::is_whitespace) {
                problems.unsupported(offset + line.indent(), "indentation with a special space", "use plain spaces");
            }
            if line.text.chars().count() > MAX_LINE_LENGTH {
                problems.add(offset, format!("the line has over {MAX_LINE_LENGTH} characters"), "break it up");
            }
            lines.push(line);
            offset += whole.len();
        }
        lines
    }
}

/// A line, or what is left of it inside a block. It never ends in whitespace.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub offset: usize,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    pub fn is_indented(&self) -> bool {
        self.text.starts_with(' ')
    }

    pub fn indent(&self) -> usize {
        self.text.bytes().take_while(|&byte| byte == b' ').count()
    }

    pub fn skip(self, bytes: usize) -> Self {
        let bytes = self.text.floor_char_boundary(bytes);
        Self { text: &self.text[bytes..], offset: self.offset + bytes }
    }

    pub fn trim_start(self) -> Self {
        self.skip(self.indent())
    }
}

/// Removes the indentation that all lines share.
pub(super) fn dedent<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let shared = lines.iter().filter(|line| !line.is_blank()).map(Line::indent).min().unwrap_or(0);
    lines.iter().map(|line| line.skip(shared)).collect()
}

/// The lines of a block that are still to be read.
pub(super) struct Cursor<'l, 'a> {
    pub rest: &'l [Line<'a>],
    /// Whether the last line taken was blank.
    pub follows_blank: bool,
}

impl<'l, 'a> Cursor<'l, 'a> {
    pub fn peek(&self, ahead: usize) -> Option<Line<'a>> {
        self.rest.get(ahead).copied()
    }

    pub fn take(&mut self, count: usize) -> &'l [Line<'a>] {
        let (taken, rest) = self.rest.split_at(count.min(self.rest.len()));
        self.follows_blank = taken.last().map_or(self.follows_blank, Line::is_blank);
        self.rest = rest;
        taken
    }

    pub fn take_while(&mut self, belongs: impl Fn(&Line) -> bool) -> &'l [Line<'a>] {
        self.take(self.rest.iter().take_while(|line| belongs(line)).count())
    }

    pub fn take_indented(&mut self) -> Vec<Line<'a>> {
        dedent(self.take_while(|line| line.is_blank() || line.is_indented()))
    }

    /// The rest of the line after a marker of that many bytes, and the indented lines below it.
    pub fn take_hanging(&mut self, marker: usize) -> Vec<Line<'a>> {
        let first = self.take(1).iter().map(|line| line.skip(marker).trim_start());
        first.chain(self.take_indented()).collect()
    }
}
