use super::Finding;
use crate::model::{Kind, Model, Relation, TestStatus};
use foldhash::HashSet;

rule! {
    /// ## What it does
    /// Reports an approved or active plan that demonstrates a requirement, although no member verifies it or anything
    /// derived from it.
    ///
    /// ## Why it matters
    /// The plan could pass without a word about that requirement.
    ///
    /// ## Example
    /// Add one of the requirement's tests to the plan.
    "undemonstrated-requirement" = "W614", Coverage, Default(Warning), advice: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    let is_binding = |status| matches!(status, TestStatus::Approved | TestStatus::Active);
    for (id, plan) in model.of_kind(Kind::Plan).filter(|(_, plan)| is_binding(plan.test_status())) {
        let members = model.plan_members(id).into_iter().map(|member| &model[member.test]);
        let linking = members.filter(|test| test.test_status() != TestStatus::Retired);
        let verified: HashSet<_> = linking.flat_map(|test| test.linked(Relation::Verifies)).collect();
        for link in plan.links(Relation::Demonstrates) {
            let Some(to) = link.resolved.filter(|&to| model[to].kind == Kind::Requirement && model.lens.shows(to))
            else {
                continue;
            };
            if !model.with_descendants([to].into_iter()).iter().any(|id| verified.contains(id)) {
                let message =
                    format!("{} demonstrates {}, but no member verifies it{}", plan.id, link.to, model.in_lens());
                found.push(RULE.raise(message, "add one of its tests to the plan").on(model, plan, link.span));
            }
        }
    }
}
