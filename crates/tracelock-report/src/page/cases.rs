//! The cases, in the order of their keys.

use tracelock_core::attribute::Quarantine;
use tracelock_core::evidence::{CaseId, Status};
use tracelock_core::members::Via;
use tracelock_core::selector::Matcher;

use super::{CASES_IN_A_PART, Page, without_machine};
use crate::json::objects::objects;
use crate::json::wire::{ResultRow, Str};
use crate::json::{CaseRows, strs};

objects! {
    pub struct Case<'a> {
        target: Str<'a>,
        path: Str<'a>,
        status: Status,
        owners?: Vec<Str<'a>>,
        via?: Option<Via>,
        /// Its tags, unless they are just its owners.
        declared?: Option<Vec<Str<'a>>>,
        quarantine?: Option<Quarantine>,
        /// Under quarantine: the entities that it names.
        disputed?: Vec<Str<'a>>,
        message?: Str<'a>,
        file?: Option<Str<'a>>,
        line?: u32,
        /// The position of its result file, among those in `inputs`.
        report: usize,
        /// `flaky`, `duplicate`, `expired`, `stored`, `tainted`, `coarse`, `unlocked` or `out of lane`.
        marks?: Vec<Str<'a>>,
        builds?: Vec<Str<'a>>,
        tests?: Vec<Str<'a>>,
        given?: Option<Str<'a>>,
        when?: Option<Str<'a>>,
        then?: Option<Str<'a>>,
        test_spec?: Option<Str<'a>>,
        /// Where a rig, a configuration or a measurement was recorded: each result, worst first.
        results?: Vec<ResultRow<'a>>,
    }
}

impl<'a> Page<'a> {
    pub(super) fn cases(&self, first: usize) -> Vec<Case<'a>> {
        let cases = self.assessment.evidence.cases().skip(first).take(CASES_IN_A_PART);
        cases.map(|(id, _)| self.case(id)).collect()
    }

    fn case(&self, id: CaseId) -> Case<'a> {
        let attribution = &self.assessment.attribution;
        let (model, evidence, decision) = (attribution.model, attribution.evidence, attribution.decision(id));
        let (case, row) = (&evidence[id], self.case_rows.get_or_init(|| CaseRows::new(attribution)).row(id));
        let owners: Vec<_> = row.owner.into_iter().chain(row.owners).collect();
        let mut claims = decision.stakes.iter().filter_map(|stake| stake.claim);
        let marks = [
            (row.flaky, "flaky"),
            (row.duplicate, "duplicate"),
            (row.expired, "expired"),
            (row.stored, "stored"),
            (evidence[case.target].is_tainted(), "tainted"),
            (!row.synthetic && claims.any(|claim| *model.claim(claim).matcher == Matcher::Whole), "coarse"),
            (attribution.is_unlocked(id), "unlocked"),
            (attribution.in_lane(&row.target) == Some(false), "out of lane"),
        ];
        let builds =
            row.artifacts.iter().flat_map(|(key, values)| values.iter().map(move |it| format!("{key}={it}").into()));
        Case {
            declared: Some(row.declared).filter(|tags| *tags != owners),
            owners,
            disputed: strs(decision.holders().filter(|_| row.quarantine.is_some()).map(|it| &model[it].id)),
            message: case.worst().message().into(),
            file: case.file().map(without_machine),
            report: case.worst().report.index(),
            marks: marks.into_iter().filter(|it| it.0).map(|it| it.1.into()).collect(),
            builds: builds.collect(),
            target: row.target,
            path: row.path,
            status: row.status,
            via: row.via,
            quarantine: row.quarantine,
            line: row.line,
            tests: row.tests,
            given: row.given,
            when: row.when,
            then: row.then,
            test_spec: row.test_spec,
            results: row.results,
        }
    }
}
