use super::Finding;
use crate::model::{Kind, Model};

rule! {
    /// ## What it does
    /// Reports a member of a plan that is part of none of the plan's configurations.
    ///
    /// ## Why it matters
    /// It cannot run there, so the plan can never pass.
    ///
    /// ## Example
    /// A plan for the base product names a test of the radio. Take it out.
    "escaping-member" = "W611", Coverage, Default(Warning), advice: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (id, plan) in model.of_kind(Kind::Plan) {
        let columns = model.plan_columns(id);
        for member in model.plan_members(id).into_iter().filter(|member| model.is_in_none(member.test, &columns)) {
            let message =
                format!("{} is a member of {}, but part of none of its configurations", model[member.test].id, plan.id);
            found.push(
                RULE.raise(message, "take it out of the plan, or add a configuration").on(model, plan, plan.span),
            );
        }
    }
}
