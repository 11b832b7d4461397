//! What tests say that they do, as reports show it.

use std::collections::BTreeMap;
use std::sync::Arc;

use tracelock_core::Text;
use tracelock_core::attribute::Attribution;
use tracelock_core::evidence::Case;
use tracelock_core::specification::{Account, Specification, Specifications, spelling};

use crate::json::wire::Str;

/// Given, When, Then and the label of a specification.
pub(crate) fn of(case: &Case) -> [Option<Str<'static>>; 4] {
    if !case.may_be_described() {
        return Default::default();
    }
    let some = |text: Text| (!text.is_empty()).then(|| text.into_string().into());
    match case.account(&Specifications::default()) {
        Account::Behaviour([given, when, then]) => [some(given), some(when), some(then), None],
        Account::Formal(label, _) => [None, None, None, some(label)],
    }
}

/// By the labels that tests name them by.
pub(crate) fn specifications<'a>(attribution: &Attribution<'a>) -> BTreeMap<Text, &'a Specification> {
    let labels = attribution.evidence.cases().filter_map(|(_, case)| Some(&case.stated()?.specification));
    let found = labels
        .filter(|label| !label.is_empty())
        .filter_map(|it| Some((spelling(it), attribution.options.specifications.find(it)?)));
    found.map(|(label, specification)| (label, Arc::as_ref(specification))).collect()
}
