//! Tokens as libxml2 2.9 reads them. An HTML5 tokenizer would differ on entities, names, comments and scripts.

use std::borrow::Cow;

use super::{entities, rules};
use crate::formats::starts_with_ignoring_case;

const MAX_NAME: usize = 100;

pub enum Token<'a> {
    /// Read the rest with [`Lexer::attribute`] and [`Lexer::finish_tag`].
    Start(Cow<'a, str>),
    End(Cow<'a, str>),
    Text(&'a str),
    /// Whitespace before a tag or the end.
    Blank(&'a str),
    /// Text that opens no paragraph.
    Raw(&'a str),
    Reference(char),
    Ignored,
}

pub struct Lexer<'a> {
    pub rest: &'a str,
}

impl<'a> Lexer<'a> {
    /// The next token inside the element `open`. Any end tag interrupts the text of a script or style.
    pub fn token(&mut self, open: &str) -> Option<Token<'a>> {
        let raw = matches!(open, "script" | "style") && !self.at_tag_that_closes(open);
        let bytes = self.rest.as_bytes();
        Some(match bytes {
            [] => return None,
            [b'<', b'/', ..] => self.end_tag(),
            _ if raw => {
                let ends = |&i: &usize| bytes.get(i + 2).is_some_and(u8::is_ascii_alphabetic);
                Token::Raw(self.take(memchr::memmem::find_iter(bytes, "</").find(ends).unwrap_or(bytes.len())))
            }
            [b'<', letter, ..] if letter.is_ascii_alphabetic() => {
                self.take(1);
                self.name().map_or(Token::Ignored, Token::Start)
            }
            [b'<', ..] if self.skip_declaration() => Token::Ignored,
            [b'<', ..] => Token::Raw(self.take(1)),
            [b'&', ..] => {
                let (character, length) = entities::reference(self.rest);
                self.take(length);
                character.map_or(Token::Ignored, Token::Reference)
            }
            _ => {
                let text = self.take(memchr::memchr2(b'<', b'&', bytes).unwrap_or(bytes.len()));
                let blank = text.trim_ascii_start().is_empty() && !self.rest.starts_with('&');
                if blank { Token::Blank(text) } else { Token::Text(text) }
            }
        })
    }

    /// Skips the blanks, comments and doctype that open a document. False if there were only blanks.
    pub fn skip_prologue(&mut self) -> bool {
        self.skip_blanks();
        let length = self.rest.len();
        while self.skip_declaration() {
            self.skip_blanks();
        }
        self.rest.len() < length
    }

    pub fn attribute(&mut self) -> Option<(Cow<'a, str>, Cow<'a, str>)> {
        loop {
            self.skip_blanks();
            if self.rest.is_empty() || self.rest.starts_with('>') || self.rest.starts_with("/>") {
                return None;
            }
            if let Some(name) = self.name() {
                self.skip_blanks();
                return Some((name, if self.eat("=") { entities::expand(self.value()) } else { "".into() }));
            }
            let junk = self.length_while(|byte| !byte.is_ascii_whitespace() && byte != b'>');
            let closes = self.rest[..junk].ends_with('/') && self.rest[junk..].starts_with('>');
            self.take(junk - usize::from(closes));
        }
    }

    /// Whether the tag closes itself.
    pub fn finish_tag(&mut self) -> bool {
        !self.eat(">") && self.eat("/>")
    }

    fn at_tag_that_closes(&self, open: &str) -> bool {
        let name = self.rest.strip_prefix('<').and_then(|rest| Self { rest }.name());
        name.is_some_and(|name| rules::closes(open, &name))
    }

    fn end_tag(&mut self) -> Token<'a> {
        self.take(2);
        let Some(name) = self.name() else { return Token::Ignored };
        self.skip_tag();
        Token::End(name)
    }

    fn skip_declaration(&mut self) -> bool {
        if self.eat("<!--") {
            let rest = self.rest;
            let end = memchr::memchr_iter(b'>', rest.as_bytes())
                .find(|&i| rest[..i].ends_with("--") || rest[..i].ends_with("--!"));
            self.take(end.map_or(rest.len(), |i| i + 1));
        } else if self.eat("<?") {
            if self.rest.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == ':') {
                self.skip_tag();
            }
        } else if starts_with_ignoring_case(self.rest, "<!doctype") {
            self.skip_tag();
        } else {
            return false;
        }
        true
    }

    fn name(&mut self) -> Option<Cow<'a, str>> {
        if !self.rest.starts_with(|c: char| c.is_ascii_alphabetic() || matches!(c, '_' | ':' | '.')) {
            return None;
        }
        let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b':' | b'.' | b'-');
        let name = self.take(self.rest.bytes().take(MAX_NAME).take_while(in_name).count());
        Some(if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
            name.to_ascii_lowercase().into()
        } else {
            name.into()
        })
    }

    fn value(&mut self) -> &'a str {
        self.skip_blanks();
        let Some(&quote @ (b'"' | b'\'')) = self.rest.as_bytes().first() else {
            return self.take(self.length_while(|byte| !byte.is_ascii_whitespace() && byte != b'>'));
        };
        self.take(1);
        let value = self.take(self.length_while(|byte| byte != quote));
        self.take(self.rest.len().min(1));
        value
    }

    fn skip_tag(&mut self) {
        self.take(self.length_while(|byte| byte != b'>'));
        self.eat(">");
    }

    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_ascii_start();
    }

    fn length_while(&self, keep: impl Fn(u8) -> bool) -> usize {
        self.rest.bytes().position(|byte| !keep(byte)).unwrap_or(self.rest.len())
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Callers cut only beside an ASCII byte.
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}
