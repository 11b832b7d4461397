//! JSON files, with very long strings cut short as they are read: logs and screenshots are often embedded.

use std::io::{self, BufReader, Read};

use serde::de::DeserializeOwned;
use serde_json::error::Category;
use tracelock_input::text;

use crate::error::ReadError;

const LONGEST_STRING: usize = 64 * 1024;

pub fn parse<T: DeserializeOwned>(bytes: impl Read, format: &str) -> Result<T, ReadError> {
    serde_json::from_reader(BufReader::with_capacity(1 << 16, shortened(bytes)))
        .map_err(|error| explain(&error, format))
}

pub fn explain(error: &serde_json::Error, format: &str) -> ReadError {
    let said = error.to_string();
    let said = said.rsplit_once(" at line ").map_or(&*said, |(said, _)| said);
    let cause = match error.classify() {
        Category::Eof => "the file is cut off: it ends in the middle of its JSON".into(),
        Category::Syntax if said == "invalid unicode code point" => {
            "this is not valid UTF-8 text; save the file as UTF-8".into()
        }
        Category::Syntax => format!("this is not valid JSON: {said}"),
        Category::Data => format!("this is not {format}: {said}"),
        Category::Io => format!("cannot be read: {said}"),
    };
    ReadError { cause, position: (error.line() as u32, error.column() as u32) }
}

pub fn shortened(bytes: impl Read) -> impl Read {
    Shortened { inner: text::decoding(bytes), string: None }
}

struct Shortened<R> {
    inner: R,
    /// The string that the last byte was in.
    string: Option<InString>,
}

#[derive(Default)]
struct InString {
    length: usize,
    after_backslash: bool,
    /// The digits of a `\u` escape that are yet to come.
    digits: u8,
    code: u32,
    is_cut: bool,
}

impl InString {
    /// Takes in a byte that is not the closing quote.
    fn advance(&mut self, byte: u8) {
        let is_between_characters = !self.after_backslash && self.digits == 0 && byte & 0xc0 != 0x80;
        let awaits_low_surrogate = (0xd800..0xdc00).contains(&self.code);
        self.is_cut |= self.length > LONGEST_STRING && is_between_characters && !awaits_low_surrogate;
        self.length += 1;
        if self.digits > 0 {
            (self.digits, self.code) = (self.digits - 1, self.code << 4 | char::from(byte).to_digit(16).unwrap_or(0));
        } else if std::mem::take(&mut self.after_backslash) {
            (self.digits, self.code) = (if byte == b'u' { 4 } else { 0 }, 0);
        } else {
            (self.after_backslash, self.code) = (byte == b'\\', 0);
        }
    }
}

impl<R> Shortened<R> {
    /// Drops from `bytes` what lies beyond the limit of its string, and returns how many are left.
    fn shorten(&mut self, bytes: &mut [u8]) -> usize {
        // Nearly always no string is long, and only the last one has to be followed byte by byte.
        let is_short =
            self.string.as_ref().is_none_or(|string| string.length < LONGEST_STRING / 2 && !string.after_backslash);
        let last_quote =
            memchr::memrchr(b'"', bytes).filter(|_| is_short && memchr::memmem::find(bytes, b"\\\"").is_none());
        let mut kept = last_quote.map_or(0, |at| at + 1);
        if kept > 0 {
            let is_inside = self.string.is_some() != (memchr::memchr_iter(b'"', bytes).count() % 2 == 1);
            self.string = is_inside.then(InString::default);
        }
        let start = kept;
        for at in start..bytes.len() {
            match (&mut self.string, bytes[at]) {
                (None, b'"') => self.string = Some(InString::default()),
                (Some(string), b'"') if !string.after_backslash => self.string = None,
                (Some(string), byte) => string.advance(byte),
                (None, _) => {}
            }
            bytes[kept] = bytes[at];
            kept += usize::from(!self.string.as_ref().is_some_and(|string| string.is_cut));
        }
        kept
    }
}

impl<R: Read> Read for Shortened<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = buffer.len().min(LONGEST_STRING / 4);
        loop {
            let count = self.inner.read(&mut buffer[..room])?;
            let kept = self.shorten(&mut buffer[..count]);
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_strings_are_cut_between_characters_and_the_rest_is_kept() {
        for (written, meant) in
            [("x", "x"), ("制", "制"), (r"\n", "\n"), (r#"\""#, "\""), (r"\\", "\\"), (r"\ud83d\ude00", "😀")]
        {
            for padding in 0..13 {
                let pad = "p".repeat(padding);
                let text = format!(r#"["a\\", "{pad}{}", "z\"z"]"#, written.repeat(LONGEST_STRING * 3 / written.len()));
                let [first, long, last]: [String; 3] = parse(text.as_bytes(), "a list").unwrap();
                assert_eq!((first.as_str(), last.as_str()), ("a\\", "z\"z"));
                assert!(long.len() < 2 * LONGEST_STRING && long[padding..].replace(meant, "").is_empty(), "{written}");
            }
        }
    }
}
