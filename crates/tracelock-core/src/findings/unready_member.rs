use super::Finding;
use crate::model::{Kind, Model, Relation};

rule! {
    /// ## What it does
    /// Reports a plan that names a draft or retired test case.
    ///
    /// ## Why it matters
    /// Such a test proves nothing, so the plan can never pass.
    ///
    /// ## Example
    /// Approve the test, or take it out of the plan.
    "unready-member" = "W613", Coverage, Default(Warning), advice: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, plan) in model.of_kind(Kind::Plan) {
        for link in plan.links(Relation::Includes) {
            if let Some(test) = link
                .resolved
                .filter(|&id| model.lens.shows(id))
                .map(|id| &model[id])
                .filter(|test| !test.counts_as_test())
            {
                let message = format!("{} includes {}, whose status is {}", plan.id, test.id, test.test_status());
                found.push(
                    RULE.raise(message, "approve the test, or take it out of the plan").on(model, plan, link.span),
                );
            }
        }
    }
}
