use super::Finding;
use crate::attribute::Attribution;

rule! {
    /// ## What it does
    /// In a model with test cases, reports a record whose `testCase` is none of them and that counts for nobody.
    ///
    /// ## Why it matters
    /// The test case that was meant gets neither its pass nor its failure.
    ///
    /// ## Example
    /// A record names `RIG:12`. Give the test case `extRef: "RIG:12"`.
    "unmatched-record", Results, Default(Warning), evidence: check
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    if !attribution.model.has_tests() {
        return;
    }
    for decided in attribution.cases_where(|decision| decision.is_unowned()) {
        if decided.case.worst().facts.names_test && decided.case.tags().is_empty() {
            let message = format!("{} names no test case", attribution.evidence.key(decided.case));
            found.push(
                RULE.raise(message, "name it by its id, qualified name or external reference")
                    .on_case(attribution, decided),
            );
        }
    }
}
