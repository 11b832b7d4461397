use super::Finding;
use crate::attribute::Attribution;

rule! {
    /// ## What it does
    /// Reports a case that one run holds twice: in one suite, in two files of one directory, or in two shards. It
    /// stays one case, with the worst result, or flaky if it failed and then passed in one suite.
    ///
    /// ## Why it matters
    /// If these are two tests, one of them could be deleted unnoticed.
    ///
    /// ## Example
    /// Two parameter rows print the same name. Give each a name of its own, or clear old result files before a run.
    "duplicate-case", Evidence, Default(Warning), evidence: check
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    for (id, case) in attribution.evidence.cases().filter(|(_, case)| case.duplicate) {
        let message = format!("{} is reported more than once", attribution.evidence.key(case));
        let fix = "give each test a name of its own, and clear old result files before a run";
        found.push(RULE.raise(message, fix).on_case(attribution, attribution.decided(id)));
    }
}
