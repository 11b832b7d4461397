//! Links a file to those from which it may take tests, so that `--partial` never writes one without the other.

use foldhash::HashSet;
use rayon::prelude::*;

use super::index::{At, Kind, Manner, Value};
use super::{Context, Guarded};

pub fn check(context: &Context, found: &mut Guarded) {
    let index = &context.index;
    let linked: Vec<_> = index.files().into_par_iter().map(|file| linked_to(context, file)).collect();
    for (file, others) in linked.into_iter().enumerate() {
        others.into_iter().for_each(|other| found.link(index.path(file), index.path(other)));
    }
}

fn linked_to(context: &Context, file: usize) -> HashSet<usize> {
    let index = &context.index;
    let is_plain = |other: usize, name: &str| {
        let bindings = index[At::module(other)].bound(name);
        let is_class = |value: &_| matches!(value, Value::Definition(scope) if index[At { file: other, scope: *scope }].kind == Kind::Class);
        !index.sources.names.is_test_name(name)
            && !bindings.is_empty()
            && !bindings.iter().any(|it| is_class(&it.value))
    };
    let mut linked = HashSet::default();
    for at in context.possibly_running(file) {
        linked.extend(index[at].bases.iter().flat_map(|base| index.classes_of(at, base)).map(|base| base.file));
        for reference in index.references(at) {
            let resolved = &reference.resolved;
            linked.extend(resolved.members.iter().filter(|(other, name)| !is_plain(*other, name)).map(|it| it.0));
            linked.extend(resolved.definitions.iter().filter(|it| index[**it].kind == Kind::Class).map(|it| it.file));
            for module in reference.whole_modules().map(|module| &index.modules.all[module]) {
                linked.extend(&module.files);
                // If a file below the package changes, `used-elsewhere` refuses and links them all.
                if reference.manner != Manner::StarImport && !module.below.iter().any(|it| context.is_changing(*it)) {
                    linked.extend(module.below.iter().filter(|_| context.is_changing(file)));
                }
            }
        }
    }
    linked
}
