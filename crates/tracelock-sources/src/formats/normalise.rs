//! The one normalisation that unit texts and quotes share.

use std::borrow::Cow;

/// Turns each run of Unicode whitespace into one space, then trims. Case, punctuation and Unicode form are kept.
pub fn normalise(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    let mut out = String::new();
    let (mut copied, mut at) = (0, 0);
    while let Some(start) = next_suspect(text.as_bytes(), at) {
        let rest = &text[start..];
        let run = rest.len() - rest.trim_start().len();
        at = start + run.max(1);
        if run > 0 && &rest[..run] != " " {
            out.reserve(text.len() - copied);
            out.push_str(&text[copied..start]);
            out.push(' ');
            copied = at;
        }
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(out + &text[copied..]) }
}

/// The next byte that may start whitespace other than a lone space. Always the first byte of a character.
fn next_suspect(bytes: &[u8], mut at: usize) -> Option<usize> {
    const BLOCK: usize = 16;
    let suspect =
        |byte: u8, next: u8| !(b' '..0xC2).contains(&byte) | ((byte == b' ') & ((next <= b' ') | (next >= 0xC2)));
    // No branch inside a block, so that the compiler vectorises it.
    while let Some(block) = bytes.get(at..)?.first_chunk::<{ BLOCK + 1 }>() {
        if (0..BLOCK).fold(false, |any, i| any | suspect(block[i], block[i + 1])) {
            break;
        }
        at += BLOCK;
    }
    (at..bytes.len()).find(|&i| suspect(bytes[i], bytes.get(i + 1).copied().unwrap_or(b'x')))
}
