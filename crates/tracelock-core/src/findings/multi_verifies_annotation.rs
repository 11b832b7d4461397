use super::{Finding, Scanned};
use crate::Text;
use crate::annotation::Relation;
use crate::text::listed;

rule! {
    /// ## What it does
    /// Reports a source annotation that says that one test verifies several ids, unless all of them may share their
    /// cases.
    ///
    /// ## Why it matters
    /// Such a test is quarantined as `multi-tag` once it runs.
    ///
    /// ## Example
    /// `@rr.verifies("REQ-1", "REQ-2")`. Keep one id.
    "multi-verifies-annotation", Evidence, Default(Warning), annotations: check
}

fn check(scanned: &Scanned, found: &mut Vec<Finding>) {
    let model = scanned.model;
    let is_exclusive = |id: &Text| model.annotated_as(id).is_none_or(|id| model[id].is_exclusive());
    for it in scanned.annotated.all.iter().filter(|it| it.relation == Relation::Verifies && it.ids.len() > 1) {
        if it.ids.iter().any(is_exclusive) {
            let message = format!(
                "{} is said to verify several ids: {}",
                it.symbol.as_deref().unwrap_or("this test"),
                listed(&it.ids)
            );
            let finding = RULE.raise(message, "name the one requirement that it verifies, or split the test");
            found.push(Finding { entities: it.ids.clone(), ..finding.at(scanned.annotated.place(it)) });
        }
    }
}
