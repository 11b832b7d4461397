//! What a call imports under an unknown name may be any test, which pytest would then collect once more.

use foldhash::HashSet;
use rayon::prelude::*;

use super::import_time::is_conftest;
use super::index::{At, Binding, Effect, Kind, Target};
use super::{Context, Guard, Guarded, dynamic_binding, test_name_bound};

const GUARD: Guard =
    Guard { name: "unnamed-import", fix: "name the module with a literal, or move the call into a test or fixture" };

pub fn check(context: &Context, found: &mut Guarded) {
    let index = &context.index;
    let mut calls = Vec::new();
    // pytest collects no tests from a `conftest.py`.
    for file in index.files().filter(|file| !is_conftest(index, *file) || context.import_time.is_imported(*file)) {
        let effects = context.running(file).flat_map(|at| index.effects(at));
        let imports =
            effects.filter(|(it, _)| matches!(it, Effect::Import(None) | Effect::Execute { may_import: true }));
        calls.extend(imports.map(|(_, used)| (file, used)));
    }
    if calls.is_empty() {
        return;
    }
    let (test_directories, receiver) = (test_directories(context), receiver(context));
    let causes = calls.into_iter().filter_map(|(file, used)| {
        let mut reason = format!("`{}` may import any module while tests are collected", used.spelling());
        if is_product(context, file, &test_directories) {
            let (file, line) = receiver?;
            reason += &format!(", and {}:{line} may take a test from it", index.path(file));
        }
        Some(GUARD.refusal(context, file, used.line, reason))
    });
    found.refuse_together(context, causes.collect(), &context.changing(), "which may import any module");
}

fn directories(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at]).chain([""])
}

fn test_directories<'a>(context: &Context<'a>) -> HashSet<&'a str> {
    let modules = context.index.files().filter(|file| context.is_test_module[*file]);
    modules.filter_map(|file| directories(context.index.path(file)).next()).collect()
}

/// Whether a file is in a package that lies apart from the tests.
fn is_product(context: &Context, file: usize, test_directories: &HashSet<&str>) -> bool {
    let (files, path) = (&context.index.sources.files, context.index.path(file));
    let package = format!("{}/__init__.py", directories(path).next().unwrap_or_default());
    files.binary_search_by(|source| source.path.as_str().cmp(&package)).is_ok()
        && !directories(path).any(|directory| test_directories.contains(directory))
        && !path.split('/').any(|part| part == "test" || part == "tests")
}

/// The first file and line at which a test module binds something of unknown origin that pytest might collect.
fn receiver<'a>(context: &Context<'a>) -> Option<(usize, u32)> {
    let index = &context.index;
    let is_changed_case =
        |at: At| index[at].kind == Kind::Class && context.changes_within(at) && index.may_be_test_case(at);
    let takes_any_name = context.changing().into_iter().flat_map(|file| index.scopes(file)).any(is_changed_case);
    let receives = |at: At, binding: &Binding<'a>| {
        let resolved = index.resolve_binding(at.file, binding);
        let is_unknown = resolved.targets.contains(&Target::Unknown) || resolved.targets.contains(&Target::Unbound);
        (is_unknown || binding.name == "*") && (takes_any_name || test_name_bound::may_be_test(index, at, binding))
    };
    index.files().into_par_iter().filter(|file| context.is_test_module[*file]).find_map_first(|file| {
        let mut scopes = context.running(file).filter(|at| !index.is_in_function(*at));
        let bound = scopes.find_map(|at| index[at].bindings.iter().find(|it| receives(at, it)).map(|it| it.line));
        Some((file, bound.or_else(|| Some(dynamic_binding::find(context, file).first()?.0))?))
    })
}
