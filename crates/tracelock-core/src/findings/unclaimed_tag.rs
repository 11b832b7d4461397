use super::Finding;
use crate::attribute::Attribution;
use crate::text::listed;

rule! {
    /// ## What it does
    /// Under `attribution: model`, reports a tagged case that no claim picks. It counts for nobody.
    ///
    /// ## Why it matters
    /// The test was written for a requirement that does not know about it.
    ///
    /// ## Example
    /// A new test is tagged REQ-3. Add it to REQ-3's `verified_by`; `tracelock attribution --suggest` prints the
    /// selector.
    "unclaimed-tag", Evidence, Default(Warning), evidence: check
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    for decided in attribution.cases_where(|decision| decision.overruled_tag && decision.stakes.is_empty()) {
        let (key, tags) = (attribution.evidence.key(decided.case), decided.case.tags());
        let message = format!("{key} is tagged {}, but no claim picks it", listed(tags));
        let fix = "claim it under `verified_by`; `tracelock attribution --suggest` prints the selector";
        found.push(Finding {
            entities: tags.to_vec(),
            ..RULE.raise(message, fix).on_case(attribution, decided).declaring(tags)
        });
    }
}
