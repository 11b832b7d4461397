//! What a coverage lock would hold for one requirement, going by the evidence.

use super::{Component, Covered, CoveringTest};
use crate::attribute::Attribution;
use crate::evidence::{Case, CaseId, Status};
use crate::model::{EntityId, Field};
use crate::policy::Flaky;
use crate::text::first_line;

/// A test of the evidence, with the cases that go by its uid: one, unless it ran in several targets.
pub(super) struct Current {
    pub test: CoveringTest,
    pub cases: smallvec::SmallVec<[CaseId; 1]>,
    /// Those cases say different things about what they do.
    pub is_ambiguous: bool,
}

impl Attribution<'_> {
    /// The requirement without its tests, and those by uid.
    pub(super) fn current(&self, component: &Component, id: EntityId) -> (Covered, Vec<Current>) {
        let entity = &self.model[id];
        let of_case = |&id: &CaseId| {
            let case = &self.evidence[id];
            let test = CoveringTest {
                uid: component.uid(case),
                account: case.account(&self.options.specifications),
                offset: 0,
            };
            Current { test, cases: [id].into(), is_ambiguous: false }
        };
        let own = self.held.get(id.index()).iter().filter(|&&case| component.has(self.evidence, &self.evidence[case]));
        let mut tests: Vec<_> = own.map(of_case).collect();
        tests.sort_by(|a, b| a.test.uid.cmp(&b.test.uid));
        tests.dedup_by(|later, first| {
            later.test.uid == first.test.uid && {
                first.is_ambiguous |= later.test.account != first.test.account;
                first.cases.append(&mut later.cases);
                true
            }
        });
        let text = |field| entity.text(field).map(Into::into);
        let description =
            text(Field::Description).or_else(|| text(Field::Title).filter(|_| entity.follows_conventions));
        let (version, description) = (text(Field::Version).unwrap_or_default(), description.unwrap_or_default());
        (Covered { id: entity.id.clone(), version, description, ..Covered::default() }, tests)
    }

    /// Why a case does not cover `requirement`, if that is so.
    pub(super) fn setback(&self, id: CaseId, requirement: EntityId) -> Option<String> {
        let case: &Case = &self.evidence[id];
        let what = match case.status() {
            _ if self.decision(id).quarantine.is_some() => "it is quarantined",
            Status::Passed if case.worst().flaky && self.model.policy.flaky >= Flaky::UnderVerify => {
                "it passed only after it had failed"
            }
            Status::Passed
                if case.results().iter().any(|it| self.changed_since(it.report, requirement).next().is_some()) =>
            {
                "its pass was not stored for the present text"
            }
            Status::Passed => return None,
            Status::Skipped => "it was skipped",
            Status::Failed | Status::Error => "it failed",
        };
        Some(match first_line(case.worst().message(), 200) {
            "" => what.into(),
            message => format!("{what}: {message}"),
        })
    }
}
