//! The cells of an `.xlsx` file, as a person sees them.

use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::{Row, Sheet, tidy};

/// Excel has no more, and a damaged file must not ask for all memory.
const COLUMNS: u32 = 16_384;

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Sheet>, XlsxError> {
    crate::archive::open(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut sheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        let mut reader = workbook.worksheet_cells_reader(&sheet.name)?;
        let mut rows: Vec<Row> = Vec::new();
        while let Some((cell, style)) = reader.next_cell_with_style_id()? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let text = shown(cell.get_value(), format.map_or("", |format| &format.format_code));
            let (row, column) = cell.get_position();
            if text.is_empty() || column >= COLUMNS {
                continue;
            }
            let number = row.saturating_add(1);
            if rows.last().is_none_or(|last| last.number != number) {
                rows.push(Row { number, cells: Vec::with_capacity(rows.last().map_or(0, |last| last.cells.len())) });
            }
            if let Some(Row { cells, .. }) = rows.last_mut() {
                cells.resize(cells.len().max(column as usize + 1), String::new());
                cells[column as usize] = text;
            }
        }
        sheets.push(Sheet { name: sheet.name, is_hidden: sheet.visible != SheetVisible::Visible, rows });
    }
    Ok(sheets)
}

fn shown(value: &DataRef, format: &str) -> String {
    match value {
        DataRef::SharedString(text) => tidy(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => tidy(text),
        DataRef::Int(value) => number(*value as f64, format),
        DataRef::Float(value) => number(*value, format),
        DataRef::Bool(value) => if *value { "TRUE" } else { "FALSE" }.into(),
        DataRef::DateTime(time) => date(time),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

fn date(time: &ExcelDateTime) -> String {
    if time.is_duration() || time.as_f64() < 1. {
        let seconds = (time.as_f64() * 86_400.).round() as i64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match time.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
        }
    }
}

/// A format can add zeros and words, as in `1.10`, `REQ-007` and `5 ms`. It never takes a digit away.
fn number(value: f64, format: &str) -> String {
    let (mut before, mut digits, mut after) = (String::new(), String::new(), String::new());
    let (mut is_quoted, mut is_escaped, mut scale) = (false, false, 1.);
    for c in format.chars() {
        let words = if digits.is_empty() { &mut before } else { &mut after };
        match c {
            _ if std::mem::take(&mut is_escaped) => words.push(c),
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => words.push(c),
            '\\' => is_escaped = true,
            '%' => (scale, _) = (100., words.push(c)),
            '-' | ' ' => words.push(c),
            '0' | '.' | '#' if after.is_empty() => digits.push(c),
            _ => return significant(value),
        }
    }
    if digits.is_empty() {
        return significant(value);
    }
    let plain = significant(value.abs() * scale);
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let (width, places) = digits.split_once('.').unwrap_or((&digits, ""));
    let [width, places] = [width, places].map(|part| part.matches('0').count());
    let point = if places > 0 || !fraction.is_empty() { "." } else { "" };
    tidy(&format!("{}{before}{whole:0>width$}{point}{fraction:0<places$}{after}", if value < 0. { "-" } else { "" }))
}

/// Excel shows 15 digits, which hides what binary fractions leave over.
fn significant(value: f64) -> String {
    let rounded = if value.fract() == 0. { value } else { format!("{value:.14e}").parse().unwrap_or(value) };
    rounded.to_string()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_keeps_the_zeros_and_words_of_its_format() {
        for (value, format, shown) in [
            (1.1, "0.00", "1.10"),
            (1.125, "0.0", "1.125"),
            (7., "\"REQ-\"000", "REQ-007"),
            (5., "0\\ \"ms\"", "5 ms"),
            (0.07, "0%", "7%"),
            (-2., "0.0", "-2.0"),
            (0.1 + 0.2, "General", "0.3"),
            (1200., "#,##0", "1200"),
            (3., "@", "3"),
        ] {
            assert_eq!(super::number(value, format), shown);
        }
    }
}
