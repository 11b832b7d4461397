//! HTML. The two parsers build different trees from sloppy markup, and locations depend on the tree.

mod entities;
mod html5;
pub mod legacy;
mod lexer;
mod rules;

use super::starts_with_ignoring_case;
use super::tree::Tree;

pub fn parse(text: &str) -> Result<Tree, String> {
    if starts_with_ignoring_case(text.trim_ascii_start(), "<!doctype html>") {
        html5::parse(text)
    } else {
        legacy::parse(text)
    }
}
