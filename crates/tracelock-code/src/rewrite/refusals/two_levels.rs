//! One scope declares two levels, or two values of one stamp. Which of them holds depends on their order.

use crate::python::Refusal;
use crate::rewrite::read::Outline;

pub fn check(outline: &Outline, index: usize) -> Option<Refusal> {
    let scope = Some(&outline.scopes[index]).filter(|scope| scope.declarations.len() > 1)?;
    let first = scope.tags();
    scope.declarations.iter().find_map(|declaration| {
        let other = declaration.tags.missing_in(&first);
        let (what, one, other) = match (&first.level, &other.level, other.artifact.first()) {
            (Some(one), Some(other), _) => ("levels".into(), one, other),
            (.., Some((key, other))) => (format!("values of the stamp {}", key.source), first.stamp(key)?, other),
            _ => return None,
        };
        let reason = format!("{} declares two {what}, {} and {}", outline.shown(index), other.source, one.source);
        Some(outline.code.refusal(declaration.node, "two-levels", reason, "keep one of them"))
    })
}
