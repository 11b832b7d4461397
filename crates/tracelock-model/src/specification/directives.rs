//! Blocks that start with `..`: comments, directives and what is refused of the rest.

use super::blocks::{Content, verbatim};
use super::lines::{Cursor, Line};
use super::markers::{Marker, marker, name_ends};
use super::{Reader, one_line};

const ADMONITIONS: [&str; 9] =
    ["attention", "caution", "danger", "error", "hint", "important", "note", "tip", "warning"];
const CODE: [&str; 3] = ["code", "code-block", "sourcecode"];

impl Reader {
    pub(super) fn explicit(&mut self, cursor: &mut Cursor, line: Line) -> Option<Content> {
        let head = line.skip("..".len()).trim_start();
        if head.is_blank() && cursor.peek(1).is_none_or(|below| below.is_blank()) {
            cursor.take(1);
            return None;
        }
        let directive = split_directive(head.text);
        let lines = cursor.take_hanging(line.text.len() - directive.map_or(0, |(_, rest)| rest.len()));
        if cursor.peek(0).is_some_and(|next| marker(next.text) != Marker::Explicit) {
            self.expect_blank_line(cursor, if directive.is_some() { "directive" } else { "comment" });
        }
        if let Some((name, _)) = directive {
            return Some(self.directive(line, &name.to_ascii_lowercase(), &lines));
        }
        let word = head.text.split(' ').next()?;
        let (what, fix) = match word.as_bytes() {
            [b'_', _, ..] => ("a label or link target", "remove it; a link can hold its URL, as in `text <URL>`_"),
            [b'|', _, ..] => ("a substitution", "write the text where it is used"),
            [b'[', _, .., b']'] => ("a footnote or citation", "write the text where it is used"),
            _ => return None,
        };
        Some(self.refuse(line, what, fix))
    }

    /// `lines` start with what follows the `::`.
    fn directive(&mut self, line: Line, name: &str, lines: &[Line]) -> Content {
        let takes_argument = CODE.contains(&name) || name == "admonition";
        if !takes_argument && !ADMONITIONS.contains(&name) {
            let fix = "write its content in place; only `code` and admonitions such as `note` are read";
            return self.refuse(line, &format!("the directive `{name}`"), fix);
        }
        let lines = &lines[usize::from(lines.first().is_some_and(Line::is_blank))..];
        let (head, rest) = lines.split_at(lines.iter().position(Line::is_blank).unwrap_or(lines.len()));
        if let Some(option) = head.iter().find(|line| matches!(marker(line.text), Marker::Field { .. })) {
            return self.refuse(*option, "an option of a directive", "remove it");
        }
        let content = if takes_argument { rest } else { lines };
        if content.iter().all(Line::is_blank) {
            let cause = format!("the directive `{name}` has no content");
            return self.malformed(line, &cause, "indent its content below it, after a blank line");
        }
        match name {
            "admonition" if head.is_empty() => {
                self.malformed(line, "the admonition has no title", "add one after `::`")
            }
            "admonition" => Content::Text(one_line([self.inline(head), self.nested_text(content)])),
            _ if !takes_argument => Content::Text(self.nested_text(content)),
            _ if verbatim(head).contains(' ') => {
                self.malformed(line, "more than a language follows `::`", "put a blank line before the code")
            }
            _ => Content::Text(verbatim(content)),
        }
    }
}

/// The name and what follows the `::`.
fn split_directive(head: &str) -> Option<(&str, &str)> {
    let (name, rest) = head.split_once("::")?;
    let name = name.strip_suffix(' ').unwrap_or(name);
    let chars: Vec<char> = name.chars().collect();
    let is_name = !chars.is_empty() && name_ends(&chars)[0] == chars.len();
    (is_name && (rest.is_empty() || rest.starts_with(' '))).then_some((name, rest))
}
