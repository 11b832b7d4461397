//! CSV, with whichever delimiter the spreadsheet's locale chose.

use std::borrow::Cow;
use std::io::Read;

use tracelock_core::source::SourceFile;

use super::{HEADER_DEPTH, HeaderScore, Row, Sheet, tidy};
use crate::text::TextError;

/// Text holds no NUL, so this last line is a record of its own unless a quote is still open.
const END: &str = "\n\0";

fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@'])
}

/// `text` with an apostrophe before it, if a spreadsheet would run it as a formula. Reading takes that off again.
pub fn guarded(text: &str) -> Cow<'_, str> {
    if is_formula(text.trim_start()) { format!("'{}", text.trim_start()).into() } else { text.into() }
}

fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}

/// The cells of each record that is not blank, with its offset.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (u32, Vec<String>)> {
    let bytes = text.as_bytes().chain(END.as_bytes());
    let reader = csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(bytes);
    // With text for input and rows of any length, there is no error left to give.
    let records = reader.into_records().flatten().filter(|record| record.iter().any(|cell| !cell.trim().is_empty()));
    records.map(|record| {
        let start = record.position().map_or(0, |position| position.byte() as usize).min(text.len());
        let offset = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        (offset as u32, record.iter().map(|cell| tidy(unguarded(cell.trim()))).collect())
    })
}

pub(super) fn read(source: &SourceFile, score: HeaderScore) -> Result<Sheet, TextError> {
    let merit = |delimiter: &u8| {
        records(&source.text, *delimiter).take(HEADER_DEPTH).map(|(_, cells)| (score(&cells), cells.len())).max()
    };
    let delimiter = b"|\t;,".iter().copied().max_by_key(merit).unwrap_or(b',');
    let mut all: Vec<_> = records(&source.text, delimiter).collect();
    if let Some((offset, _)) = all.pop().filter(|(_, cells)| *cells != ["\0"]) {
        return Err(TextError {
            place: source.place(offset),
            cause: "a quote in this row is never closed, so the file may be cut off".into(),
            fix: "close the quote, or save the file again",
        });
    }
    let (mut number, mut counted) = (1, 0);
    let row = |(offset, cells)| {
        number += source.text[counted..offset as usize].matches('\n').count() as u32;
        counted = offset as usize;
        Row { number, cells }
    };
    Ok(Sheet { name: String::new(), is_hidden: false, rows: all.into_iter().map(row).collect() })
}
