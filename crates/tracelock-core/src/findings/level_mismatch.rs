use super::Finding;
use crate::attribute::Attribution;

rule! {
    /// ## What it does
    /// Reports a case whose level differs from that of its claim. The lower rank counts; if either has no rank, the
    /// case's level does.
    ///
    /// ## Why it matters
    /// One of the two overstates how the test is run.
    ///
    /// ## Example
    /// The claim says `level: hil`, and the result says `sil`. Correct the one that is wrong.
    "level-mismatch", Evidence, Default(Warning), evidence: check
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    let model = attribution.model;
    if model.entities().all(|(_, entity)| entity.claims.iter().all(|group| group.level.is_none())) {
        return;
    }
    for decided in attribution.cases_where(|decision| decision.is_owned()) {
        let Some(actual) = &decided.case.worst().facts.level else { continue };
        for claim in decided.decision.stakes.iter().filter_map(|stake| stake.claim).map(|id| model.claim(id)) {
            if let Some(claimed) = claim.level().filter(|claimed| claimed != actual) {
                let (key, entity) = (attribution.evidence.key(decided.case), &model[claim.entity].id);
                let message = format!("{key} ran at {actual}, but {entity} claims it at {claimed}");
                let finding = RULE.raise(message, "correct the level of the test or of the claim");
                found.push(finding.on_case(attribution, decided).at(model.place(claim.span)));
            }
        }
    }
}
