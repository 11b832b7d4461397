use super::Finding;
use crate::attribute::Attribution;
use crate::model::Kind;

rule! {
    /// ## What it does
    /// Reports a case that is tagged with something that no case can count for, such as a risk or a plan.
    ///
    /// ## Why it matters
    /// Those take their verdicts from others, so the test counts for nothing.
    ///
    /// ## Example
    /// A test is tagged RISK-1. Tag it with the requirement that implements the risk's mitigation.
    "misdirected-evidence", Evidence, Fixed(Warning), evidence: check
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    let model = attribution.model;
    for decided in attribution.cases_where(|decision| decision.stray_tag) {
        let named = decided.case.tags().iter().filter_map(|tag| model.find(tag)).map(|id| &model[id]);
        for entity in named.filter(|entity| !entity.kind.is_verifiable() && entity.kind != Kind::Test) {
            let message = format!(
                "{} is tagged with the {} {}",
                attribution.evidence.key(decided.case),
                entity.kind.noun(),
                entity.id
            );
            let finding =
                RULE.raise(message, "tag it with a requirement, need or mitigation").on_case(attribution, decided);
            let named = std::slice::from_ref(&entity.id);
            found.push(Finding { entities: named.to_vec(), ..finding.declaring(named) });
        }
    }
}
