use super::Finding;
use crate::attribute::Attribution;
use crate::model::{Field, Kind};
use crate::selector::{Matcher, scenario};
use crate::suggest::closest;

rule! {
    /// ## What it does
    /// Reports a result that is tagged with a test case, but named like none of its scenarios. Its failure counts, but
    /// its pass stands for no scenario.
    ///
    /// ## Why it matters
    /// The scenario that it was meant for stays without a result.
    ///
    /// ## Example
    /// A Robot test is called `Stops in time`, and the scenario `The pump stops in time`. Give both one title. A test
    /// that covers all scenarios is named by the id of the test case.
    "unmatched-scenario", Results, Default(Warning), evidence: check
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    let (model, evidence) = (attribution.model, attribution.evidence);
    let has_scenarios = |id| model.claims_of(id).any(|claim| matches!(claim.matcher, Matcher::Scenario(_)));
    for (id, test) in model.of_kind(Kind::Test).filter(|(id, test)| test.counts_as_test() && has_scenarios(*id)) {
        for &(case, _) in
            attribution.picked_by(id).iter().filter(|(_, claim)| *model.claim(*claim).matcher == Matcher::Tagged)
        {
            let similar =
                scenario::names(evidence[case].name()).find_map(|name| closest(name, test.texts(Field::Scenario)));
            let fix = similar
                .map_or(format!("name it like a scenario or, if it covers them all, {}", test.id), |title| {
                    format!("did you mean \"{title}\"?")
                });
            let message = format!(
                "{} is tagged {}, but named like none of its scenarios",
                evidence.key(&evidence[case]),
                test.id
            );
            found.push(RULE.raise(message, fix).on_case(attribution, attribution.decided(case)));
        }
    }
}
