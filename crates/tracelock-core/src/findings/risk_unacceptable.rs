use super::Finding;
use crate::model::{Kind, Model};

rule! {
    /// ## What it does
    /// Reports a risk whose residual score is above `config.acceptable_risk_score`.
    ///
    /// ## Why it matters
    /// By the project's own measure, the risk is still too high after its controls.
    ///
    /// ## Example
    /// A `high`, `possible` risk scores 12 against a limit of 6. Add a control and record `residual_likelihood`.
    "risk-unacceptable", Coverage, Default(Warning), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    let Some(limit) = model.policy.acceptable_risk_score else { return };
    for (_, risk) in model.conventional(Kind::Risk) {
        if let Some(score) = risk.residual_score(&model.policy).filter(|&score| score > limit) {
            let message = format!("{} has the residual score {score}; at most {limit} is acceptable", risk.id);
            let fix = "add a control, and record its effect in `residual_severity` or `residual_likelihood`";
            found.push(RULE.raise(message, fix).on(model, risk, risk.span));
        }
    }
}
