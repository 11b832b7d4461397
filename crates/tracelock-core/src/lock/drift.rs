//! Whether the sets are as expected, whatever their cases' outcomes.

use crate::Assessment;
use crate::findings::{Family, Finding};
use crate::gate::{Explanation, Gate, ShortfallKind};

/// One way in which the evidence departs from the claims and the lock.
#[derive(Debug)]
pub struct Drift {
    pub code: &'static str,
    pub explanation: Explanation,
}

impl From<&Finding> for Drift {
    fn from(finding: &Finding) -> Self {
        Self { code: finding.rule.name, explanation: finding.into() }
    }
}

impl Finding {
    pub fn is_drift(&self) -> bool {
        self.is_error() || self.rule.family == Family::Lock
    }
}

impl Assessment<'_> {
    /// Quarantines, lost results, missing cases, lock findings and errors, in or out of scope.
    /// With `only_where_run`, nothing is said about targets that have no results.
    pub fn drift(&self, only_where_run: bool) -> Vec<Drift> {
        let gate = Gate::on_sets_alone(self);
        let wanted = gate.shortfalls.iter().filter(|shortfall| shortfall.kind != ShortfallKind::Failed);
        let structural = wanted.map(|shortfall| Drift {
            code: shortfall.code().unwrap_or(shortfall.kind.name()),
            explanation: gate.explain(shortfall),
        });
        let ran = |issue: &&Finding| {
            !only_where_run || issue.target.as_ref().is_none_or(|target| self.evidence.target(target).is_some())
        };
        structural.chain(self.issues.iter().filter(|issue| issue.is_drift()).filter(ran).map(Drift::from)).collect()
    }
}
