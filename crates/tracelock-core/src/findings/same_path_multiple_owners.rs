use super::{Finding, Rule};
use crate::attribute::{Attribution, Likeness};

rule! {
    /// ## What it does
    /// Reports cases in different targets that have the same path and different owners, where nothing shows them to
    /// be the same code. They keep their owners.
    ///
    /// ## Why it matters
    /// They may be one test that is built twice.
    ///
    /// ## Example
    /// `Smoke::boots` counts for REQ-1 in `//a:test` and for REQ-2 in `//b:test`. Rename one, or give both one owner.
    "same-path-multiple-owners", Evidence, Default(Warning), evidence: check
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    let fix = "if they are one test, give it one owner; if not, rename one";
    found.extend(raise(&RULE, attribution, Likeness::PathOnly, "one path has different owners", fix));
}

pub(super) fn raise(
    rule: &'static Rule,
    attribution: &Attribution,
    likeness: Likeness,
    problem: &str,
    fix: &str,
) -> Vec<Finding> {
    let alike = attribution.twins.iter().filter(|twins| twins.likeness == likeness);
    let findings = alike.map(|twins| {
        let mut owners: Vec<_> = twins.cases.iter().flat_map(|&id| attribution.decision(id).owners()).collect();
        owners.sort_unstable();
        owners.dedup();
        let finding = rule.raise(format!("{problem}: {}", attribution.describe_twins(twins)), fix);
        Finding {
            entities: attribution.ids(owners.into_iter()),
            ..finding.on_case(attribution, attribution.decided(twins.cases[0]))
        }
    });
    findings.collect()
}
