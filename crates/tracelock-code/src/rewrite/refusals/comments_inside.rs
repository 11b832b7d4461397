//! Code that would be removed or laid out anew holds a comment, which would be lost.

use tree_sitter::Node;

use crate::python::Refusal;
use crate::rewrite::code::Code;

pub fn check<'a>(code: Code<'a>, rewritten: Node<'a>) -> Result<(), Refusal> {
    let Some(comment) = code.comment(rewritten) else { return Ok(()) };
    let reason = format!("the comment {} is inside a declaration that has to change", code.quote(comment));
    Err(code.refusal(comment, "comments-inside", reason, "move the comment above the declaration"))
}
