//! Removes an import whose last use the rewrite removed.

use tree_sitter::Node;

use super::editor::{Splice, spliced};
use super::removal;
use crate::rewrite::code::{Code, ancestors, field};
use crate::rewrite::read::Outline;

/// The new text without one such import, if it has any.
pub fn without_unused_imports(old: &Outline, new: &Outline) -> Option<String> {
    let declarations = old.scopes.iter().flat_map(|scope| &scope.declarations);
    let mut used: Vec<_> = declarations.filter_map(|it| it.callee.split('.').next()).collect();
    used.dedup();
    let mut unused = new.imports.items.iter().filter(|(.., name)| used.contains(name) && !is_used(new, name));
    let splice = unused.find_map(|(statement, item, _)| without(new.code, *statement, *item))?;
    Some(spliced(new.code.text, vec![splice]))
}

fn is_used<'a>(outline: &Outline<'a>, name: &'a str) -> bool {
    outline.code.identifiers(outline.scopes[0].node, name).any(|it| {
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
