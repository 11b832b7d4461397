//! Bytes to text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use tracelock_core::source::{Place, SourceFile};

/// The largest model, lock, settings or records file. Result files in other formats are streamed.
pub const MAX_SIZE: u64 = 1 << 30;

#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}; {fix}")]
pub struct TextError {
    pub place: Place,
    pub cause: String,
    pub fix: &'static str,
}

/// UTF-8, or what a byte-order mark announces. Bytes that are neither become U+FFFD, which the flag reports.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (text, malformed)
}

/// `text` in the encoding of `earlier`, the bytes that it is to replace.
pub fn encode_like(earlier: &[u8], text: &str) -> Vec<u8> {
    let wide =
        |unit: fn(u16) -> [u8; 2]| earlier[..2].iter().copied().chain(text.encode_utf16().flat_map(unit)).collect();
    match earlier {
        [0xff, 0xfe, ..] => wide(u16::to_le_bytes),
        [0xfe, 0xff, ..] => wide(u16::to_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => [&earlier[..3], text.as_bytes()].concat(),
        _ => text.into(),
    }
}

/// As [`decode`], for a stream. UTF-8 is passed on unchecked.
pub fn decoding(bytes: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Reads the file at `path`, which messages call `shown`.
pub fn read(path: &Path, shown: &str) -> Result<SourceFile, TextError> {
    from_bytes(read_bytes(path, shown)?, shown)
}

pub fn read_bytes(path: &Path, shown: &str) -> Result<Vec<u8>, TextError> {
    let fail = |cause, fix| TextError { place: Place::start_of(shown), cause, fix };
    let unreadable = |error| fail(format!("cannot be read: {error}"), "check the path and its permissions");
    let too_large = || fail("the file is larger than 1 GiB".into(), "split it");
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    if size > MAX_SIZE {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    if file.take(MAX_SIZE + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > MAX_SIZE {
        return Err(too_large());
    }
    Ok(bytes)
}

pub fn from_bytes(bytes: Vec<u8>, shown: &str) -> Result<SourceFile, TextError> {
    let (text, malformed) = match decode(&bytes) {
        // The bytes are the text already, and a large file is not worth a copy.
        (Cow::Borrowed(text), _) if text.len() == bytes.len() => (String::from_utf8(bytes).unwrap_or_default(), false),
        (text, malformed) => (text.into_owned(), malformed),
    };
    let source = SourceFile::new(shown, text);
    // A NUL is what UTF-16 without a byte-order mark looks like, and a YAML parser would stop there in silence.
    let bad = source.text.find('\0').or_else(|| malformed.then(|| source.text.find('\u{fffd}')).flatten());
    match bad {
        None => Ok(source),
        Some(offset) => Err(TextError {
            place: source.place(offset as u32),
            cause: "this is not valid UTF-8 text".into(),
            fix: "save the file as UTF-8",
        }),
    }
}
