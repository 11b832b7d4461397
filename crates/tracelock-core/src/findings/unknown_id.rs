use super::{Finding};
use crate::model::{Kind};
use crate::attribute::{Attribution};
use crate::{Text};

rule! {
    /// ## What it does
    /// Reports a case that is tagged with an id that the model does not define. It fails `gate`.
    ///
    /// ## Why it matters
    /// The requirement that was meant does not get the result, whether it passed or failed.
    ///
    /// ## Example
    /// A test is tagged `REQ-31` for REQ-13. Correct the tag.
    "unknown-id", Evidence, Fixed(Warning), evidence: check
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    let model = attribution.model;
    let mut fixes: foldhash::HashMap<&str, String> = foldhash::HashMap::default();
    for decided in attribution.cases_where(|decision| decision.stray_tag) {
        let is_unknown = |tag: &&Text| model.find(tag).is_none() && model.verified_by_test(tag).is_none();
        for tag in decided.case.tags().iter().filter(is_unknown) {
            let fix = fixes.entry(tag).or_insert_with(|| match model.similar_id(tag, Kind::is_verifiable) {
                Some(similar) => format!("did you mean {similar}? If not, define {tag} in the model"),
                None => format!("correct the tag, or define {tag} in the model"),
            });
            let message = format!("{} is tagged {tag}, which is not defined", attribution.evidence.key(decided.case));
            found.push(RULE.raise(message, &*fix).on_case(attribution, decided).declaring(std::slice::from_ref(tag)));
        }
    }
}
