//! Grid and simple tables without spans. Their text is that of their cells, row by row.

use unicode_width::UnicodeWidthChar;

use super::blocks::Content;
use super::lines::{Cursor, Line, dedent};
use super::markers::consists_of;
use super::{Reader, one_line};

/// Even a blank line has a part in each column, so time is linear only with a limit.
const MAX_COLUMNS: usize = 100;
const ALIGN: &str = "keep each cell within one column and one row, and draw each border like the top one";

/// The lines of a row, each cut into cells.
type Row<'a> = Vec<Vec<Line<'a>>>;
/// The line at fault, the cause and the fix.
type Fault<'a> = (Line<'a>, &'static str, &'static str);

impl Reader {
    pub(super) fn grid_table(&mut self, cursor: &mut Cursor, top: Line) -> Content {
        self.table(grid_rows(top, cursor.take_while(|line| !line.is_blank())))
    }

    pub(super) fn simple_table(&mut self, cursor: &mut Cursor, top: Line) -> Content {
        let is_border = |line: &Line| line.text.starts_with('=') && consists_of(line.text, "= ");
        let mut borders = (1..cursor.rest.len()).filter(|&at| is_border(&cursor.rest[at]));
        let is_last = |at: usize| cursor.peek(at + 1).is_none_or(|below| below.is_blank());
        let Some(bottom) = borders.next().and_then(|at| if is_last(at) { Some(at) } else { borders.next() }) else {
            cursor.take_while(|line| !line.is_blank());
            return self.malformed(top, "the table has no end", "end it with a copy of this line and a blank line");
        };
        let lines = cursor.take(bottom + 1);
        self.expect_blank_line(cursor, "table");
        self.table(simple_rows(top, lines))
    }

    fn table(&mut self, rows: Result<Vec<Row>, Fault>) -> Content {
        let rows = match rows {
            Ok(rows) => rows,
            Err((line, cause, fix)) => return self.malformed(line, cause, fix),
        };
        let mut texts = Vec::new();
        for row in rows {
            for column in 0..row.first().map_or(0, Vec::len) {
                let cell: Vec<Line> = row.iter().filter_map(|cells| cells.get(column).copied()).collect();
                texts.push(self.nested_text(&dedent(&cell)));
            }
        }
        Content::Text(one_line(texts))
    }
}

fn grid_rows<'a>(top: Line<'a>, lines: &[Line<'a>]) -> Result<Vec<Row<'a>>, Fault<'a>> {
    let edges: Vec<usize> = top.text.match_indices('+').flat_map(|(at, _)| [at, at + 1]).collect();
    let mut head_border = Some(top.text.replace('-', "="));
    let (mut rows, mut row) = (Vec::new(), Row::new());
    for (at, &line) in lines.iter().enumerate().skip(1) {
        let is_inner = at + 1 < lines.len();
        if !row.is_empty() && (line.text == top.text || head_border.take_if(|it| is_inner && it == line.text).is_some())
        {
            rows.push(std::mem::take(&mut row));
            continue;
        }
        let (cells, walls) = cut(line, &edges)?;
        if walls.iter().any(|wall| wall.text != "|") || cells.last().is_some_and(|outside| !outside.is_blank()) {
            return Err(misaligned(line));
        }
        row.push(cells);
    }
    if rows.is_empty() || !row.is_empty() {
        return Err((top, "the table has no end", "end it with a copy of this line and a blank line"));
    }
    Ok(rows)
}

fn simple_rows<'a>(top: Line<'a>, lines: &[Line<'a>]) -> Result<Vec<Row<'a>>, Fault<'a>> {
    let border = top.text.as_bytes();
    let edges: Vec<usize> = (1..border.len()).filter(|&at| border[at] != border[at - 1]).collect();
    let row_border = top.text.replace('=', "-");
    let (mut rows, mut is_in_row) = (Vec::<Row>::new(), false);
    for &line in lines {
        if line.text == top.text || line.text == row_border {
            is_in_row = false;
            continue;
        }
        let (cells, gaps) = cut(line, &edges)?;
        let is_other_border =
            ["= ", "- "].iter().any(|it| line.text.starts_with(&it[..1]) && consists_of(line.text, it));
        if is_other_border || !gaps.iter().all(Line::is_blank) {
            return Err(misaligned(line));
        }
        if cells.first().is_some_and(|first| !first.is_blank()) {
            rows.push(vec![cells]);
            is_in_row = true;
        } else if let Some(row) = rows.last_mut().filter(|_| is_in_row) {
            row.push(cells);
        } else if !line.is_blank() {
            // docutils drops such a line without a word.
            return Err((line, "the row starts with an empty cell", "write `..` in that cell"));
        }
    }
    if rows.is_empty() { Err((top, "the table has no rows", "add one, or remove the table")) } else { Ok(rows) }
}

fn misaligned(line: Line) -> Fault {
    (line, "the line does not fit the table's columns, and cells that span are not supported", ALIGN)
}

/// Cuts at display columns. The parts are by turns a cell and what stands between two cells.
fn cut<'a>(line: Line<'a>, edges: &[usize]) -> Result<(Vec<Line<'a>>, Vec<Line<'a>>), Fault<'a>> {
    if edges.len() > 2 * (MAX_COLUMNS + 1) {
        return Err((line, "a table with so many columns is not supported", "split the table"));
    }
    // Editors and docutils disagree on how wide these are.
    let is_unclear = |c: char| !matches!(c.width(), Some(1 | 2)) || matches!(c, '\u{17a4}' | '\u{2d7f}');
    if let Some(at) = line.text.find(|c: char| c != ' ' && (c.is_whitespace() || is_unclear(c))) {
        let cause = "a combining character or special space is not supported in a table";
        return Err((line.skip(at), cause, "use a list instead"));
    }
    let (mut cells, mut between, mut rest, mut column) = (Vec::new(), Vec::new(), line, 0);
    for (index, &edge) in edges.iter().enumerate() {
        let (mut chars, mut length) = (rest.text.chars(), 0);
        while column < edge
            && let Some(c) = chars.next()
        {
            column += c.width().unwrap_or(1);
            length += c.len_utf8();
        }
        if column > edge {
            return Err(misaligned(line));
        }
        let parts = if index % 2 == 0 { &mut cells } else { &mut between };
        parts.push(Line { text: rest.text[..length].trim_end(), ..rest });
        rest = rest.skip(length);
    }
    cells.push(rest);
    Ok((cells, between))
}
