use super::Finding;
use crate::Assessment;
use crate::model::{Kind, TestStatus};

rule! {
    /// ## What it does
    /// Reports, in `validate`, each function of a member of an approved plan that failed, was flaky or has no result,
    /// and each rig of the plan on which a member has not passed. It needs results.
    ///
    /// ## Why it matters
    /// The plan is approved, but its evidence is not there.
    ///
    /// ## Example
    /// `tracelock testplan TP-SAFE-001` shows how each member fared.
    "plan-not-passing" = "W615", Results, Default(Warning), results: check
}

fn check(assessment: &Assessment, found: &mut Vec<Finding>) {
    let model = assessment.model;
    for (id, plan) in model.of_kind(Kind::Plan).filter(|(_, plan)| plan.test_status() == TestStatus::Approved) {
        let lens = model.plan_lens(id);
        for member in model.plan_members(id) {
            for (_, trouble) in super::test_not_passing::troubles(assessment, member.test, &lens, false) {
                let finding = RULE.raise(
                    format!("in the plan {}, {trouble}", plan.id),
                    "make it pass, and ingest or pass its results",
                );
                found.push(finding.on(model, plan, plan.span).about(&model[member.test].id));
            }
        }
    }
}
