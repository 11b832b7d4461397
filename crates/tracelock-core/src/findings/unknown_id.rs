use super::Finding;
use crate::Text;
use crate::attribute::Attribution;
use crate::model::{Kind, Model};

rule! {
    /// ## What it does
    /// Reports a case or suite that is tagged with an id that the model does not define. It fails `gate`.
    ///
    /// ## Why it matters
    /// The requirement that was meant does not get the result, whether it passed or failed.
    ///
    /// ## Example
    /// A test is tagged `REQ-31` for REQ-13. Correct the tag.
    "unknown-id", Evidence, Fixed(Warning), evidence: check
}

/// An id with another number is another requirement, and no good guess.
fn digits(id: &str) -> Vec<u8> {
    let mut digits: Vec<u8> = id.bytes().filter(|byte| matches!(byte, b'1'..=b'9')).collect();
    digits.sort_unstable();
    digits
}

pub(super) fn fix(model: &Model, tag: &str) -> String {
    match model
        .similar_id(tag, |kind| kind.is_verifiable() || kind == Kind::Test)
        .filter(|id| digits(id) == digits(tag))
    {
        Some(similar) => format!("did you mean {similar}? If not, define {tag} in the model"),
        None => format!("correct the tag, or define {tag} in the model"),
    }
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    let model = attribution.model;
    let is_unknown = |tag: &&Text| model.find(tag).is_none();
    for target in attribution.evidence.targets() {
        let Some((report, tags)) = &target.suite_tags else { continue };
        for tag in tags.iter().filter(is_unknown) {
            let finding = RULE
                .raise(format!("a suite of {} is tagged {tag}, which is not defined", target.label), "correct the tag");
            let finding = finding
                .declaring(std::slice::from_ref(tag))
                .at(crate::source::Place::file(&attribution.evidence[*report].path));
            found.push(Finding { target: Some(target.label.clone()), ..finding });
        }
    }
    let mut fixes: foldhash::HashMap<&str, String> = foldhash::HashMap::default();
    for decided in attribution.cases_where(|decision| decision.stray_tag) {
        for tag in decided.case.tags().iter().filter(is_unknown) {
            let fix = fixes.entry(tag).or_insert_with(|| fix(model, tag));
            let message = format!("{} is tagged {tag}, which is not defined", attribution.evidence.key(decided.case));
            found.push(RULE.raise(message, &*fix).on_case(attribution, decided).declaring(std::slice::from_ref(tag)));
        }
    }
}
