//! The counts in a report, for its writer and for `check-report` alike.

use tracelock_core::members::State;
use tracelock_core::model::Kind;
use tracelock_core::verdict::{Tally, Verdict};

use super::wire::{SetRow, Summary};

impl Summary {
    pub fn count_entity(&mut self, kind: Kind, verdict: Verdict) {
        let (all, alike) = match kind {
            Kind::Need => (&mut self.user_needs, &mut self.user_needs_validated),
            Kind::Risk => (&mut self.risks, &mut self.risks_mitigated),
            Kind::Mitigation => (&mut self.mitigations, &mut self.mitigations_verified),
            Kind::Requirement => (
                &mut self.requirements,
                match verdict {
                    Verdict::Invalid => &mut self.requirements_invalid,
                    Verdict::Failed => &mut self.requirements_failed,
                    Verdict::Unverified => &mut self.requirements_unverified,
                    Verdict::Incomplete => &mut self.requirements_incomplete,
                    Verdict::Partial => &mut self.requirements_partial,
                    Verdict::UnderVerified => &mut self.requirements_under_verified,
                    Verdict::Waived => &mut self.requirements_waived,
                    Verdict::Verified => &mut self.requirements_verified,
                },
            ),
            _ => return,
        };
        *all += 1;
        *alike += usize::from(kind == Kind::Requirement || verdict == Verdict::Verified);
    }

    pub fn count_case(&mut self, owners: usize, quarantined: bool) {
        self.test_cases += 1;
        self.test_cases_quarantined += usize::from(quarantined);
        self.test_cases_unowned += usize::from(!quarantined && owners == 0);
        self.test_cases_owned += usize::from(owners > 0);
        self.test_cases_shared += usize::from(owners > 1);
    }
}

impl From<&Tally<'_>> for SetRow {
    fn from(tally: &Tally) -> Self {
        Self {
            complete: tally.is_complete(),
            members: tally.members,
            passed: tally.count(State::Passed),
            failed: tally.count(State::Failed),
            error: tally.count(State::Error),
            skipped: tally.count(State::Skipped),
            missing: tally.count(State::Missing),
            not_run: tally.count(State::NotRun),
            moved: tally.count(State::Moved),
            quarantined: tally.count(State::Quarantined),
        }
    }
}
