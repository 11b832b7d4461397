//! Bytes to text. A byte order mark wins over a declared charset, which wins over UTF-8.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::line_at;

/// How far into a document a charset is sought.
const HEAD: usize = 4096;

/// Bad bytes become U+FFFD, as in a browser.
pub fn html(bytes: &[u8]) -> Cow<'_, str> {
    html_encoding(bytes).decode(bytes).0
}

/// For a page that its user can mend.
pub fn check_html(bytes: &[u8]) -> Result<(), String> {
    strict(html_encoding(bytes), bytes).map(drop)
}

fn html_encoding(bytes: &[u8]) -> &'static Encoding {
    let head = head(bytes);
    let uncommented = head.split("<!--").enumerate().map(|(i, part)| match i {
        0 => part,
        _ => part.split_once("-->").map_or("", |(_, after)| after),
    });
    let mut metas = uncommented.flat_map(|part| part.split("<meta").skip(1));
    let declared = metas.find_map(|tag| encoding(value_of("charset", tag.split('>').next()?)?));
    declared.or_else(|| encoding(xml_label(&head)?)).unwrap_or(UTF_8)
}

pub fn xml(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let Some(label) = xml_label(&head(bytes)).map(str::to_owned) else { return utf8(bytes) };
    let unknown = || format!("line 1: unknown encoding `{label}`; save the document as UTF-8 and declare that");
    strict(encoding(&label).ok_or_else(unknown)?, bytes)
}

pub fn utf8(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    strict(UTF_8, bytes)
}

/// Some RFCs from before UTF-8 have stray Latin-1 bytes, and nobody can mend those.
pub fn utf8_or_latin1(bytes: &[u8]) -> Cow<'_, str> {
    utf8(bytes).unwrap_or_else(|_| WINDOWS_1252.decode(bytes).0)
}

fn strict<'a>(encoding: &'static Encoding, bytes: &'a [u8]) -> Result<Cow<'a, str>, String> {
    let (text, used, malformed) = encoding.decode(bytes);
    if !malformed {
        return Ok(text);
    }
    let line = line_at(text.as_bytes(), text.find('\u{FFFD}').unwrap_or(0));
    Err(format!("line {line}: the bytes are not valid {}; save the document as UTF-8", used.name()))
}

fn head(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.get(..HEAD).unwrap_or(bytes)).to_ascii_lowercase()
}

fn xml_label(head: &str) -> Option<&str> {
    value_of("encoding", head.strip_prefix("<?xml")?.split('>').next()?)
}

fn value_of<'a>(name: &str, tag: &'a str) -> Option<&'a str> {
    let value = tag.split_once(name)?.1.trim_start().strip_prefix('=')?;
    value.trim_start().trim_start_matches(['"', '\'']).split(['"', '\'', ';', '/', ' ', '\n']).next()
}

/// A label that could be read as ASCII cannot truly mean UTF-16, hence the output encoding.
fn encoding(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::output_encoding)
}
