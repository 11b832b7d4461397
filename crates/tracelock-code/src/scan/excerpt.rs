//! Chooses the lines of a file that the parser must see.
//!
//! A statement without a tag can go, as long as the headers around each tag, and the statement after a tagged
//! comment, stay. Only whole lines are cut, and offsets do not change. A file whose strings or brackets do not close
//! is not cut at all.

use std::ops::Range;

use super::lexer::{Lexer, Token, line_end, line_start, may_start_token, word_before};

/// How a language ends its statements.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Braces,
    /// Preprocessor lines may stand anywhere.
    BracesAndDirectives,
    /// A statement may end without `;`.
    BracesAndNewlines,
    Indentation,
}

/// The ranges to leave out, in order. `tags` are sorted offsets.
pub fn cuts(bytes: &[u8], lexer: Lexer, layout: Layout, tags: &[usize]) -> Option<Vec<Range<usize>>> {
    let source = Source { bytes, lexer, tags };
    if layout == Layout::Indentation { source.indented() } else { source.braced(layout) }
}

struct Source<'a> {
    bytes: &'a [u8],
    lexer: Lexer,
    tags: &'a [usize],
}

/// A line of Python, with its continuation lines and the comments above it.
struct Statement {
    range: Range<usize>,
    code: usize,
    indent: usize,
    is_kept: bool,
}

impl Source<'_> {
    fn has_tag(&self, range: &Range<usize>) -> bool {
        self.tags.get(self.tags.partition_point(|&tag| tag < range.start)).is_some_and(|&tag| tag < range.end)
    }

    /// The byte at `at` and the offset after it. A string counts as `"` and a comment as a space.
    #[inline]
    fn step(&self, at: usize) -> Option<(u8, usize)> {
        let byte = self.bytes[at];
        match may_start_token(byte).then(|| (self.lexer)(self.bytes, at)).flatten() {
            None => Some((byte, at + 1)),
            Some((Token::Comment, end)) => Some((b' ', end)),
            Some((Token::String, end)) => Some((b'"', end)),
            Some((Token::Broken, _)) => None,
        }
    }

    fn braced(&self, layout: Layout) -> Option<Vec<Range<usize>>> {
        let mut cuts: Vec<Range<usize>> = Vec::new();
        let mut cut = |range: Range<usize>| {
            cuts.truncate(cuts.partition_point(|inner| inner.start < range.start));
            cuts.push(range);
        };
        // The bracket that closes the current block, and where its current statement starts if that is at a line.
        let (mut closer, mut start, mut outer) = (b'}', Some(0), Vec::new());
        let (mut at, mut last) = (0, b' ');
        while at < self.bytes.len() {
            let (byte, mut next) = self.step(at)?;
            match byte {
                b' ' | b'\t' => {}
                b'\n' if closer == b'}' && last == b'{' => (start, last) = (Some(next), b' '),
                b'\n' if layout == Layout::BracesAndDirectives && self.is_lone_macro(at) => {
                    cut(line_start(self.bytes, at)..next);
                }
                b'\n' => {
                    let may_end = matches!(last, b';' | b'}') || (last == b')' && layout == Layout::BracesAndNewlines);
                    if closer == b'}' && may_end && (last == b';' || !self.goes_on(next)) {
                        let statement = start.map(|start| start..next).filter(|it| !self.has_tag(it));
                        // The `)` may close a decorator, between a tag and its definition.
                        if last != b')' || statement.is_some() {
                            statement.map(&mut cut);
                            (start, last) = (Some(next), b' ');
                        }
                    }
                }
                b'#' if layout == Layout::BracesAndDirectives => {
                    next = self.directive_end(at);
                    let line = line_start(self.bytes, at)..next;
                    if self.bytes[line.start..at].trim_ascii().is_empty() && !self.has_tag(&line) {
                        cut(line);
                    }
                }
                b'(' | b'[' | b'{' => {
                    outer.push((closer, start));
                    (closer, start, last) = (closer_of(byte), None, byte);
                }
                b')' | b']' | b'}' => ((closer, start), last) = (outer.pop().filter(|_| byte == closer)?, byte),
                _ => last = byte,
            }
            at = next;
        }
        outer.is_empty().then_some(cuts)
    }

    /// Whether the code from `at` on continues the statement of a line that ends in a bracket.
    fn goes_on(&self, mut at: usize) -> bool {
        while at < self.bytes.len()
            && let Some((b' ' | b'\t' | b'\n', next)) = self.step(at)
        {
            at = next;
        }
        let rest = &self.bytes[at..];
        rest.first().is_some_and(|byte| b".,;?:=|&+-*>{".contains(byte))
            || ["else", "catch", "finally"].iter().any(|word| rest.starts_with(word.as_bytes()))
    }

    /// Whether the line that ends at `end` is like `BEGIN_DECLS`, which would spoil the parse of the next statement.
    fn is_lone_macro(&self, end: usize) -> bool {
        let word = word_before(self.bytes, end);
        word.contains(&b'_')
            && !word.iter().any(u8::is_ascii_lowercase)
            && self.bytes[line_start(self.bytes, end)..end].trim_ascii() == word
            && matches!(self.bytes.get(end + 1), Some(b'\n' | b'#' | b'/'))
    }

    /// The start of the line after a preprocessor directive.
    fn directive_end(&self, mut at: usize) -> usize {
        while at < self.bytes.len() {
            // The text of `#error` may hold a lone apostrophe.
            let (byte, next) = self.step(at).unwrap_or_else(|| (b' ', line_end(self.bytes, at)));
            if byte == b'\n' && self.bytes[at - 1] != b'\\' {
                return next;
            }
            at = next;
        }
        at
    }

    fn indented(&self) -> Option<Vec<Range<usize>>> {
        let mut statements = self.statements()?;
        for index in 1..statements.len() {
            let previous = &statements[index - 1];
            statements[index].is_kept |= previous.is_kept && self.bytes[previous.code] == b'@';
        }
        // Going up, the next line that is indented less than this is a header that a kept line needs.
        let mut needed_below = 0;
        for statement in statements.iter_mut().rev() {
            if statement.is_kept || statement.indent < needed_below {
                let clauses = ["else", "elif", "except", "finally"];
                let needs_sibling = clauses.iter().any(|it| self.bytes[statement.code..].starts_with(it.as_bytes()));
                (statement.is_kept, needed_below) = (true, statement.indent + usize::from(needs_sibling));
            }
        }
        Some(statements.into_iter().filter(|it| !it.is_kept).map(|it| it.range).collect())
    }

    fn statements(&self) -> Option<Vec<Statement>> {
        let mut statements = Vec::new();
        let (mut at, mut start, mut code, mut depth) = (0, 0, None, 0_usize);
        while at < self.bytes.len() {
            let (byte, next) = self.step(at)?;
            match byte {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
                _ => {}
            }
            if code.is_none() && !byte.is_ascii_whitespace() {
                code = Some(at);
            }
            if ((byte == b'\n' && depth == 0 && !self.bytes[..at].ends_with(b"\\")) || next == self.bytes.len())
                && let Some(code) = code.take()
            {
                let (range, indent) = (start..next, code - line_start(self.bytes, code));
                statements.push(Statement { is_kept: self.has_tag(&range), range, code, indent });
                start = next;
            }
            at = next;
        }
        (depth == 0).then_some(statements)
    }
}

fn closer_of(bracket: u8) -> u8 {
    match bracket {
        b'(' => b')',
        b'[' => b']',
        _ => b'}',
    }
}

#[cfg(test)]
mod tests {
    use crate::scan::languages;

    fn excerpt(name: &str, text: &str) -> Option<String> {
        let language = languages::of(name.as_ref())?;
        let cuts = super::cuts(text.as_bytes(), language.lexer, language.layout, &[text.find("@rr")?])?;
        let mut text = text.to_owned();
        cuts.into_iter().rev().for_each(|cut| text.replace_range(cut, ""));
        Some(text)
    }

    #[test]
    fn only_the_headers_near_a_tag_are_left() {
        let text = "#include <a>\nnamespace n {\nint a = '}';\n// @rr\nvoid b() {\n  c();\n}\nvoid d() {\n}\n}\n";
        assert_eq!(excerpt("a.cc", text).unwrap(), "namespace n {\n// @rr\nvoid b() {\n}\n}\n");
        let text = "import a\nclass B:\n  c = '('\n  @rr\n  def d():\n    e()\nf = 1\n";
        assert_eq!(excerpt("a.py", text).unwrap(), "class B:\n  @rr\n  def d():\n");
    }

    #[test]
    fn a_file_that_does_not_close_is_not_cut() {
        assert_eq!(excerpt("a.rs", "fn a() {}\n// @rr\nfn b() {\n"), None);
        assert_eq!(excerpt("a.py", "a = 1\n# @rr\nb = '\n"), None);
    }
}
