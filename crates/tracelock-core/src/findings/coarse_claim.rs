use super::Finding;
use crate::attribute::Attribution;
use crate::model::Claim;
use crate::selector::Matcher;
use crate::text::counted;

rule! {
    /// ## What it does
    /// Reports a claim on a whole target whose results name their cases.
    ///
    /// ## Why it matters
    /// Every test in the target counts for the entity, whatever it checks.
    ///
    /// ## Example
    /// `whole: true` on a pytest target. List the `cases`; `tracelock cases --target LABEL` prints them.
    "coarse-claim", Evidence, Default(Warning), evidence: check
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    let model = attribution.model;
    for (claim, target) in coarse_claims(attribution) {
        let entity = &model[claim.entity];
        let cases = counted(target.case_ids().len(), "case");
        let message = format!("{} claims all of {}, which reports {cases} by name", entity.id, target.label);
        let finding = RULE.raise(message, "list the `cases` that verify it").on(model, entity, claim.span);
        found.push(Finding { target: Some(target.label.clone()), ..finding });
    }
}

/// The whole claims on targets with per-case results, whether or not the rule is on.
pub fn coarse_claims<'a>(
    attribution: &Attribution<'a>,
) -> impl Iterator<Item = (Claim<'a>, &'a crate::evidence::Target)> {
    let whole = attribution.model.claims().filter(|claim| *claim.matcher == Matcher::Whole);
    let ran = whole.filter_map(|claim| Some((claim, attribution.evidence.target(claim.target()?)?)));
    ran.filter(|(_, target)| !target.synthetic_only && target.case_ids().len() > 0)
}
