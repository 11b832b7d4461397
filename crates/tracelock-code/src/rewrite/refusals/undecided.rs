//! A test names several ids and has no decision, so its file would be left half migrated.

use tracelock_core::text::listed;

use crate::python::Refusal;
use crate::rewrite::intent::Test;
use crate::rewrite::read::{Outline, Tags};

/// An open case may be on the worksheet because the ids of its scopes added up, so for it `sum` counts.
pub fn check(outline: &Outline, test: &Test, nearest: &Tags, sum: &Tags) -> Option<Refusal> {
    let (ids, state, fix) = match test.owner() {
        Some(_) => (&sum.ids, "is still open", "decide its owner, or pass --unassigned drop"),
        None => {
            (&nearest.ids, "is not on the worksheet", "run it and plan again with --merge, or pass --unassigned drop")
        }
    };
    (ids.len() > 1).then(|| {
        let reason = format!("{} names {} and {state}", outline.shown(test.scope), listed(ids));
        outline.code.refusal(outline.scopes[test.scope].node, "undecided", reason, fix)
    })
}
