//! Steps over comments and strings, far faster than a parser can.

use memchr::{memchr, memmem, memrchr};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Token {
    Comment,
    String,
    /// A string or comment that is never closed.
    Broken,
}

/// The comment or string that starts at an offset, if one does, and where it ends.
pub type Lexer = fn(&[u8], usize) -> Option<(Token, usize)>;

/// The bytes at which some language's [`Lexer`] finds a token. A prefix such as `r` is looked back at.
pub const fn may_start_token(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`' | b'/' | b'#')
}

pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

pub fn line_start(bytes: &[u8], at: usize) -> usize {
    memrchr(b'\n', &bytes[..at]).map_or(0, |newline| newline + 1)
}

pub fn line_end(bytes: &[u8], at: usize) -> usize {
    memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length)
}

pub fn word_before(bytes: &[u8], at: usize) -> &[u8] {
    &bytes[at - bytes[..at].iter().rev().take_while(|&&byte| is_word(byte)).count()..at]
}

/// A `//` or `/* */` comment.
pub fn slash_comment(bytes: &[u8], at: usize) -> Option<(Token, usize)> {
    match bytes[at..] {
        [b'/', b'/', ..] => Some((Token::Comment, line_end(bytes, at))),
        [b'/', b'*', ..] => Some(up_to(bytes, at + 2, b"*/", Token::Comment)),
        _ => None,
    }
}

/// A token without escapes, which ends with the first `close`.
pub fn up_to(bytes: &[u8], from: usize, close: &[u8], token: Token) -> (Token, usize) {
    memmem::find(&bytes[from..], close).map_or((Token::Broken, from), |length| (token, from + length + close.len()))
}

/// A string with backslash escapes between two `quote`s.
pub fn quoted(bytes: &[u8], start: usize, quote: &[u8], spans_lines: bool) -> (Token, usize) {
    let mut at = start + quote.len();
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 1,
            b'\n' if !spans_lines => break,
            _ if byte == quote[0] && bytes[at..].starts_with(quote) => return (Token::String, at + quote.len()),
            _ => {}
        }
        at += 1;
    }
    (Token::Broken, start + 1)
}
