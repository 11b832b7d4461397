//! Finds the tables in sheets as people keep them.

use foldhash::HashSet;
use tracelock_core::Text;
use tracelock_core::model::Kind;
use tracelock_core::text::{first_line, listed, shell_word};
use tracelock_input::sheet::{self, Sheet};
use tracelock_project::Error;

use super::table::{self, Column, Role, Row, Table};
use crate::mapping::Mapping;
use crate::{export, fields, names};

/// `left_out` gets the cells of what is passed over.
pub fn read(
    bytes: Vec<u8>,
    shown: &str,
    mapping: &Mapping,
    warnings: &mut Vec<String>,
    left_out: &mut HashSet<String>,
) -> Result<Vec<Table>, Error> {
    let is_known = |cell: &&String| mapping.column(cell).is_some() || names::meanings(cell).next().is_some();
    let id_rank = |cell: &String| match mapping.column(cell) {
        Some(field) => (field == "id").then_some(0),
        None => names::meanings(cell).find(|(field, _)| *field == "id").map(|(_, rank)| rank),
    };
    let known = |cells: &[String]| cells.iter().filter(is_known).count();
    let holds_text = |cell: &String| {
        let is_text = |field| matches!(field, "title" | "description");
        mapping.column(cell).map_or_else(|| names::meanings(cell).any(|it| is_text(it.0)), is_text)
    };
    // A title block may have an `ID` too, but no text; a list of revisions has a text, but only a `No`.
    let score = |cells: &[String]| {
        let Some(rank) = cells.iter().filter_map(id_rank).min() else { return 0 };
        let merits = usize::from(rank < names::WEAK_ID_RANK) + 2 * usize::from(cells.iter().any(holds_text));
        10_000 * merits + 100 * known(cells) + cells.iter().filter(|cell| !cell.is_empty()).count().min(99)
    };
    let mut sheets = sheet::read(bytes, shown, &score)?;
    sheets.retain(|sheet| !sheet.rows.is_empty() && !mapping.ignores_kind(&sheet.name));
    let is_export =
        sheets.iter().any(|sheet| sheet.rows.iter().any(|row| row.cells.iter().any(|it| it == names::BASE)));
    sheets.retain(|sheet| !(is_export && export::VIEWS.contains(&sheet.name.as_str())));
    let headers: Vec<_> = sheets.iter().map(|sheet| sheet.header(&score)).collect();
    let is_sure = |sheet: &Sheet, header: usize| {
        mapping.kind(&sheet.name).is_some()
            || sheet.rows[header].cells.iter().filter_map(id_rank).any(|rank| rank < names::WEAK_ID_RANK)
    };
    let any_is_sure = sheets.iter().zip(&headers).any(|(sheet, header)| header.is_some_and(|it| is_sure(sheet, it)));
    if headers.iter().all(Option::is_none) {
        let widest = |cells: &[String]| 100 * known(cells) + cells.iter().filter(|cell| !cell.is_empty()).count();
        let header = sheets.first().and_then(|sheet| Some(&sheet.rows[sheet.header(&widest)?]));
        return Err(Error::Usage(header.map_or_else(
            || format!("{shown} is empty"),
            |header| {
                let columns = listed(header.filled().map(|cell| format!("`{}`", first_line(cell, 40))));
                format!("{shown}: no column is known to hold the ids; name one of {columns} with --map COLUMN=id")
            },
        )));
    }
    let mut tables = Vec::new();
    for (sheet, header) in sheets.into_iter().zip(headers) {
        let name = &sheet.name;
        let is_named = mapping.kinds.keys().any(|known| crate::mapping::is_same_name(known, name));
        let why = match header {
            Some(_) if sheet.is_hidden && !is_named => "is hidden",
            Some(_) if names::is_of_other_matter(name) && !is_named => "seems to hold no requirements",
            Some(header) if is_sure(&sheet, header) || !any_is_sure => {
                tables.push(table_of(sheet, header, shown, mapping, warnings, left_out)?);
                continue;
            }
            _ => "has no column of ids",
        };
        warnings.push(format!("{shown}: the sheet `{name}` {why}, and was left out; a mapping can give it a kind"));
        left_out.extend(sheet.rows.into_iter().flat_map(|row| row.cells));
    }
    Ok(tables)
}

/// Leaves each field to one column, except that links and tags may come from several.
fn settle(columns: &mut [Column], is_used: impl Fn(usize) -> bool, place: &str) -> Result<(), Error> {
    for (field, _) in names::FIELDS.iter().filter(|(field, _)| !fields::is_list(field)) {
        let mut rivals = table::ranked(columns, field);
        rivals.sort_by_key(|&at| (columns[at].rank(), !is_used(at)));
        if let [first, second, ..] = rivals[..]
            && columns[first].rank() == columns[second].rank()
            && is_used(second)
        {
            let [first, second] = [first, second].map(|at| &columns[at].heading);
            return Err(Error::Usage(match crate::mapping::is_same_name(first, second) {
                true => format!("{place}: two columns are headed `{first}`; rename one"),
                false => format!(
                    "{place}: the columns `{first}` and `{second}` could both be the {field}; choose with --map {}",
                    shell_word(&format!("{first}={field}"))
                ),
            }));
        }
        rivals.iter().skip(1).for_each(|&at| columns[at].role = Role::Custom);
    }
    Ok(())
}

fn table_of(
    mut sheet: Sheet,
    header: usize,
    shown: &str,
    mapping: &Mapping,
    warnings: &mut Vec<String>,
    left_out: &mut HashSet<String>,
) -> Result<Table, Error> {
    let place = if sheet.name.is_empty() { shown.into() } else { format!("{shown}, sheet `{}`", sheet.name) };
    let body = sheet.rows.split_off(header + 1);
    let header = &sheet.rows[header];
    let width = body.iter().chain([header]).map(|row| row.cells.len()).max().unwrap_or_default();
    let heading =
        |at| Some(header.cell(at)).filter(|it| !it.is_empty()).map_or(format!("Column {}", at + 1), Into::into);
    let mut columns = table::columns(&(0..width).map(heading).collect::<Vec<_>>(), mapping);
    settle(&mut columns, |at| body.iter().any(|row| !row.cell(at).is_empty()), &place)?;
    if columns.iter().any(|column| column.role == Role::Base) {
        let computed = columns.iter_mut().filter(|column| names::COMPUTED.contains(&column.heading.as_str()));
        computed.for_each(|column| column.role = Role::Ignored);
    }
    let [id_column, kind_column] = ["id", "kind"].map(|field| table::ranked(&columns, field).first().copied());
    let type_column = columns.iter().position(|it| sheet::squashed(&it.heading).ends_with("type"));
    let default_kind = mapping.kind(&sheet.name).unwrap_or(Kind::Requirement);

    let mut rows = Vec::with_capacity(body.len());
    for row in body.into_iter().filter(|row| !row.filled().eq(header.filled())) {
        let refuse = |why: String| Error::Usage(format!("{place}, row {}: {why}", row.number));
        let id = Text::from(id_column.map_or("", |at| row.cell(at)));
        if sheet.overflows(header, &row) {
            return Err(refuse("the row has more cells than the header; put text with a delimiter in quotes".into()));
        }
        if row.filled().count() == 1 {
            let text = first_line(row.filled().next().map_or("", String::as_str), 60);
            warnings.push(format!("{place}, row {}: `{text}` is alone in its row, and was left out", row.number));
            left_out.extend(row.cells);
            continue;
        }
        if id.starts_with("~~") {
            warnings.push(format!("{place}, row {}: the id {id} is struck out, so the row was left out", row.number));
            continue;
        }
        if let Some(error) = row.filled().find(|cell| sheet::is_error_value(cell)) {
            warnings.push(format!("{place}, row {}: a cell shows the error {error}", row.number));
        }
        let id_heading = id_column.map_or("", |at| &columns[at].heading);
        let is_heading = |cell: &&String| names::meanings(cell).next().is_some();
        if !id.contains(|c: char| c.is_ascii_digit()) && row.filled().filter(is_heading).count() > 1 {
            return Err(refuse(
                "this looks like a second header; keep one table on each sheet, with one row of headings".into(),
            ));
        }
        if id.is_empty() {
            return Err(refuse(format!("the column `{id_heading}` is empty; give the row an id, or delete it")));
        }
        if id.contains([',', ';']) || id.contains(char::is_control) {
            return Err(refuse(format!(
                "`{id}` in the column `{id_heading}` cannot be an id; keep to one, on one line"
            )));
        }
        let kind_name = kind_column.map_or("", |at| row.cell(at));
        if [kind_name, type_column.map_or("", |at| row.cell(at))].iter().any(|name| mapping.ignores_kind(name)) {
            continue;
        }
        let kind = mapping.kind(kind_name);
        let is_read = |at: usize| Some(at) == id_column || (Some(at) == kind_column && kind.is_some());
        let place = format!("row {}", row.number).into();
        let cells = row.cells.into_iter().enumerate().filter(|(at, cell)| !cell.is_empty() && !is_read(*at));
        rows.push(Row { place, id, kind: kind.unwrap_or(default_kind), cells: cells.collect() });
    }
    add_outline(&mut columns, &mut rows, mapping);
    Ok(Table { place, columns, rows })
}

/// A sheet from DOORS or Polarion shows its hierarchy by a level or a number, where others name a parent.
fn add_outline(columns: &mut Vec<Column>, rows: &mut [Row], mapping: &Mapping) {
    let mut unmapped = columns.iter().enumerate().filter(|(_, it)| mapping.column(&it.heading).is_none());
    let outline = unmapped.find_map(|(at, column)| Some((at, names::depth_in(&column.heading)?)));
    let Some((at, depth_in)) = outline.filter(|_| table::ranked(columns, "refines").is_empty()) else { return };
    let mut above: Vec<(usize, Text)> = Vec::new();
    for row in rows {
        let Some(depth) = row.cells.iter().find(|cell| cell.0 == at).and_then(|cell| depth_in(&cell.1)) else {
            continue;
        };
        above.retain(|(level, _)| *level < depth);
        row.cells.extend(above.last().map(|(_, parent)| (columns.len(), parent.to_string())));
        above.push((depth, row.id.clone()));
    }
    columns.extend(table::columns(&["Parent".into()], &Mapping::default()));
}
