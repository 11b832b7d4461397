//! A declaration's ids, level or artifact are known only when it runs.

use tree_sitter::Node;

use crate::python::Refusal;
use crate::rewrite::code::Code;

const NAME: &str = "non-literal";

pub fn value(code: Code, value: Node, what: &str) -> Refusal {
    let reason = format!("the {what} {} is not a literal that can be read", code.quote(value));
    code.refusal(value, NAME, reason, "write the value out, or edit this file by hand")
}

pub fn unpacked(code: Code, argument: Node) -> Refusal {
    let reason = format!("{} gives a declaration arguments that are not literals", code.quote(argument));
    code.refusal(argument, NAME, reason, "write the arguments out, or edit this file by hand")
}

pub fn unknown_keyword(code: Code, value: Node, name: &str) -> Refusal {
    let reason = format!("a declaration takes ids, `level` and `artifact`, but this one has `{name}`");
    code.refusal(value, NAME, reason, "correct or remove the argument")
}
