//! XHTML as plain text that keeps what bears on its meaning: lines, lists, cells, exponents and what is struck out.

use super::xml::{Fault, Piece, Tag, Xml};

#[derive(Default)]
struct Plain {
    text: String,
    has_space: bool,
    /// A list item or a cell has begun, and has no text yet.
    is_after_mark: bool,
    /// The next number of each open list; `None` for bullets.
    lists: Vec<Option<u32>>,
    open_cells: usize,
    open_preformatted: usize,
}

enum Closing {
    Nothing,
    Line,
    List,
    Cell,
    Preformatted,
    Link(String, usize),
    Word(&'static str),
}

/// Reads the current element to its end.
pub fn read(xml: &mut Xml) -> Result<String, Fault> {
    let (mut plain, mut open) = (Plain::default(), Vec::new());
    loop {
        match xml.next()? {
            Piece::Text(text) => plain.words(&text),
            Piece::Open(tag) => open.push(plain.open(&tag)?),
            Piece::Close => {
                let Some((closing, is_struck)) = open.pop() else { return Ok(plain.text) };
                plain.close(closing, is_struck);
            }
        }
    }
}

impl Plain {
    fn word(&mut self, word: &str) {
        if std::mem::take(&mut self.has_space) && !self.text.is_empty() && !self.text.ends_with(['\n', ' ']) {
            self.text.push(' ');
        }
        self.text.push_str(word);
        self.is_after_mark = false;
    }

    fn words(&mut self, text: &str) {
        let is_space = |c: char| c.is_ascii_whitespace();
        let inner = text.trim_matches(is_space);
        if self.open_preformatted > 0 {
            return self.word(text);
        }
        self.has_space |= text.starts_with(is_space);
        if inner.contains("  ") || inner.bytes().any(|byte| byte < b' ') {
            self.word(&inner.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
        } else if !inner.is_empty() {
            self.word(inner);
        }
        self.has_space |= text.ends_with(is_space);
    }

    fn line(&mut self) {
        if self.open_cells > 0 || self.is_after_mark {
            self.has_space = true;
        } else if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    fn mark(&mut self, mark: &str) {
        self.word(mark);
        (self.has_space, self.is_after_mark) = (true, true);
    }

    /// Also says whether the element is struck out.
    fn open(&mut self, tag: &Tag) -> Result<(Closing, bool), Fault> {
        let name = tag.name();
        let closing = match name {
            "br" if self.open_cells == 0 => {
                self.text.push('\n');
                Closing::Nothing
            }
            "ul" | "ol" => {
                self.lists.push((name == "ol").then_some(tag.attribute("start")?.parse().unwrap_or(1)));
                Closing::List
            }
            "li" => {
                self.line();
                let indent = "  ".repeat(self.lists.len().saturating_sub(1));
                let next = self.lists.last_mut().and_then(Option::as_mut);
                let number = next.map(|next| std::mem::replace(next, next.saturating_add(1)));
                self.mark(&number.map_or(format!("{indent}-"), |number| format!("{indent}{number}.")));
                Closing::Line
            }
            "td" | "th" => {
                if self.text.is_empty() || self.text.ends_with('\n') {
                    self.mark("|");
                }
                self.open_cells += 1;
                Closing::Cell
            }
            "pre" => {
                self.line();
                self.open_preformatted += 1;
                Closing::Preformatted
            }
            "sup" | "sub" => {
                self.word(if name == "sup" { "^(" } else { "_(" });
                Closing::Word(")")
            }
            "a" => Closing::Link(tag.attribute("href")?, self.text.len()),
            "object" | "img" => {
                self.word(&format!("[attachment: {}{}]", tag.attribute("data")?, tag.attribute("src")?));
                self.has_space = true;
                Closing::Nothing
            }
            "p" | "div" | "br" | "hr" | "tr" | "table" | "caption" | "blockquote" | "dt" | "dd" | "h1" | "h2"
            | "h3" | "h4" | "h5" | "h6" => {
                self.line();
                Closing::Line
            }
            _ => Closing::Nothing,
        };
        let is_struck = matches!(name, "del" | "s" | "strike") || tag.attribute("style")?.contains("line-through");
        if is_struck {
            self.word("~~");
        }
        Ok((closing, is_struck))
    }

    fn close(&mut self, closing: Closing, is_struck: bool) {
        if is_struck {
            self.text.push_str("~~");
        }
        match closing {
            Closing::Nothing => {}
            Closing::Word(word) => self.text.push_str(word),
            Closing::Link(address, start) if address.is_empty() || self.text[start..].trim() == address => {}
            Closing::Link(address, _) => self.text.extend([" (", &address, ")"]),
            Closing::Cell => {
                self.open_cells -= 1;
                self.text.push_str(" |");
                self.has_space = true;
            }
            Closing::Line | Closing::List | Closing::Preformatted => {
                self.lists.truncate(self.lists.len() - usize::from(matches!(closing, Closing::List)));
                self.open_preformatted -= usize::from(matches!(closing, Closing::Preformatted));
                self.is_after_mark = false;
                self.line();
            }
        }
    }
}
