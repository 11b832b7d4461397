//! pytest collects an imported test again, and a subclass gets the tests and markers of its base.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::index::{At, Manner};
use super::{Context, Guard, Guarded};
use crate::python::Refusal;

const GUARD: Guard = Guard { name: "used-elsewhere", fix: "change the tags of both files by hand" };

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Used {
    File(usize),
    /// With every file below it.
    Module(usize),
}

pub fn check(context: &Context, found: &mut Guarded) {
    let index = &context.index;
    let mut causes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (used, cause) in index.files().into_par_iter().flat_map_iter(|file| uses(context, file)).collect::<Vec<_>>() {
        causes.entry(used).or_default().push(cause);
    }
    for (used, mut causes) in causes {
        let reached: Vec<_> = match used {
            Used::File(file) => vec![file],
            Used::Module(module) => index.modules.all[module].below.clone(),
        };
        let reached: Vec<_> = reached.into_iter().filter(|file| context.is_changing(*file)).collect();
        // A file's use of itself is for the other guards.
        causes.retain(|cause| reached.iter().any(|file| *index.path(*file) != cause.path));
        found.refuse_together(context, causes, &reached, "which imports or uses what would change");
    }
}

fn uses(context: &Context, file: usize) -> Vec<(Used, Refusal)> {
    let index = &context.index;
    let mut uses = Vec::new();
    let mut add = |used, line, reason| uses.push((used, GUARD.refusal(context, file, line, reason)));
    let changing =
        |at: At| format!("`{}` of {}, whose tags would change", index.qualified(at).join("."), index.path(at.file));
    let is_changed = |at: &At| at.file != file && context.changes_within(*at);
    for at in context.possibly_running(file) {
        for reference in index.references(at).iter().filter(|reference| reference.manner != Manner::Base) {
            let (line, resolved) = (reference.line, &reference.resolved);
            let verb = if reference.manner == Manner::Import { "imports" } else { "uses" };
            for used in resolved.definitions.iter().copied().filter(is_changed) {
                add(Used::File(used.file), line, format!("it {verb} {}", changing(used)));
            }
            for (other, _) in resolved.members.iter().filter(|(_, name)| *name == "pytestmark") {
                if context.changed[*other].covers(&[]) {
                    let reason = format!("it {verb} the `pytestmark` of {}, which would change", index.path(*other));
                    add(Used::File(*other), line, reason);
                }
            }
            for module in reference.whole_modules() {
                let name = &index.modules.all[module].place;
                if reference.manner == Manner::StarImport {
                    let reason = format!("it imports all of `{name}`, whose tags would change");
                    index.modules.all[module].files.iter().for_each(|it| add(Used::File(*it), line, reason.clone()));
                } else {
                    add(Used::Module(module), line, format!("it passes `{name}` around, in which tags would change"));
                }
            }
        }
        for base in &index[at].bases {
            for used in index.classes_of(at, base).into_iter().filter(is_changed) {
                add(Used::File(used.file), base.line, format!("`{}` subclasses {}", index[at].name, changing(used)));
            }
        }
    }
    uses
}
