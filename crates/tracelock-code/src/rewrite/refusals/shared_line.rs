//! A `pytestmark` shares its line with other code, and declarations are edited by the line.

use tree_sitter::Node;

use crate::python::Refusal;
use crate::rewrite::code::Code;

pub fn check(code: Code, statement: Node) -> Option<Refusal> {
    let reason = "`pytestmark` shares its line with other code";
    (!code.is_alone(statement, ';'))
        .then(|| code.refusal(statement, "shared-line", reason.into(), "give it a line of its own"))
}
