//! Requirements by configuration. A cell shows the requirement's own set, without roll-up.

use rayon::prelude::*;

use crate::model::{ConfigurationId, EntityId, Field, Kind, Lens, TestStatus};
use crate::verdict::{Tally, Verdict};
use crate::{Assessment, named_enum};

named_enum! {
    pub enum Cell {
        /// The requirement is not part of the configuration.
        NotApplicable = "na",
        /// Its set is VERIFIED.
        Passing = "passing",
        /// Its set is FAILED.
        Failing = "failing",
        /// Its set has members, and is neither.
        Covered = "covered",
        /// It has only draft tests.
        Planned = "planned",
        /// It has no test.
        Gap = "gap",
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    pub applicable: usize,
    pub linked: usize,
    pub passing: usize,
}

#[derive(Debug)]
pub struct Matrix {
    pub columns: Vec<Option<ConfigurationId>>,
    /// By display order, then by id.
    pub rows: Vec<(EntityId, Vec<Cell>)>,
    pub has_results: bool,
}

impl Matrix {
    pub fn new(assessment: &Assessment) -> Self {
        let (model, lens) = (assessment.model, &assessment.model.lens);
        let all = || model.of_kind(Kind::Requirement).map(|(id, _)| id).collect();
        let rows = if lens.plan.is_some() { lens.scope.clone() } else { all() };
        let set = |id: EntityId, column: usize| assessment.views[column].sets[id.index()].clone();
        let mut matrix = Self::of(assessment, lens, rows, set);
        let order = |id: EntityId| model[id].text(Field::Order).and_then(|order| order.parse().ok());
        matrix.rows.sort_by(|a, b| f64::total_cmp(&order(a.0).unwrap_or(f64::MAX), &order(b.0).unwrap_or(f64::MAX)));
        matrix
    }

    /// The matrix of a plan that the model is not narrowed to.
    pub(super) fn through(assessment: &Assessment, lens: &Lens) -> Self {
        Self::of(assessment, lens, lens.scope.clone(), |id, column| {
            assessment.tally_through(id, lens.columns[column], lens)
        })
    }

    fn of<'a>(
        assessment: &Assessment<'a>,
        lens: &Lens,
        rows: Vec<EntityId>,
        set: impl Fn(EntityId, usize) -> Tally<'a> + Sync,
    ) -> Self {
        let model = assessment.model;
        let cell = |id: EntityId, (position, &column): (usize, &Option<ConfigurationId>)| {
            let is_draft = |test: EntityId| {
                lens.shows(test)
                    && model[test].presence.includes(column)
                    && model[test].test_status() == TestStatus::Draft
            };
            if !model[id].presence.includes(column) {
                return Cell::NotApplicable;
            }
            let set = set(id, position);
            match set.verdict(&model.policy) {
                Verdict::Verified if !assessment.is_suspect(id) => Cell::Passing,
                Verdict::Failed => Cell::Failing,
                _ if set.members > 0 => Cell::Covered,
                _ if model.tests_of(id).any(is_draft) => Cell::Planned,
                _ => Cell::Gap,
            }
        };
        let row = |id| (id, lens.columns.iter().enumerate().map(|column| cell(id, column)).collect());
        let has_results = !assessment.evidence.files.is_empty();
        Self { columns: lens.columns.clone(), rows: rows.into_par_iter().map(row).collect(), has_results }
    }

    /// Forgets how the tests fared.
    pub fn keep_links_only(&mut self) {
        self.has_results = false;
        let cells = self.rows.iter_mut().flat_map(|(_, cells)| cells);
        cells.filter(|cell| matches!(cell, Cell::Passing | Cell::Failing)).for_each(|cell| *cell = Cell::Covered);
    }

    /// Of one column, or of all.
    pub fn coverage(&self, column: Option<usize>) -> Coverage {
        let mut coverage = Coverage::default();
        for cell in self.rows.iter().flat_map(|(_, cells)| column.map_or(&cells[..], |at| &cells[at..=at])) {
            coverage.applicable += usize::from(*cell != Cell::NotApplicable);
            coverage.linked += usize::from(matches!(cell, Cell::Passing | Cell::Failing | Cell::Covered));
            coverage.passing += usize::from(*cell == Cell::Passing);
        }
        coverage
    }
}
