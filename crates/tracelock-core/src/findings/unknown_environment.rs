use super::Finding;
use crate::attribute::Attribution;
use crate::model::Kind;
use crate::source::Place;
use std::collections::BTreeMap;

rule! {
    /// ## What it does
    /// In a model with test environments, reports a rig that results name and the model does not define.
    ///
    /// ## Why it matters
    /// Its results escape the checks on calibration, and count for no test that needs the rig that was meant.
    ///
    /// ## Example
    /// A record has `"environment": "TE-HIL-1"` for TE-HIL-01. Correct it.
    "unknown-environment", Results, Default(Error), evidence: check
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    let (model, evidence) = (attribution.model, attribution.evidence);
    if model.entities().all(|(_, entity)| entity.kind != Kind::Environment) {
        return;
    }
    let results = evidence.cases().flat_map(|(_, case)| case.results());
    let rigs: BTreeMap<_, _> = results.filter_map(|result| Some((result.facts.rig.as_ref()?, result.report))).collect();
    for (rig, report) in rigs {
        if let Err(why) = model.lookup(rig, &[Kind::Environment]) {
            found.push(
                RULE.raise(why, "correct the results, or define the rig").at(Place::file(&evidence[report].path)),
            );
        }
    }
}
