//! Turns the bytes of a document into units of text that selectors address. Does no I/O.

mod css;
mod decode;
mod guess;
mod html;
mod json;
mod markdown;
mod markup;
mod normalise;
mod rfc;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod xml;

pub use guess::guess;
pub use normalise::normalise;
pub use rfc::plain_rfc_uri;
pub use tracelock_core::documents::Keyword;

/// The built-in formats.
pub const NAMES: &[&str] = &["html", "xml", "ietf", "markdown", "json", "text", "rfc"];

/// Keeps every offset and node number within 32 bits, even after decoding and rendering.
const MAX_BYTES: usize = 256 << 20;

/// A piece of a document that a requirement can quote.
#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub location: String,
    /// Normalised.
    pub text: String,
    pub keyword: Option<Keyword>,
}

impl Unit {
    fn new(location: String, text: &str) -> Self {
        Self { location, text: normalise(text).into_owned(), keyword: None }
    }
}

/// A parsed document.
pub trait Document: Send + Sync {
    /// In document order, each once. Empty if nothing matches; `Err` says why the selector is invalid and how to
    /// mend it.
    fn select(&self, selector: &str) -> Result<Vec<Unit>, String>;

    /// A selector that yields just the unit at `location`: as stable as possible (`#id` if it has a unique one).
    fn selector_for(&self, location: &str) -> Option<String>;

    /// All that any selector could yield, nested units too.
    fn everything(&self) -> Vec<Unit> {
        self.select("*").unwrap_or_default()
    }
}

/// As [`parse`], for the document at `uri`, which its errors name.
pub fn open(format: &str, uri: &str, bytes: &[u8]) -> Result<Box<dyn Document>, String> {
    let checked = if format == "html" && !crate::is_remote(uri) { decode::check_html(bytes) } else { Ok(()) };
    checked.and_then(|()| parse(format, bytes)).map_err(|why| format!("{uri}: {why}"))
}

/// Parses `bytes` as one of [`NAMES`].
pub fn parse(format: &str, bytes: &[u8]) -> Result<Box<dyn Document>, String> {
    if bytes.len() > MAX_BYTES {
        return Err(format!("the document is larger than {} MiB; split it", MAX_BYTES >> 20));
    }
    Ok(match format {
        "html" => Box::new(html::parse(&decode::html(bytes))?),
        "ietf" if !decode::html(bytes).trim_start().starts_with('<') => {
            return Err("line 1: this is not the XML that `ietf` reads; for a plain-text RFC use `format: rfc`".into());
        }
        "xml" | "ietf" => Box::new(xml::parse(&decode::xml(bytes)?)?),
        "markdown" => Box::new(markdown::parse(&decode::utf8(bytes)?)?),
        "json" => Box::new(json::Json::parse(&decode::utf8(bytes)?)?),
        "text" => Box::new(text::Text::parse(&decode::utf8(bytes)?)),
        "rfc" => Box::new(rfc::Rfc::parse(&decode::utf8_or_latin1(bytes))?),
        _ => return Err(format!("unknown format `{format}`; use one of {}", NAMES.join(", "))),
    })
}

/// The line, from 1, that holds the byte at `offset`.
fn line_at(bytes: &[u8], offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', bytes.get(..offset).unwrap_or(bytes)).count()
}

fn starts_with_ignoring_case(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
