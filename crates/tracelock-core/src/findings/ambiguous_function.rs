use super::Finding;
use crate::attribute::Attribution;
use crate::model::Kind;
use crate::selector::suffix;
use crate::text::listed;

rule! {
    /// ## What it does
    /// Reports a function of a test case whose name fits tests of several classes or modules. All of them must pass.
    ///
    /// ## Why it matters
    /// A test that has nothing to do with the requirement may stand in for the one that was meant.
    ///
    /// ## Example
    /// `stops` fits `Pump::stops` and `Alarm::stops`. Write `Pump::stops`.
    "ambiguous-function", Results, Default(Warning), evidence: check
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    let (model, evidence) = (attribution.model, attribution.evidence);
    let mut picks = Vec::new();
    for (id, test) in model.of_kind(Kind::Test).filter(|(_, test)| test.counts_as_test()) {
        picks.clear();
        picks.extend_from_slice(attribution.picked_by(id));
        picks.sort_by_key(|(_, claim)| *claim);
        for same in picks.chunk_by(|a, b| a.1 == b.1).filter(|same| same.len() > 1) {
            let claim = model.claim(same[0].1);
            let mut names: Vec<_> =
                same.iter().map(|(case, _)| suffix::split_parameters(evidence[*case].name()).0).collect();
            names.sort_unstable();
            names.dedup();
            if names.len() > 1 && claim.matcher.leaf().is_some() {
                let message = format!("{} of {} fits several tests: {}", claim.describe(), test.id, listed(&names));
                found.push(
                    RULE.raise(message, "write its class or module too, or list each").on(model, test, claim.span),
                );
            }
        }
    }
}
