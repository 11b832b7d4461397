//! The `pytestmark` of a package gives a test an id that it must lose, or cannot be read.
//! It reaches every module below it, and not under every version of pytest, so it is never edited.

use crate::python::Refusal;
use crate::rewrite::intent::Test;
use crate::rewrite::read::{Outline, Package};

pub fn check(outline: &Outline, touched: &[&Test], package: &Package) -> Option<Refusal> {
    let (test, cause) = touched.iter().find_map(|test| {
        let foreign = package.named.iter().find(|(id, _)| test.is_exact && !test.ids.contains(id));
        let foreign = foreign.map(|(id, path)| format!("also gets {id} from {path}"));
        let doubt = || package.doubts.first().map(|it| format!("may get ids from {}:{}", it.path, it.line));
        Some((test, foreign.or_else(doubt)?))
    })?;
    let reason = format!("{} {cause}", outline.shown(test.scope));
    let fix = "move the package's `pytestmark` into its test modules";
    Some(outline.code.refusal(outline.scopes[test.scope].node, "package-marker", reason, fix))
}
