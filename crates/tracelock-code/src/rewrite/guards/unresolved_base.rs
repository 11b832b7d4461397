//! A base that is computed may be any class, with that class's tests and declarations.

use foldhash::HashSet;
use rayon::prelude::*;

use super::index::{At, Kind, Manner};
use super::{Context, Guard, Guarded};

const GUARD: Guard = Guard {
    name: "unresolved-base",
    fix: "name a base that is imported or defined by `class`, or change these tags by hand",
};

pub fn check(context: &Context, found: &mut Guarded) {
    let index = &context.index;
    let classes = index.files().into_par_iter().flat_map_iter(|file| collectable(context, file));
    let classes: HashSet<At> =
        classes.flat_map_iter(|class| index.lineage(class)).collect::<Vec<_>>().into_iter().collect();
    let mut causes = Vec::new();
    for class in classes {
        let is_unresolved = |base: &&_| index.is_unresolved(class, base, !context.is_test_module[class.file]);
        for base in index[class].bases.iter().filter(is_unresolved) {
            let text = base.text.lines().next().unwrap_or_default();
            let reason = format!("the base `{text}` of `{}` may be any class", index[class].name);
            let refusal = GUARD.refusal(context, class.file, base.line, reason);
            let name = index.qualified(class);
            if context.decided[class.file].is_within(&name) || context.changed[class.file].touches(&name) {
                found.refusals.push(refusal.clone());
            }
            causes.push(refusal);
        }
    }
    let changes_class =
        |file: &usize| index.scopes(*file).any(|at| index[at].kind == Kind::Class && context.changes_within(at));
    let reached: Vec<_> = context.changing().into_iter().filter(changes_class).collect();
    found.refuse_together(context, causes, &reached, "where a base may be any class");
}

/// The classes that pytest may find in a file: those named like tests, and all that a test module defines or imports.
fn collectable(context: &Context, file: usize) -> Vec<At> {
    let (index, is_test_module) = (&context.index, context.is_test_module[file]);
    let mut classes = Vec::new();
    for at in context.possibly_running(file) {
        let is_test_module = is_test_module && context.import_time.runs(at);
        classes.extend((is_test_module || index.sources.names.is_test_class(index[at].name)).then_some(at));
        for reference in index.references(at).iter().filter(|_| is_test_module) {
            match reference.manner {
                Manner::Import => classes.extend(reference.resolved.defined()),
                Manner::StarImport => {
                    let files = reference.resolved.modules().flat_map(|module| &index.modules.all[module].files);
                    classes.extend(files.flat_map(|file| index.children(At::module(*file))));
                }
                _ => {}
            }
        }
    }
    classes.retain(|at| index[*at].kind == Kind::Class);
    classes
}
