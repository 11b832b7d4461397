use super::Finding;
use crate::Text;
use crate::model::{ARGUMENT_TYPES, Field, GOAL_TYPES, Kind, MITIGATION_TYPES, Model};
use crate::suggest::one_of;

rule! {
    /// ## What it does
    /// Reports a severity or likelihood that is not on the project's scale, and a mitigation `type` other than
    /// `inherent`, `protective` or `information`. A goal is `safety` or `security`, and an argument a `claim`,
    /// `strategy` or `solution`.
    ///
    /// ## Why it matters
    /// A risk off the scale has no score and would never count as high.
    ///
    /// ## Example
    /// `severity: severe` with the default scale. Use `critical`, or list your own steps in `config.severities`.
    "bad-enum", Shape, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (kind, allowed) in [(Kind::Goal, GOAL_TYPES), (Kind::Argument, ARGUMENT_TYPES)] {
        found.extend(super::values_outside(&RULE, model, &[kind], Field::Type, allowed, "type"));
    }
    let types: Vec<Text> = MITIGATION_TYPES.iter().map(|&name| name.into()).collect();
    for (_, entity) in model.conventional(Kind::Risk).chain(model.conventional(Kind::Mitigation)) {
        for (field, text) in &entity.fields {
            let allowed = match field {
                Field::Severity | Field::ResidualSeverity => &model.policy.severities,
                Field::Likelihood | Field::ResidualLikelihood => &model.policy.likelihoods,
                Field::Type => &types,
                _ => continue,
            };
            if !allowed.contains(&text.value) {
                let message = format!("{} has the unknown {field} `{}`", entity.id, text.value);
                found.push(RULE.raise(message, one_of(&text.value, allowed)).on(model, entity, text.span));
            }
        }
    }
}
