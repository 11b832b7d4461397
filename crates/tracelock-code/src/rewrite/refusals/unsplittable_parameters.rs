//! The cases of a parametrized test need markers of their own, and it is not certain where each belongs.

use crate::python::Refusal;
use crate::rewrite::read::Outline;

const BY_HAND: &str = "split it by hand with `pytest.param(…, id=…, marks=…)`, or give its cases one owner";

/// `is_known` says that every case was found in every list.
pub fn unmatched(outline: &Outline, function: usize, is_known: bool) -> Refusal {
    let cause = match is_known {
        true => "the elements of no single `parametrize` list tell their owners apart",
        false => "their names cannot be matched for certain to the elements of a literal `parametrize` list",
    };
    refusal(outline, function, cause, BY_HAND)
}

pub fn without_pytest(outline: &Outline, function: usize) -> Refusal {
    refusal(outline, function, "the file has no name for `pytest.param`", "add `import pytest`")
}

pub fn opaque(outline: &Outline, function: usize) -> Refusal {
    refusal(outline, function, "an element of its list is not a literal", BY_HAND)
}

fn refusal(outline: &Outline, function: usize, cause: &str, fix: &str) -> Refusal {
    let reason = format!("the cases of {} need markers of their own, but {cause}", outline.shown(function));
    outline.code.refusal(outline.scopes[function].node, "unsplittable-parameters", reason, fix)
}
