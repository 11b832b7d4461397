//! Parses Python.

use std::borrow::Cow;
use std::cell::RefCell;

use tree_sitter::{Node, Parser, Tree};

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_python::LANGUAGE.into()).expect("the grammar suits the parser");
        parser
    });
}

/// The syntax tree, or the line and cause of the first syntax error.
pub fn parse(text: &str) -> Result<Tree, (u32, String)> {
    let tree = PARSER.with_borrow_mut(|parser| parser.parse(with_line_feeds(text.as_bytes()), None));
    let tree = tree.ok_or((1, "the parser gave up".to_string()))?;
    if tree.root_node().has_error() {
        let line = first_error(tree.root_node()).start_position().row + 1;
        return Err((line as u32, "invalid or unknown syntax".into()));
    }
    Ok(tree)
}

/// A carriage return alone ends a line for Python but not for the grammar, which would take code for a comment.
fn with_line_feeds(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut mended = Cow::Borrowed(bytes);
    for at in memchr::memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n')) {
        mended.to_mut()[at] = b'\n';
    }
    mended
}

fn first_error(mut node: Node) -> Node {
    while let Some(child) = node.children(&mut node.walk()).find(Node::has_error) {
        node = child;
    }
    node
}
