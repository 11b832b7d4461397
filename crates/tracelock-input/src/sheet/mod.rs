//! Workbooks and CSV files as rows of text.

mod delimited;
mod number;
mod runs;
mod workbook;

pub use delimited::guarded;
use tracelock_core::source::Place;
use tracelock_core::text::nfc;

use crate::text::TextError;

/// How many rows that hold anything may stand above the header.
const HEADER_DEPTH: usize = 50;

/// How many of the names that a reader looks for are in a row.
pub type HeaderScore<'a> = &'a dyn Fn(&[String]) -> usize;

pub struct Sheet {
    /// Empty for a CSV file.
    pub name: String,
    pub is_hidden: bool,
    /// Without those that are blank.
    pub rows: Vec<Row>,
}

pub struct Row {
    /// As a spreadsheet shows it; in a CSV file, the line that it starts on.
    pub number: u32,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &String> {
        self.cells.iter().filter(|cell| !cell.is_empty())
    }
}

impl Sheet {
    /// The position of the row that is most like a header, and the first of its equals.
    pub fn header(&self, score: HeaderScore) -> Option<usize> {
        let scores = self.rows.iter().take(HEADER_DEPTH).map(|row| score(&row.cells)).enumerate();
        scores.rev().filter(|(_, score)| *score > 0).max_by_key(|(_, score)| *score).map(|(index, _)| index)
    }

    /// Whether a row has text to the right of the header, which in a CSV file means that its cells have shifted.
    pub fn overflows(&self, header: &Row, row: &Row) -> bool {
        self.name.is_empty() && row.cells.iter().skip(header.cells.len()).any(|cell| !cell.is_empty())
    }
}

pub fn has_sheet_name(name: &str) -> bool {
    is_workbook(name) || name.to_ascii_lowercase().ends_with(".csv")
}

pub fn is_workbook(name: &str) -> bool {
    [".xlsx", ".xlsm"].iter().any(|suffix| name.to_ascii_lowercase().ends_with(suffix))
}

/// Whether a cell shows what a formula gives when it has gone wrong.
pub fn is_error_value(cell: &str) -> bool {
    matches!(cell, "#REF!" | "#N/A" | "#NAME?" | "#VALUE!" | "#DIV/0!" | "#NUM!" | "#NULL!")
}

/// `score` tells which delimiter a CSV file has: the one that brings out a header.
pub fn read(bytes: Vec<u8>, shown: &str, score: HeaderScore) -> Result<Vec<Sheet>, TextError> {
    match is_workbook(shown) {
        true => workbook::read(&bytes).map_err(|error| TextError {
            place: Place::file(shown),
            cause: format!("this cannot be read as an Excel workbook ({error})"),
            fix: "save it as .xlsx, without a password",
        }),
        false => Ok(vec![delimited::read(&crate::text::from_bytes(bytes, shown)?, score)?]),
    }
}

/// A heading without its letter case, spaces and punctuation.
pub fn squashed(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric() || *c == '#').flat_map(char::to_lowercase).collect()
}

/// A cell's text, trimmed and with LF for each line break.
pub fn tidy(text: &str) -> String {
    let text = nfc(text.trim());
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}
