use super::Finding;
use crate::attribute::{Attribution, Likeness};

rule! {
    /// ## What it does
    /// Reports cases with the same path and different owners, where one's absolute source path ends in two of the
    /// relative paths that the evidence records.
    ///
    /// ## Why it matters
    /// It cannot be decided whether they are the same code.
    ///
    /// ## Example
    /// `/ci/app/tests/a.py` could be `tests/a.py` or `app/tests/a.py`. Record source files relative to the workspace.
    "ambiguous-source", Evidence, Fixed(Error), evidence: check
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    let problem = "one path has different owners, and an absolute source path fits several files";
    let fix = "record each test's source file relative to the workspace";
    found.extend(super::same_path_multiple_owners::raise(&RULE, attribution, Likeness::AmbiguousSource, problem, fix));
}
