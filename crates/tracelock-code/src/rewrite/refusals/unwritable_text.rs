//! The file's encoding cannot hold the new text, or would change bytes outside the declarations.

use crate::python::Refusal;
use crate::rewrite::read::Outline;

pub fn refusal(outline: &Outline, cause: &str) -> Refusal {
    let reason = format!("it cannot be written back: {cause}");
    outline.code.refusal(outline.scopes[0].node, "unwritable-text", reason, "save it as UTF-8")
}
