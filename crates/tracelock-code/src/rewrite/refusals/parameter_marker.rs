//! A marker in a `pytest.param` cannot be traced to the cases that it tags.

use tree_sitter::Node;

use crate::python::Refusal;
use crate::rewrite::code::Code;

const NAME: &str = "parameter-marker";

pub fn out_of_reach(code: Code, marker: Node) -> Refusal {
    let reason =
        format!("{} is in a `pytest.param` outside the literal list of a function's `parametrize`", code.quote(marker));
    code.refusal(marker, NAME, reason, "move the list into the test's own decorator, or edit this file by hand")
}

pub fn in_two_lists(code: Code, marker: Node) -> Refusal {
    let reason = "two `parametrize` lists of one test hold markers, whose ids add up".into();
    code.refusal(marker, NAME, reason, "keep the markers in one list")
}
