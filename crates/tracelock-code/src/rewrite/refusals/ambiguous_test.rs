//! A case's classname suits several files that define its test. To choose one could retag another test.

use tracelock_core::text::listed;

use crate::python::Refusal;
use crate::rewrite::Case;
use crate::rewrite::read::Outline;

/// `places` has each file, with the function's scope.
pub fn refusals(case: &Case, places: &[(&Outline, usize)]) -> impl Iterator<Item = Refusal> {
    let paths = listed(places.iter().map(|(outline, _)| outline.code.path));
    let reason = format!("{} may be the test of this name in any of {paths}", case.key);
    let fix = "choose a --root that holds only one of them, or edit the right one by hand";
    places.iter().map(move |(it, scope)| it.code.refusal(it.scopes[*scope].node, "ambiguous-test", reason.clone(), fix))
}
