//! Risk scores: (severity index + 1) × (likelihood index + 1).

use super::{Entity, Field};
use crate::Text;
use crate::policy::Policy;

fn score(policy: &Policy, severity: Option<&str>, likelihood: Option<&str>) -> Option<i64> {
    let step = |scale: &[Text], value: &str| scale.iter().position(|name| name == value).map(|index| index as i64 + 1);
    Some(step(&policy.severities, severity?)? * step(&policy.likelihoods, likelihood?)?)
}

impl Entity {
    pub fn initial_score(&self, policy: &Policy) -> Option<i64> {
        score(policy, self.text(Field::Severity), self.text(Field::Likelihood))
    }

    /// Each residual field falls back to the initial one.
    pub fn residual_score(&self, policy: &Policy) -> Option<i64> {
        let either = |residual, initial| self.text(residual).or_else(|| self.text(initial));
        score(
            policy,
            either(Field::ResidualSeverity, Field::Severity),
            either(Field::ResidualLikelihood, Field::Likelihood),
        )
    }

    pub fn has_residual_estimate(&self) -> bool {
        self.text(Field::ResidualSeverity).or_else(|| self.text(Field::ResidualLikelihood)).is_some()
    }

    /// Judged by the severity before mitigation.
    pub fn is_high_risk(&self, policy: &Policy) -> bool {
        self.text(Field::Severity).is_some_and(|severity| policy.high_severities.iter().any(|high| high == severity))
    }
}
