use super::Finding;
use crate::attribute::Attribution;
use crate::text::listed;

rule! {
    /// ## What it does
    /// Reports a case that one entity claims while its tag names another id. The claim wins.
    ///
    /// ## Why it matters
    /// The test's author and the model disagree about what the test proves.
    ///
    /// ## Example
    /// REQ-1 claims a test that is tagged REQ-2. Correct the tag or the claim.
    "tag-mismatch", Evidence, Default(Warning), evidence: check
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    for decided in attribution.cases_where(|decision| decision.overruled_tag && !decision.stakes.is_empty()) {
        let (key, tags) = (attribution.evidence.key(decided.case), decided.case.tags());
        let claimants = listed(attribution.ids(decided.decision.holders()));
        let message = format!("{key} is claimed by {claimants}, but tagged {}", listed(tags));
        found.push(RULE.raise(message, "correct the tag or the claim").on_case(attribution, decided).declaring(tags));
    }
}
