//! Reduces inline markup to its text.

use super::lines::Line;
use super::markers::name_ends;
use super::punctuation::{is_pair, may_follow_markup, may_precede_markup};
use super::roles::{self, ESCAPE, unescape, with_backslashes};
use super::{Problems, Reader, one_line};

pub(super) const EMBED_URL: &str = "write a link as `text <URL>`_, or put a `\\` before an `_` that is plain text";

impl Reader {
    pub(super) fn inline(&mut self, lines: &[Line]) -> String {
        let (mut chars, mut offsets) = (Vec::new(), Vec::new());
        for line in lines {
            for (at, c) in line.text.char_indices().chain([(line.text.len(), '\n')]) {
                chars.push(if c == '\\' && chars.last() != Some(&ESCAPE) { ESCAPE } else { c });
                offsets.push(line.offset + at);
            }
        }
        chars.pop();
        let (name_ends, problems) = (name_ends(&chars), &mut self.problems);
        one_line([Scanner { chars: &chars, offsets, name_ends, unclosed: Vec::new(), problems }.text()])
    }
}

struct Scanner<'a> {
    chars: &'a [char],
    offsets: Vec<usize>,
    name_ends: Vec<usize>,
    /// Delimiters that nothing further on closes. Searching for them again would take quadratic time.
    unclosed: Vec<&'static str>,
    problems: &'a mut Problems,
}

/// The text of a piece of markup, and the place after it.
type Piece = (String, usize);

impl Scanner<'_> {
    fn text(mut self) -> String {
        let (mut text, mut plain, mut at) = (String::new(), 0, 0);
        while at < self.chars.len() {
            // Right after other markup, anything may start.
            let before = (at > plain).then(|| self.chars[at - 1]);
            if before.is_none_or(may_precede_markup)
                && let Some((piece, end)) = self.markup(at, before)
            {
                text += &unescape(&self.chars[plain..at]);
                text += &piece;
                (plain, at) = (end, end);
            } else {
                at += 1;
            }
        }
        text + &unescape(&self.chars[plain..])
    }

    fn markup(&mut self, at: usize, before: Option<char>) -> Option<Piece> {
        if let Some(end) = self.reference_end(at) {
            self.problems.unsupported(self.offsets[at], "a reference to a target or footnote", EMBED_URL);
            return Some(self.as_written(at, end));
        }
        let role_end = self.role_end(at).filter(|&end| self.has(end, "`") && !self.has(end, "``"));
        let start = role_end.unwrap_or(at);
        let opener = ["**", "*", "``", "`", "_`", "|"].into_iter().find(|opener| self.has(start, opener))?;
        let inside = start + opener.len();
        let first = self.chars.get(inside).copied();
        if first.is_some_and(char::is_whitespace) || self.has(start, "||") {
            return None;
        }
        if role_end.is_none() && before.is_some_and(|before| first.is_none_or(|first| is_pair(before, first))) {
            return Some(self.as_written(at, inside));
        }
        if matches!(opener, "_`" | "|") {
            let what = if opener == "|" { "a substitution" } else { "an inline target" };
            self.problems.unsupported(self.offsets[at], what, "if it is plain text, put a `\\` before it");
            return Some(self.as_written(at, inside));
        }
        let Some((close, end)) = self.close(opener, inside).filter(|&(close, _)| close > inside) else {
            let fix = "close it right after a word or, if it is plain text, put a `\\` before it";
            self.problems.add(self.offsets[start], format!("the markup that {opener} opens is never closed"), fix);
            return Some(self.as_written(at, inside));
        };
        let content = &self.chars[inside..close];
        let text = match opener {
            "``" => Ok(with_backslashes(content)),
            "`" => roles::text(&unescape(&self.chars[at..start]), content, &unescape(&self.chars[close + 1..end])),
            _ => Ok(unescape(content)),
        };
        let text = text.map_err(|(what, fix)| self.problems.unsupported(self.offsets[at], &what, fix));
        Some(text.map_or_else(|()| self.as_written(at, end), |text| (text, end)))
    }

    /// Where the closing delimiter starts, and where the markup ends.
    fn close(&mut self, delimiter: &'static str, inside: usize) -> Option<(usize, usize)> {
        if self.unclosed.contains(&delimiter) {
            return None;
        }
        let found = (inside..self.chars.len()).filter(|&at| self.has(at, delimiter)).find_map(|at| {
            let (before, after) = (self.chars[at - 1], at + delimiter.len());
            let is_escaped = before == ESCAPE && delimiter != "``";
            let is_spaced = before.is_whitespace() && !(delimiter == "`" && self.chars[at - 2] == ESCAPE);
            if is_escaped || is_spaced {
                return None;
            }
            let suffix_end = |from| self.underscores_end(from).or(self.may_end(from).then_some(from));
            let end = match delimiter {
                "`" => self.role_end(after).and_then(suffix_end).or_else(|| suffix_end(after)),
                _ => self.may_end(after).then_some(after),
            };
            Some((at, end?))
        });
        self.unclosed.extend(found.is_none().then_some(delimiter));
        found
    }

    /// For `name_`, `name__` and `[label]_`.
    fn reference_end(&self, at: usize) -> Option<usize> {
        if !self.has(at, "[") {
            return self.underscores_end(Some(self.name_ends[at]).filter(|&end| end > at)?);
        }
        let name = at + 1 + usize::from(self.has(at + 1, "#") || self.has(at + 1, "*"));
        let end = self.name_ends[name];
        (end > at + 1 && self.has(end, "]_") && self.may_end(end + 2)).then_some(end + 2)
    }

    fn underscores_end(&self, at: usize) -> Option<usize> {
        ["__", "_"].into_iter().filter(|it| self.has(at, it)).map(|it| at + it.len()).find(|&end| self.may_end(end))
    }

    fn role_end(&self, at: usize) -> Option<usize> {
        let end = *self.name_ends.get(at + 1)?;
        (self.has(at, ":") && end > at + 1 && self.has(end, ":")).then_some(end + 1)
    }

    fn may_end(&self, at: usize) -> bool {
        self.chars.get(at).is_none_or(|&c| c == ESCAPE || may_follow_markup(c))
    }

    fn has(&self, at: usize, text: &str) -> bool {
        text.chars().zip(at..).all(|(c, at)| self.chars.get(at) == Some(&c))
    }

    fn as_written(&self, start: usize, end: usize) -> Piece {
        (with_backslashes(&self.chars[start..end]), end)
    }
}
