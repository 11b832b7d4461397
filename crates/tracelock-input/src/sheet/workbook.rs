//! The cells of an `.xlsx` file, as a person sees them.

use std::io::{self, Cursor, Read, Write};

use calamine::{DataRef, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{Row, Sheet, number, runs, tidy};

/// Excel has no more, and a damaged file must not ask for all memory.
const COLUMNS: u32 = 16_384;

/// The workbook's XML, unpacked once and with its runs marked, and whether any cells are merged.
fn prepared(bytes: &[u8]) -> io::Result<(Vec<u8>, bool)> {
    let (mut archive, mut has_merges) = (crate::archive::open(bytes)?, false);
    let mut plain = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if name.ends_with(".xml") || name.ends_with(".rels") {
            let mut xml = Vec::with_capacity(entry.size() as usize);
            entry.read_to_end(&mut xml)?;
            has_merges |= memchr::memmem::find(&xml, b"mergeCell ").is_some();
            plain.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
            plain.write_all(&runs::marked(&xml)?.unwrap_or(xml))?;
        }
    }
    Ok((plain.finish()?.into_inner(), has_merges))
}

/// What is merged over several rows is said of each.
fn fill_down(rows: &mut [Row], Dimensions { start: (top, column), end: (bottom, _) }: Dimensions) {
    let [first, end] = [top, bottom.saturating_add(1)].map(|index| rows.partition_point(|row| row.number <= index));
    let Some([source, below @ ..]) = rows.get_mut(first..end) else { return };
    if source.number == top + 1 && !source.cell(column as usize).is_empty() {
        below.iter_mut().for_each(|row| row.set(column as usize, source.cell(column as usize).into()));
    }
}

impl Row {
    fn set(&mut self, column: usize, text: String) {
        self.cells.resize(self.cells.len().max(column + 1), String::new());
        self.cells[column] = text;
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Sheet>, XlsxError> {
    let (bytes, has_merges) = prepared(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut sheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        let mut reader = workbook.worksheet_cells_reader(&sheet.name)?;
        let mut rows: Vec<Row> = Vec::new();
        while let Some((cell, style)) = reader.next_cell_with_style_id()? {
            let style = reader.styles().get(style);
            let format = style.and_then(|style| style.number_format.as_ref());
            let is_struck = style.and_then(|style| style.font.as_ref()).is_some_and(|font| font.strikethrough);
            let text = shown(cell.get_value(), format.map_or("", |format| &format.format_code));
            let (row, column) = cell.get_position();
            if text.is_empty() || column >= COLUMNS {
                continue;
            }
            let number = row.saturating_add(1);
            if rows.last().is_none_or(|last| last.number != number) {
                rows.push(Row { number, cells: Vec::with_capacity(rows.last().map_or(0, |last| last.cells.len())) });
            }
            if let Some(last) = rows.last_mut() {
                last.set(column as usize, if is_struck && !text.contains("~~") { format!("~~{text}~~") } else { text });
            }
        }
        drop(reader);
        if has_merges {
            workbook.merge_cells_by_sheet_name(&sheet.name)?.into_iter().for_each(|range| fill_down(&mut rows, range));
        }
        sheets.push(Sheet { name: sheet.name, is_hidden: sheet.visible != SheetVisible::Visible, rows });
    }
    Ok(sheets)
}

fn shown(value: &DataRef, format: &str) -> String {
    match value {
        DataRef::SharedString(text) => tidy(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => tidy(text),
        DataRef::Int(value) => number::shown(*value as f64, format),
        DataRef::Float(value) => number::shown(*value, format),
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
