//! A decorator, a mark or a use of `pytestmark` may give a test ids that cannot be seen here.

use foldhash::HashSet;
use tree_sitter::Node;

use crate::python::Refusal;
use crate::rewrite::code::Code;
use crate::rewrite::intent::Test;
use crate::rewrite::read::Outline;

const NAME: &str = "hidden-ids";

/// Only what lies around a test that is decided, or whose declarations change, matters.
pub fn check(outline: &Outline, touched: &[&Test]) -> Vec<Refusal> {
    let scopes: HashSet<_> = touched.iter().flat_map(|test| outline.indices(test.scope)).collect();
    scopes.into_iter().flat_map(|scope| outline.scopes[scope].hidden.clone()).collect()
}

pub fn mark(code: Code, mark: Node) -> Refusal {
    let reason = format!("{} may hold ids that cannot be read here", code.quote(mark));
    code.refusal(mark, NAME, reason, "write the marker out in its place, or edit this file by hand")
}

pub fn pytestmark(code: Code, name: Node) -> Refusal {
    let reason = "`pytestmark` is used other than in one plain assignment, so it may hold ids that cannot be read here";
    code.refusal(name, NAME, reason.into(), "assign it once, without an annotation and outside any block")
}
