//! Which results count in a configuration, and which cases must therefore be in a set there.

use foldhash::{HashMap, HashSet};
use tracelock_core::evidence::{Stamp, Status};

use super::{Audit, members, owners, require};
use crate::json::wire::{CaseRow, EntityRow, MemberRow, ResultRow, TestCaseRow};

/// What a case comes to in one configuration.
pub(super) struct Outcome {
    pub status: Status,
    pub flaky: bool,
    pub stamps: Vec<Stamp>,
}

/// The members of `row` in a configuration; `None` if it is not part of that.
pub(super) fn members_in<'r>(row: &'r EntityRow<'r>, configuration: Option<&str>) -> Option<&'r [MemberRow<'r>]> {
    let Some(name) = configuration else { return Some(members(row)) };
    row.verdicts.contains_key(name).then(|| row.members_in.get(name).map_or(members(row), Vec::as_slice))
}

impl<'r> Audit<'r> {
    /// `[None]` in a report without configurations.
    pub(super) fn configurations(&self) -> Vec<Option<&'r str>> {
        let names = &self.report.configurations;
        names.iter().map(|name| Some(&**name)).chain(names.is_empty().then_some(None)).collect()
    }

    /// Whether nothing that the set of `row` rests on depends on the configuration, so that one check does for all.
    pub(super) fn has_one_set(&self, row: &EntityRow) -> bool {
        let cases = members(row).iter().filter_map(|member| self.cases.get(member.case.as_deref()?));
        self.report.configurations.is_empty()
            || (row.members_in.is_empty() && cases.flat_map(|case| &case.results).all(|it| it.configuration.is_none()))
    }

    /// `None` if no result of the case counts there.
    pub(super) fn outcome(&self, case: &CaseRow, configuration: Option<&str>) -> Option<Outcome> {
        let rigs = self.report.scope.as_ref().map_or(&[][..], |scope| &scope.environments);
        let stamp = |key: &str, value: &str| (key.into(), value.into());
        if case.results.is_empty() {
            let stamps = case.artifacts.iter().flat_map(|(key, values)| values.iter().map(|value| stamp(key, value)));
            return rigs.is_empty().then(|| Outcome {
                status: case.status,
                flaky: case.flaky,
                stamps: stamps.collect(),
            });
        }
        let counts = |result: &&ResultRow| {
            let is_fit = |rig| !self.report.unfit_environments.contains(rig);
            let is_of_rig = match (&result.environment, rigs) {
                (None, rigs) => rigs.is_empty(),
                (Some(rig), []) => result.status != Status::Passed || is_fit(rig),
                (Some(rig), rigs) => rigs.contains(rig) && is_fit(rig),
            };
            is_of_rig && result.configuration.as_deref().zip(configuration).is_none_or(|(named, own)| named == own)
        };
        let results = || case.results.iter().filter(counts);
        let (status, flaky) = results().map(|result| (result.status, result.flaky)).max()?;
        let stamps = results().flat_map(|result| &result.build).map(|(key, value)| stamp(key, value));
        Some(Outcome { status, flaky, stamps: stamps.collect() })
    }

    /// No owned case may be left out of a set that it counts in. `held` has the configuration, case and entity of
    /// each member, with no configuration where it is a member in all.
    pub(super) fn check_membership(&mut self, held: &HashSet<(Option<&str>, &str, &str)>) {
        let tests: HashMap<&str, &TestCaseRow> = self.report.test_cases.iter().map(|test| (&*test.id, test)).collect();
        let (cases, configurations) = (&self.report.cases, self.configurations());
        let doubtful = cases.iter().filter(|row| !owners(row).all(|owner| held.contains(&(None, &row.case, owner))));
        for (row, &configuration) in doubtful.flat_map(|row| configurations.iter().map(move |it| (row, it))) {
            let counts = self.outcome(row, configuration).is_some();
            for owner in owners(row).filter(|_| counts) {
                let applies = |test: &TestCaseRow| {
                    test.verifies.iter().any(|id| id == owner)
                        && configuration.is_none_or(|name| test.absent_from.iter().all(|it| it != name))
                };
                let is_due = |name: &str| tests.get(name).map_or(!self.left_out.contains(name), |test| applies(test));
                let is_present =
                    self.entities.get(owner).is_some_and(|(_, entity)| members_in(entity, configuration).is_some());
                let is_expected = is_present && (row.tests.is_empty() || row.tests.iter().any(|name| is_due(name)));
                let is_held = [None, configuration].iter().any(|&it| held.contains(&(it, &row.case, owner)));
                require!(
                    self,
                    is_held || !is_expected,
                    "{} is owned by {owner}, but is not among its members",
                    row.case
                );
            }
        }
    }
}
