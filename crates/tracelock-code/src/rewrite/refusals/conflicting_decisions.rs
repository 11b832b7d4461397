//! One test has cases with different decisions: it runs in two targets, or has subtests. It has only one tag.

use foldhash::HashMap;

use crate::python::Refusal;
use crate::rewrite::locate::Found;
use crate::rewrite::read::Outline;
use crate::rewrite::{Case, Owner};

pub fn check(outline: &Outline, function: usize, cases: &[&Found]) -> Result<(), Refusal> {
    let mut seen = HashMap::default();
    for found in cases {
        let first = *seen.entry(found.parameters).or_insert(found.case);
        if first.owner != found.case.owner {
            let reason =
                format!("{} is one test, but {} and {}", outline.shown(function), said(first), said(found.case));
            let fix = "give these cases the same owner, or make two tests of it";
            return Err(outline.code.refusal(outline.scopes[function].node, "conflicting-decisions", reason, fix));
        }
    }
    Ok(())
}

fn said(case: &Case) -> String {
    match &case.owner {
        Owner::Id(id) => format!("{} goes to {id}", case.key),
        Owner::None => format!("{} goes to none", case.key),
        Owner::Open => format!("{} is open", case.key),
    }
}
