use super::Finding;
use crate::model::{Model, Relation, TestStatus};

rule! {
    /// ## What it does
    /// Reports a test case or plan that runs on a retired rig, or on one whose calibration has expired. Drafts are left
    /// out.
    ///
    /// ## Why it matters
    /// Passes from such a rig do not count.
    ///
    /// ## Example
    /// Calibrate the rig and set its calibration to `valid`, or name another.
    "unfit-environment" = "W892", Coverage, Default(Warning), advice: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, entity) in model.shown().filter(|(_, entity)| entity.test_status() != TestStatus::Draft) {
        for link in entity.links(Relation::RunsOn) {
            if let Some(why) = link.resolved.and_then(|rig| model[rig].unfitness()) {
                let message = format!("{}, which {why}", entity.describe_link(link));
                found.push(
                    RULE.raise(message, "name a rig that is in service and calibrated").on(model, entity, link.span),
                );
            }
        }
    }
}
