//! Turns steps into edits of the text.

mod draft;
mod editor;
mod imports;
mod layout;
mod parameters;
mod removal;

use foldhash::HashMap;

use super::code::first_item;
use super::intent::Intent;
use super::read::{Declaration, Kind, Meaning, Outline, Tags};
use super::steps::Step;
use crate::python::Refusal;
pub use draft::Draft;
use draft::Splice;
use editor::Editor;
pub use imports::unused_import;
use layout::Layout;

pub fn splices(
    outline: &Outline,
    intent: &Intent,
    steps: &[Vec<Step>],
    line_length: usize,
) -> Result<Vec<Splice>, Refusal> {
    let mut editor = Editor::new(outline, line_length);
    let splitter = parameters::Splitter::new(outline, &intent.expanded);
    for (scope, steps) in steps.iter().enumerate() {
        let mut removed: HashMap<_, usize> = HashMap::default();
        for step in steps {
            if let Step::Remove(declaration) = step {
                *removed.entry(declaration.holder.id()).or_default() += 1;
            }
        }
        for step in steps {
            match step {
                Step::Replace(old, tags) => editor.replace(old.node, call(old.callee, old, tags)),
                Step::Remove(old) if removed[&old.holder.id()] == old.of => editor.remove(old.holder),
                Step::Remove(old) => editor.remove(old.node),
                Step::Add(like, tags) if outline.scopes[scope].kind == Kind::Parameters => {
                    splitter.mark(&mut editor, scope, like, tags)?;
                }
                Step::Add(like, tags) => {
                    editor.decorate(decorator_place(outline, scope), call(like.callee, like, tags))
                }
            }
        }
    }
    editor.finish()
}

/// Above the other decorators, but below `staticmethod`, on which older versions of pytest lose a marker.
fn decorator_place(outline: &Outline, function: usize) -> usize {
    let scope = &outline.scopes[function];
    let is_descriptor = |decorator: &tree_sitter::Node| {
        first_item(*decorator).is_some_and(|it| outline.imports.meaning(outline.code, it) == Meaning::Descriptor)
    };
    let below = scope.decorators.iter().rposition(is_descriptor).map_or(0, |index| index + 1);
    scope.decorators.get(below).unwrap_or(&scope.node).start_byte()
}

fn call(callee: &str, like: &Declaration, tags: &Tags) -> Layout {
    let mut arguments: Vec<_> = tags.ids.iter().map(|id| Layout::Atom(quoted(id, like.quote))).collect();
    arguments.extend(tags.level.iter().map(|level| Layout::Atom(format!("level={}", level.source))));
    if !tags.artifact.is_empty() {
        let stamps = tags.artifact.iter().map(|(key, value)| Layout::Atom(format!("{}: {}", key.source, value.source)));
        arguments.push(Layout::collection('{', stamps.collect()).after("artifact="));
    }
    Layout::call(callee, arguments)
}

fn quoted(id: &str, preferred: char) -> String {
    let other = if preferred == '"' { '\'' } else { '"' };
    let quote = if id.matches(preferred).count() > id.matches(other).count() { other } else { preferred };
    format!("{quote}{}{quote}", id.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")))
}
