//! How a test case fared.

use crate::Assessment;
use crate::evidence::SkipReason;
use crate::members::{Member, State};
use crate::model::{ConfigurationId, EntityId, Lens};
use crate::named_enum;
use crate::verdict::{Tally, Verdict};

named_enum! {
    /// Worst first.
    pub enum Outcome {
        /// A result of it failed.
        Fail = "fail",
        /// It passed under other text, on another build or too long ago.
        Stale = "stale",
        /// A result is absent, skipped or flaky, or the test is a draft or retired.
        Unknown = "unknown",
        /// All that did not pass is waived.
        Waived = "waived",
        Pass = "pass",
    }
}

impl<'a> Assessment<'a> {
    /// The worst outcome of `test` over those of the lens's configurations that it and `subject` are part of.
    pub fn outcome(&self, test: EntityId, subject: EntityId, lens: &Lens) -> Outcome {
        let outcomes = self.columns_of(test, subject, lens).map(|column| self.outcome_in(test, column, lens));
        outcomes.min().unwrap_or(Outcome::Unknown)
    }

    /// The members of `test` in each of the configurations that [`Self::outcome`] goes by.
    pub fn members_of_test(&self, test: EntityId, subject: EntityId, lens: &Lens) -> Vec<Member<'a>> {
        self.columns_of(test, subject, lens).flat_map(|column| self.attribution.members(test, column, lens)).collect()
    }

    fn columns_of(
        &self,
        test: EntityId,
        subject: EntityId,
        lens: &Lens,
    ) -> impl Iterator<Item = Option<ConfigurationId>> {
        let is_in = move |column: &_| [test, subject].iter().all(|&id| self.model[id].presence.includes(*column));
        lens.columns.iter().copied().filter(is_in)
    }

    fn outcome_in(&self, test: EntityId, column: Option<ConfigurationId>, lens: &Lens) -> Outcome {
        let (members, policy) = (self.attribution.members(test, column, lens), &self.model.policy);
        let is_waived = |member: &Member| {
            member.state == State::Skipped && member.result.is_some_and(|it| it.reason() == Some(SkipReason::Waived))
        };
        let is_settled = |member: &Member| is_waived(member) || (member.state == State::Passed && !member.flaky);
        let tally = Tally::of(&members, None, policy, self.doubt);
        match tally.verdict(policy) {
            Verdict::Failed => Outcome::Fail,
            _ if tally.stale => Outcome::Stale,
            _ if !self.model[test].counts_as_test() => Outcome::Unknown,
            Verdict::Verified => Outcome::Pass,
            _ if members.iter().any(is_waived) && members.iter().all(is_settled) && !tally.in_doubt => Outcome::Waived,
            _ => Outcome::Unknown,
        }
    }

    /// The rigs on which `test` has not passed, in order.
    pub fn rigs_not_passing(&self, test: EntityId, subject: EntityId, lens: &Lens) -> Vec<&'a str> {
        let mut rigs = Vec::new();
        for member in self.members_of_test(test, subject, lens) {
            let results = member.case.map_or(&[][..], |case| self.evidence[case].results()).iter();
            let open = results.filter(|result| State::from(result.status) != State::Passed || result.flaky);
            rigs.extend(open.filter_map(|result| result.facts.rig.as_deref()).chain(member.rig));
        }
        rigs.sort_unstable();
        rigs.dedup();
        rigs
    }
}
