//! Sheets as a workbook or as CSV. Every cell is text, so that none is taken for a formula or a number.

use rust_xlsxwriter::{Color, DataValidation, Format, FormatAlign, Workbook, Worksheet, XlsxError};
use tracelock_input::sheet::guarded;
use tracelock_project::Error;

use crate::names;

const LONGEST_CELL: usize = 32_767;
const TALLEST_ROW: usize = 409;
const WIDEST_COLUMN: usize = 60;
const VERDICTS: [&str; 5] = ["pass", "fail", "blocked", "inconclusive", "not-run"];

pub struct Sheet {
    pub name: String,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// It is for a tester to fill in.
    pub is_form: bool,
}

impl Sheet {
    pub fn new(name: &str, headings: &[&str], rows: Vec<Vec<String>>) -> Self {
        Self { name: name.into(), headings: headings.iter().map(|it| it.to_string()).collect(), rows, is_form: false }
    }

    pub fn drop_if_empty(&mut self, heading: &str) {
        let column = self.headings.iter().position(|it| it == heading);
        if let Some(at) = column.filter(|&at| self.rows.iter().all(|row| row[at].is_empty())) {
            self.rows.iter_mut().chain([&mut self.headings]).for_each(|row| _ = row.remove(at));
        }
    }
}

/// With a byte-order mark, without which Excel would not take it for UTF-8.
pub fn csv(sheet: &Sheet) -> Result<Vec<u8>, Error> {
    let failed = |error: std::io::Error| Error::Write("the CSV file".into(), error);
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::Always)
        .from_writer(Vec::from("\u{feff}"));
    for row in [&sheet.headings].into_iter().chain(&sheet.rows) {
        writer.write_record(row.iter().map(|cell| guarded(cell).into_owned())).map_err(|error| failed(error.into()))?;
    }
    writer.into_inner().map_err(|error| failed(error.into_error()))
}

pub fn workbook(sheets: &[Sheet]) -> Result<Vec<u8>, Error> {
    let failed =
        |error: XlsxError| Error::Usage(format!("Excel cannot hold this ({error}); export it as .csv or .reqif"));
    let mut workbook = Workbook::new();
    for sheet in sheets {
        let is_too_long = |cell: &String| cell.len() > LONGEST_CELL && cell.encode_utf16().count() > LONGEST_CELL;
        if let Some((row, at)) = sheet.rows.iter().find_map(|row| Some((row, row.iter().position(is_too_long)?))) {
            return Err(Error::Usage(format!(
                "`{}` of {} is longer than the {LONGEST_CELL} characters of a cell; export it as .csv or .reqif",
                sheet.headings[at], row[0]
            )));
        }
        fill(workbook.add_worksheet(), sheet).map_err(failed)?;
    }
    workbook.save_to_buffer().map_err(failed)
}

fn fill(out: &mut Worksheet, sheet: &Sheet) -> Result<(), XlsxError> {
    let plain = Format::new().set_align(FormatAlign::Left).set_align(FormatAlign::Top).set_text_wrap();
    // What is typed into a cell of this format stays as it was typed, such as the id 1.10.
    let text = plain.clone().set_num_format("@");
    let [header, good, bad, open, to_fill] =
        [0xDDE3EA, 0xC6EFCE, 0xFFC7CE, 0xFFEB9C, 0xFFF9E5].map(|it| text.clone().set_background_color(Color::RGB(it)));
    let (header, date) = (header.set_bold(), to_fill.clone().set_num_format("yyyy-mm-dd"));
    let (last_row, last_column) = (sheet.rows.len() as u32, (sheet.headings.len() - 1).min(u16::MAX.into()) as u16);
    out.set_name(&sheet.name)?.set_freeze_panes(1, 1)?.autofilter(0, 0, last_row, last_column)?;
    out.set_landscape().set_print_fit_to_pages(1, 0).set_repeat_rows(0, 0)?;
    let mut lines = vec![1; sheet.rows.len()];
    for (heading, column) in sheet.headings.iter().zip(0..=last_column) {
        let cells = || sheet.rows.iter().map(|row| row[usize::from(column)].as_str());
        let is_to_fill =
            sheet.is_form && matches!(heading.as_str(), "Build" | "Verdict" | "Tester" | "Date" | "Comment");
        let widest = cells().flat_map(str::lines).map(|line| line.chars().count()).max().unwrap_or_default();
        // The filter's button covers part of the heading.
        let width = (widest + 2).max(heading.chars().count() + 4).clamp(if is_to_fill { 18 } else { 8 }, WIDEST_COLUMN);
        let is_hash = heading == names::BASE || (sheet.is_form && heading == "Fingerprint");
        out.set_column_width(column, width as f64)?.set_column_format(column, &text)?;
        out.write_string_with_format(0, column, heading, &header)?;
        let unwrapped = Format::new().set_align(FormatAlign::Top);
        for ((cell, lines), row) in cells().zip(&mut lines).zip(1..) {
            let wrapped = cell.lines().map(|line| (line.chars().count() * 11 / 10).div_ceil(width).max(1));
            *lines = if is_hash { *lines } else { wrapped.sum::<usize>().max(*lines) };
            let format = match (heading.as_str(), cell) {
                ("Date", _) if is_to_fill => &date,
                _ if is_to_fill => &to_fill,
                _ if is_hash => &unwrapped,
                (_, "") => continue,
                ("Verdict", "VERIFIED" | "VALIDATED" | "MITIGATED") => &good,
                ("Verdict", "FAILED" | "INVALID") => &bad,
                ("Verdict", _) => &open,
                ("Score" | "Residual score", _) if let Ok(score) = cell.parse::<u32>() => {
                    out.write_number_with_format(row, column, score, &plain)?;
                    continue;
                }
                _ => &text,
            };
            out.write_string_with_format(row, column, cell, format)?;
        }
        if heading == names::BASE {
            out.set_column_hidden(column)?;
        } else if is_to_fill && heading == "Verdict" {
            out.add_data_validation(
                1,
                column,
                last_row,
                column,
                &DataValidation::new().allow_list_strings(&VERDICTS)?,
            )?;
        }
    }
    // Not every program fits a row to its wrapped text.
    for (lines, row) in lines.into_iter().zip(1..).filter(|(lines, _)| *lines > 1) {
        out.set_row_height(row, (15 * lines).min(TALLEST_ROW) as f64)?;
    }
    Ok(())
}
