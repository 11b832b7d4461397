//! Removes an import whose last use the rewrite removed.

use tree_sitter::Node;

use super::draft::Splice;
use super::removal;
use crate::rewrite::code::{Code, ancestors, field};
use crate::rewrite::read::Outline;

/// Removes one such import from the new text, if it has any.
pub fn unused_import(old: &Outline, new: &Outline) -> Option<Splice> {
    let declarations = old.scopes.iter().flat_map(|scope| &scope.declarations);
    let mut used: Vec<_> = declarations.filter_map(|it| it.callee.split('.').next()).collect();
    used.dedup();
    // The new tree has nothing in the bodies of functions.
    let is_unused = |name| {
        !is_used(new.code, new.scopes[0].node, name) && !old.function_bodies().any(|body| is_used(old.code, body, name))
    };
    let mut unused = new.imports.items.iter().filter(|(.., name)| used.contains(name) && is_unused(name));
    unused.find_map(|(statement, item, _)| without(new.code, *statement, *item))
}

fn is_used<'a>(code: Code<'a>, within: Node<'a>, name: &'a str) -> bool {
    code.identifiers(within, name).any(|it| {
        let is_attribute = it.parent().is_some_and(|parent| field(parent, "attribute") == Some(it));
        !is_attribute && !ancestors(it).take(3).any(|around| around.kind().starts_with("import_"))
    })
}

/// `None` for an import that shares its line, or that has a comment, which may say why it is there.
fn without<'a>(code: Code<'a>, statement: Node<'a>, item: Node) -> Option<Splice> {
    if !code.is_alone(statement, ';') || code.text[code.lines(statement.byte_range())].contains('#') {
        return None;
    }
    let items: Vec<_> = statement.children_by_field_name("name", &mut statement.walk()).collect();
    let index = items.iter().position(|other| *other == item)?;
    let range = match (items[..index].last(), items.get(index + 1)) {
        (None, None) => return Some(removal::lines(code, statement, statement.byte_range())),
        (_, Some(next)) => item.start_byte()..next.start_byte(),
        (Some(previous), None) => previous.end_byte()..item.end_byte(),
    };
    Some((range, String::new()))
}
