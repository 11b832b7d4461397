//! A test names several ids and has no decision, so its file would be left half migrated.

use tracelock_core::text::listed;

use crate::python::Refusal;
use crate::rewrite::code::{field, items};
use crate::rewrite::intent::Test;
use crate::rewrite::read::{Outline, Tags};

/// An open case may be on the worksheet because the ids of its scopes added up, so for it `sum` counts.
pub fn check(outline: &Outline, test: &Test, nearest: &Tags, sum: &Tags) -> Option<Refusal> {
    let (ids, state, fix) = match test.owner() {
        Some(_) => (&sum.ids, "is still open", "decide its owner, or pass --unassigned drop"),
        None if is_inherited(outline, test) => (
            &nearest.ids,
            "is on the worksheet, if at all, under the classes that inherit it",
            "change the tags of these classes by hand",
        ),
        None => {
            (&nearest.ids, "is not on the worksheet", "run it and plan again with --merge, or pass --unassigned drop")
        }
    };
    (ids.len() > 1).then(|| {
        let reason = format!("{} names {} and {state}", outline.shown(test.scope), listed(ids));
        outline.code.refusal(outline.scopes[test.scope].node, "undecided", reason, fix)
    })
}

/// Planning again would not help a mixin's test, which never runs under its own class's name.
fn is_inherited(outline: &Outline, test: &Test) -> bool {
    let mut bases = outline.scopes.iter().filter_map(|scope| field(scope.node, "superclasses")).flat_map(items);
    bases.any(|base| {
        let base = outline.code.of(field(base, "value").unwrap_or(base));
        outline.chain(test.scope).any(|scope| scope.name == base)
    })
}
