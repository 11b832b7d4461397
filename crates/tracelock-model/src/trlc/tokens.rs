//! Cuts TRLC into tokens as a parser asks for them.

use super::{Fault, Parsed};

const RESERVED: &[&str] = &[
    "abs",
    "abstract",
    "and",
    "checks",
    "else",
    "elsif",
    "enum",
    "error",
    "exists",
    "extends",
    "false",
    "fatal",
    "final",
    "forall",
    "freeze",
    "if",
    "implies",
    "import",
    "in",
    "not",
    "null",
    "optional",
    "or",
    "package",
    "section",
    "separator",
    "then",
    "true",
    "tuple",
    "type",
    "warning",
    "xor",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Word,
    Integer,
    Decimal,
    String,
    Sign,
    End,
    /// A cause and a fix. Nothing behind it is read.
    Broken(&'static [&'static str; 2]),
}

#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    source: &'a str,
    /// Of the token that is next to be taken.
    pub sort: Sort,
    pub text: &'a str,
    pub offset: u32,
}

/// `a.b.c`, as its parts.
pub(super) struct Name<'a> {
    pub parts: smallvec::SmallVec<[&'a str; 4]>,
    pub offset: u32,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut tokens = Self { source, sort: Sort::Sign, text: "", offset: 0 };
        tokens.advance();
        tokens
    }

    pub fn is_over(&self) -> bool {
        matches!(self.sort, Sort::End | Sort::Broken(_))
    }

    /// Takes the next token, whatever it is.
    pub fn advance(&mut self) -> &'a str {
        let taken = self.text;
        if !self.is_over() {
            let rest = skip_layout(&self.source[self.offset as usize + taken.len()..]);
            let (sort, length) = token(rest);
            (self.sort, self.text, self.offset) = (sort, &rest[..length], (self.source.len() - rest.len()) as u32);
        }
        taken
    }

    /// Takes the sign or the reserved word `text`, if it is next.
    pub fn accept(&mut self, text: &str) -> bool {
        self.text == text && !self.advance().is_empty()
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.accept(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub fn take(&mut self, sort: Sort, wanted: &str) -> Parsed<&'a str> {
        if self.sort == sort { Ok(self.advance()) } else { Err(self.unexpected(wanted)) }
    }

    pub fn identifier(&mut self, wanted: &str) -> Parsed<&'a str> {
        let is_reserved = self.text.starts_with(|c: char| c.is_ascii_lowercase()) && RESERVED.contains(&self.text);
        if is_reserved { Err(self.unexpected(wanted)) } else { self.take(Sort::Word, wanted) }
    }

    /// Stops before the `.*` of an import.
    pub fn name(&mut self, wanted: &str) -> Parsed<Name<'a>> {
        let mut name = Name { offset: self.offset, parts: smallvec::smallvec![self.identifier(wanted)?] };
        while self.text == "." && self.following() != "*" {
            self.advance();
            name.parts.push(self.identifier("a name")?);
        }
        Ok(name)
    }

    pub fn following(&self) -> &'a str {
        let mut ahead = *self;
        ahead.advance();
        ahead.text
    }

    /// Takes all up to the next `}` and that too. False if there is none.
    pub fn leave_block(&mut self) -> bool {
        while !self.is_over() {
            if self.advance() == "}" {
                return true;
            }
        }
        false
    }

    pub fn unexpected(&self, wanted: &str) -> Fault {
        let found = match self.sort {
            Sort::Broken([cause, fix]) => return Fault::new(self.offset, *cause, *fix),
            Sort::End => "the end of the file".into(),
            Sort::String => "a string".into(),
            Sort::Word if RESERVED.contains(&self.text) => format!("the reserved word `{}`", self.text),
            _ => format!("`{}`", tracelock_core::text::first_line(self.text, 60)),
        };
        Fault::new(self.offset, format!("expected {wanted}, but found {found}"), format!("write {wanted} here"))
    }
}

fn skip_layout(mut rest: &str) -> &str {
    loop {
        rest = rest.trim_start();
        rest = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.split_once(['\n', '\r']).map_or("", |(_, after)| after),
            [b'/', b'*', ..] => match rest[2..].split_once("*/") {
                Some((_, after)) => after,
                None => return rest,
            },
            _ => return rest,
        }
    }
}

/// The sort and the length of the token that `rest` starts with.
fn token(rest: &str) -> (Sort, usize) {
    let broken = |cause_and_fix| (Sort::Broken(cause_and_fix), 0);
    match rest.as_bytes() {
        [] => (Sort::End, 0),
        bytes @ [b'a'..=b'z' | b'A'..=b'Z', ..] => {
            (Sort::Word, bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count())
        }
        bytes @ [b'0'..=b'9', ..] => number(bytes)
            .unwrap_or(broken(&["this is not a number", "write digits, with single `_` between them at most"])),
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => match rest[3..].find(&rest[..3]) {
            Some(length) => (Sort::String, length + 6),
            None => broken(&["this string never ends", "close it with the three quotes that open it"]),
        },
        [b'"', body @ ..] => match memchr::memchr2_iter(b'"', b'\n', body)
            .find(|&at| body[at] == b'\n' || !body[..at].ends_with(b"\\"))
        {
            Some(end) if body[end] == b'"' => (Sort::String, end + 2),
            _ => broken(&[
                "this string does not end on its line",
                "close it with `\"`, or put a longer text between `'''` and `'''`",
            ]),
        },
        [b'/', b'*', ..] => broken(&["this comment never ends", "close it with `*/`"]),
        [b'<', b'<', b'<', b'<', ..] => broken(&["the file holds git conflict markers", "resolve the conflict"]),
        [b'.', b'.', ..] | [b'*', b'*', ..] | [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'=', b'>', ..] => {
            (Sort::Sign, 2)
        }
        [sign, ..] if b"()[]{},.=@:;+-*/%<>".contains(sign) => (Sort::Sign, 1),
        _ => broken(&[
            "TRLC has no use for this character",
            "put text between `\"` and `\"`; a name has only ASCII letters, digits and `_`",
        ]),
    }
}

fn number(bytes: &[u8]) -> Option<(Sort, usize)> {
    let digits = |start: usize, radix: u32| {
        let length =
            bytes[start..].iter().take_while(|&&byte| byte == b'_' || char::from(byte).is_digit(radix.max(10))).count();
        let is_group = |group: &[u8]| !group.is_empty() && group.iter().all(|&byte| char::from(byte).is_digit(radix));
        bytes[start..start + length].split(|&byte| byte == b'_').all(is_group).then_some(start + length)
    };
    let end = match bytes {
        [b'0', b'x', ..] => return Some((Sort::Integer, digits(2, 16)?)),
        [b'0', b'b', ..] => return Some((Sort::Integer, digits(2, 2)?)),
        _ => digits(0, 10)?,
    };
    match bytes[end..] {
        [b'.', b'0'..=b'9', ..] => Some((Sort::Decimal, digits(end + 1, 10)?)),
        _ => Some((Sort::Integer, end)),
    }
}
