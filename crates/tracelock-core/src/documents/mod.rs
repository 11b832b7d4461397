//! The documents that requirements come from, and how much of each the requirements account for.

mod summary;
mod tracing;

use std::path::PathBuf;

use serde_json::Value;
pub use summary::{Measured, Summary, Thresholds, check_threshold};
pub use tracing::{Move, TracedUnit, Tracing, UnitStatus};

use crate::source::{Located, Span};
use crate::{Text, named_enum};

named_enum! {
    /// How binding a sentence of a standard is. The strongest comes first.
    pub enum Keyword {
        Must = "MUST",
        Should = "SHOULD",
        May = "MAY",
    }
}

/// A document, and the selector that cuts the part of it that is in scope into units.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub id: Located<Text>,
    pub uri: String,
    pub format: Located<Text>,
    pub selector: Located<Text>,
    pub sha256: Option<String>,
    pub snapshot: Option<String>,
    /// For an extension.
    pub options: Value,
    /// Where its relative paths start.
    pub directory: PathBuf,
}

#[derive(Clone, Debug, Default)]
pub struct Quote {
    /// Empty where the model has only one source.
    pub source: Text,
    pub selector: Located<Text>,
    pub text: String,
    /// It is a part of its unit, and so does not account for that.
    pub is_partial: bool,
}

/// Where a requirement comes from.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub quotes: Vec<Quote>,
    /// Of an item of a definition file: all that it says, in the order in which it was written.
    pub written: Option<Value>,
    /// The source of that file.
    pub source: Option<Text>,
    /// It only heads other items, which account for what it quotes.
    pub is_heading: bool,
    /// Its tests that run only when asked for: the places of their claims.
    pub manual: Vec<Span>,
}

/// Whether `text` is a SHA-256 as pins and coverage snapshots spell one.
pub fn is_sha256(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
