use super::{Finding, shared_case};
use crate::model::{ClaimSet, Model};

rule! {
    /// ## What it does
    /// Reports one test that counts for different entities in different targets. In the model, these are overlapping
    /// claims on two targets of a `config.variants` group. In the evidence, these are equal paths with one source
    /// file, in one variants group, or from outside Bazel with no source file to tell them apart; such cases are
    /// quarantined.
    ///
    /// ## Why it matters
    /// Building a test twice does not make it two tests.
    ///
    /// ## Example
    /// `Pump::stops` is claimed by REQ-1 on `//pump:arm_test` and by REQ-2 on `//pump:x86_test`. Give it to one of
    /// them in both.
    "same-code-multiple-owners", Claims, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for group in &model.policy.variants {
        let claims = group.iter().flat_map(|label| model.claim_index().on(&label.value).all());
        let claims = ClaimSet::new(model, claims.filter(|&id| model.claim(id).target().is_some()).collect());
        for overlap in claims.overlaps(model, |a, b| a.target() != b.target() && shared_case::are_rivals(model, a, b)) {
            found.push(shared_case::raise(
                &RULE,
                model,
                &overlap,
                "these targets are variants: give a test one owner in all",
            ));
        }
    }
}
