//! The new text, when read again, does not give every test the intended ids, level and artifact.

use tracelock_core::text::listed;

use crate::python::Refusal;
use crate::rewrite::intent::Test;
use crate::rewrite::read::{Outline, Tags};

/// `before` and `after` are [`Outline::effective`] of `old` and `new`.
pub fn check<'a>(
    old: &Outline,
    new: &Outline,
    tests: &[Test],
    before: &[(Tags<'a>, Tags<'a>)],
    after: &[(Tags<'a>, Tags<'a>)],
) -> Result<(), Refusal> {
    if old.scopes.len() != new.scopes.len() {
        return Err(refusal(old, 0, "would have other tests"));
    }
    for (index, (was, is)) in old.scopes.iter().zip(&new.scopes).enumerate() {
        if (was.name, was.parent) != (is.name, is.parent)
            || !is.unreadable.is_empty()
            || is.hidden.len() > was.hidden.len()
        {
            return Err(refusal(old, index, "would have a declaration that cannot be read"));
        }
    }
    for test in tests {
        let (nearest, sum) = &after[test.scope];
        if let Some(wrong) = [nearest].into_iter().chain(test.is_exact.then_some(sum)).find(|it| it.ids != test.ids) {
            let cause = format!("would name [{}] and not [{}]", listed(&wrong.ids), listed(&test.ids));
            return Err(refusal(old, test.scope, &cause));
        }
        let loses_tags = test.is_exact && test.ids.is_empty();
        if !loses_tags && !nearest.has_settings_of(&before[test.scope].0) {
            return Err(refusal(old, test.scope, "would have another level or artifact"));
        }
    }
    Ok(())
}

pub fn unparsed(old: &Outline, line: u32, cause: &str) -> Refusal {
    refusal(old, 0, &format!("would have {cause} in line {line}"))
}

fn refusal(old: &Outline, scope: usize, cause: &str) -> Refusal {
    let reason = format!("after the rewrite, {} {cause}", old.shown(scope));
    old.code.refusal(old.scopes[scope].node, "unfaithful-rewrite", reason, "edit this file by hand")
}
