//! The coverage matrix.

use std::io::{self, Write};

use indexmap::IndexMap;
use tracelock_core::model::Model;
use tracelock_core::text::counted;
use tracelock_core::views::matrix::{self, Cell, Matrix};

use super::{SCHEMA_VERSION, column_names};
use crate::json::objects::objects;
use crate::json::wire::Str;
use crate::markdown::{escape, grid};

const FLAT: &str = "the model has no configurations, so there is one column";

objects! {
    #[serde(rename_all = "camelCase")]
    pub struct MatrixView<'a> {
        /// The configurations; empty in a model that has none.
        columns: Vec<Str<'a>>,
        coverage: Totals<'a>,
        /// What to do about the cells that have no test that counts.
        gaps: Vec<GapRow<'a>>,
        has_results: bool,
        note?: Option<Str<'a>>,
        rows: Vec<Row<'a>>,
        schema_version: Str<'a>,
    }

    #[serde(rename_all = "camelCase")]
    pub struct Totals<'a> {
        overall: Coverage,
        per_config: IndexMap<Str<'a>, Coverage>,
    }

    pub struct Coverage {
        /// All cells but `na`.
        applicable: usize,
        /// `passing` once there are results, and `linked` until then.
        covered: usize,
        /// The cells that have a test that counts.
        linked: usize,
        passing: usize,
        /// `covered` of `applicable`; null if there is none.
        pct: Option<f64>,
    }

    pub struct GapRow<'a> {
        action: Str<'a>,
        configurations: Vec<Str<'a>>,
        requirement: Str<'a>,
    }

    pub struct Row<'a> {
        cells?: Option<IndexMap<Str<'a>, Cell>>,
        id: Str<'a>,
        /// Without configurations: the one cell, and whether it counts as covered.
        state?: Option<Cell>,
        verified?: Option<bool>,
    }
}

fn percent(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| {
        let tenths = (part as f64 * 1000. / whole as f64).round();
        // All but one of many must not read as all.
        tenths.min(if part < whole { 999. } else { 1000. }) / 10.
    })
}

impl Totals<'_> {
    pub(super) fn of<'a>(model: &'a Model, matrix: &Matrix) -> Totals<'a> {
        let coverage = |column| {
            let matrix::Coverage { applicable, linked, passing } = matrix.coverage(column);
            let covered = if matrix.has_results { passing } else { linked };
            Coverage { applicable, covered, linked, passing, pct: percent(covered, applicable) }
        };
        let names = column_names(model, &matrix.columns).into_iter().enumerate();
        Totals { overall: coverage(None), per_config: names.map(|(at, name)| (name, coverage(Some(at)))).collect() }
    }

    pub(super) fn write(&self, out: &mut dyn Write, has_results: bool) -> io::Result<()> {
        let share = |part, whole| {
            format!("{part}/{whole}{}", percent(part, whole).map(|it| format!(" ({it:.1}%)")).unwrap_or_default())
        };
        writeln!(out, "\nCoverage (of the applicable):\n")?;
        for (name, it) in self.per_config.iter().map(|(name, it)| (&**name, it)).chain([("Overall", &self.overall)]) {
            let passing =
                if has_results { format!("{} passing, ", share(it.passing, it.applicable)) } else { String::new() };
            writeln!(out, "- {}: {passing}{} linked", escape(name), share(it.linked, it.applicable))?;
        }
        Ok(())
    }
}

pub fn view<'a>(model: &'a Model, matrix: &Matrix) -> MatrixView<'a> {
    let columns = column_names(model, &matrix.columns);
    let counts = if matrix.has_results { Cell::Passing } else { Cell::Covered };
    let (mut rows, mut gaps) = (Vec::with_capacity(matrix.rows.len()), Vec::new());
    for (id, cells) in &matrix.rows {
        let (id, named) = (Str::from(model[*id].id.as_str()), || columns.iter().cloned().zip(cells.iter().copied()));
        for (cell, action) in [(Cell::Gap, "add a test that verifies it"), (Cell::Planned, "finish its draft tests")] {
            if cells.contains(&cell) {
                let configurations = named().filter(|(_, own)| *own == cell).map(|(name, _)| name).collect();
                gaps.push(GapRow { action: action.into(), configurations, requirement: id.clone() });
            }
        }
        let state = columns.is_empty().then(|| cells[0]);
        rows.push(Row {
            cells: state.is_none().then(|| named().collect()),
            id,
            state,
            verified: state.map(|it| it == counts),
        });
    }
    MatrixView {
        coverage: Totals::of(model, matrix),
        gaps,
        has_results: matrix.has_results,
        note: columns.is_empty().then_some(FLAT.into()),
        columns,
        rows,
        schema_version: SCHEMA_VERSION.into(),
    }
}

pub fn write(out: &mut dyn Write, model: &Model, matrix: &Matrix) -> io::Result<()> {
    let names = column_names(model, &matrix.columns);
    let across =
        if names.is_empty() { String::new() } else { format!(" × {}", counted(names.len(), "configuration")) };
    writeln!(out, "# Coverage matrix ({}{across})\n", counted(matrix.rows.len(), "requirement"))?;
    let glyph = |cell: &Cell| match cell {
        Cell::NotApplicable => "—",
        Cell::Passing => "✓",
        Cell::Covered if !matrix.has_results => "✓",
        Cell::Covered | Cell::Failing => "▣",
        Cell::Planned => "▢",
        Cell::Gap => "✗",
    };
    let columns = names.iter().map(|name| escape(name)).chain(names.is_empty().then_some("Covered".into()));
    let rows = matrix
        .rows
        .iter()
        .map(|(id, cells)| [escape(&model[*id].id)].into_iter().chain(cells.iter().map(|it| glyph(it).into())));
    grid(out, ["Requirement".into()].into_iter().chain(columns), rows)?;
    let legend = match matrix.has_results {
        true => "✓ passing · ▣ linked, but not passing",
        false => "✓ linked to a test (no results count here)",
    };
    writeln!(out, "\nLegend: {legend} · ▢ draft tests only · ✗ gap · — not applicable")?;
    Totals::of(model, matrix).write(out, matrix.has_results)
}
