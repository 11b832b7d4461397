use super::Finding;
use crate::model::{Kind, Model};

rule! {
    /// ## What it does
    /// Reports a plan that has no member.
    ///
    /// ## Why it matters
    /// It proves nothing, and `gate --plan` fails on it.
    ///
    /// ## Example
    /// Its selection asks for a tag that no test has. Correct the tag.
    "empty-plan" = "W612", Coverage, Default(Warning), advice: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, plan) in model.of_kind(Kind::Plan).filter(|(id, _)| model.plan_members(*id).is_empty()) {
        let message = format!("{} has no member{}", plan.id, model.in_lens());
        found.push(RULE.raise(message, "name tests in it, or correct its selection").on(model, plan, plan.span));
    }
}
