//! `--trust-main-guard`: the code that only an `if __name__ == "__main__":` block runs.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::index::{At, Effect, Index, Kind};

#[derive(Default)]
pub struct MainCode {
    /// The trusted blocks, and the functions that only they reach.
    left_out: HashSet<At>,
    /// Functions that a trusted block reaches, but that something else may reach too.
    kept: HashSet<At>,
}

impl MainCode {
    pub fn trusted(index: &Index) -> Self {
        let outside: Vec<_> = index.files().into_par_iter().map(|file| Outside::of(index, file)).collect();
        let reach_all: Vec<_> = index.files().filter(|file| outside[*file].reaches_any_module).collect();
        let taken: HashSet<At> = outside.iter().flat_map(|it| &it.taken).copied().collect();
        let passed: HashSet<usize> = outside.iter().flat_map(|it| &it.passed).copied().collect();
        let passed: HashSet<usize> = passed.iter().flat_map(|it| &index.modules.all[*it].below).copied().collect();
        let on_items: HashSet<&str> = outside.iter().flat_map(|it| &it.on_items).copied().collect();
        let mut code = Self::default();
        for file in index.files().filter(|file| reach_all.iter().all(|other| other == file)) {
            let is_taken = |at: At| passed.contains(&file) || taken.contains(&at) || on_items.contains(index[at].name);
            if let Some(script) = Script::of(index, file, is_taken).filter(|script| script.is_trusted(index, file)) {
                code.kept.extend(script.reached.difference(&script.alone));
                code.left_out.extend(script.alone);
            }
        }
        code
    }

    pub fn is_left_out(&self, at: At) -> bool {
        self.left_out.contains(&at)
    }

    pub fn is_kept(&self, at: At) -> bool {
        self.kept.contains(&at)
    }
}

/// The main blocks of one file, with the top-level functions that they reach.
struct Script {
    reached: HashSet<At>,
    /// Those of them that nothing else reaches.
    alone: HashSet<At>,
}

impl Script {
    fn of(index: &Index, file: usize, is_taken: impl Fn(At) -> bool) -> Option<Self> {
        let module = At::module(file);
        let of_kind = |kind| index.children(module).filter(move |at| index[*at].kind == kind);
        of_kind(Kind::MainBlock).next()?;
        let mut functions: HashMap<&str, Vec<At>> = HashMap::default();
        of_kind(Kind::Function).for_each(|at| functions.entry(index[at].name).or_default().push(at));
        let mut named: HashMap<At, Vec<At>> = HashMap::default();
        for at in index.scopes(file) {
            let by_string = index.effects(at).filter_map(|(effect, _)| match effect {
                Effect::Get { name, .. } | Effect::Namespace { key: name, .. } => *name,
                _ => None,
            });
            let names = index[at].uses.iter().flat_map(|used| used.name.iter().copied()).chain(by_string);
            named.entry(outermost(index, at)).or_default().extend(names.filter_map(|it| functions.get(it)).flatten());
        }
        let closure = |mut pending: Vec<At>| {
            let mut found = HashSet::default();
            while let Some(at) = pending.pop() {
                pending.extend(named.get(&at).filter(|_| found.insert(at)).into_iter().flatten());
            }
            found
        };
        let reached = closure(of_kind(Kind::MainBlock).collect());
        let is_exposed = |at: At| {
            let function = &index[at];
            function.kind == Kind::Function
                && (!function.decorators.is_empty()
                    || index[module].bound(function.name).len() > 1
                    || index.is_run_by_runner(at)
                    || function.name.starts_with("pytest_")
                    || function.name.ends_with("__")
                    || is_taken(at))
        };
        let otherwise = closure(named.keys().copied().filter(|at| !reached.contains(at) || is_exposed(*at)).collect());
        Some(Self { alone: reached.difference(&otherwise).copied().collect(), reached })
    }

    fn is_trusted(&self, index: &Index, file: usize) -> bool {
        index.scopes(file).all(|at| {
            let mut effects = index.effects(at).map(|(effect, _)| effect);
            let renames = !index[at].bound("__name__").is_empty()
                || index[at].stores.iter().any(|store| store.name == "__name__" && store.object.contains("modules"));
            let launches = self.reached.contains(&outermost(index, at))
                && index.effects(at).any(|(effect, _)| matches!(effect, Effect::Launch));
            let looks_up = self.may_run_at_import(index, at) && effects.any(is_dynamic);
            !(renames || launches || looks_up)
        })
    }

    fn may_run_at_import(&self, index: &Index, at: At) -> bool {
        !self.alone.contains(&outermost(index, at)) && !is_after_collection(index, at)
    }
}

/// How the code of one file can get at the functions of others.
#[derive(Default)]
struct Outside<'a> {
    taken: Vec<At>,
    passed: Vec<usize>,
    /// The names read from a pytest item's `module` or `obj`.
    on_items: Vec<&'a str>,
    reaches_any_module: bool,
}

impl<'a> Outside<'a> {
    fn of(index: &Index<'a>, file: usize) -> Self {
        let script = Script::of(index, file, |_| false);
        let is_item = |name: &[&str]| name.len() > 1 && matches!(name.last(), Some(&("module" | "obj")));
        let mut outside = Self::default();
        for at in index.scopes(file) {
            for reference in index.references(at) {
                outside.taken.extend(reference.resolved.definitions.iter().filter(|it| it.file != file));
                outside.passed.extend(reference.whole_modules().filter(|it| *it != index.modules.of(file)));
            }
            for name in index[at].uses.iter().map(|used| &used.name) {
                outside.on_items.extend((2..name.len()).filter(|at| is_item(&name[..*at])).map(|at| name[at]));
            }
            let may_run = || {
                script.as_ref().map_or_else(|| !is_after_collection(index, at), |it| it.may_run_at_import(index, at))
            };
            outside.reaches_any_module |= index[at].name == "pytest_pycollect_makeitem";
            for (effect, _) in index.effects(at) {
                match effect {
                    Effect::Get { object, name: Some(name) } if is_item(object) => outside.on_items.push(name),
                    Effect::Get { object, .. } | Effect::Dictionary(object) if is_item(object) => {
                        outside.reaches_any_module |= may_run();
                    }
                    Effect::Modules(None) | Effect::Frame | Effect::Execute { .. } => {
                        outside.reaches_any_module |= may_run()
                    }
                    _ => {}
                }
            }
        }
        outside
    }
}

fn is_dynamic(effect: &Effect) -> bool {
    match effect {
        Effect::Get { name, .. } => name.is_none(),
        Effect::Set { name, .. } => name.is_none_or(|name| name == "__name__"),
        Effect::Import(_) | Effect::Launch => false,
        _ => true,
    }
}

fn is_after_collection(index: &Index, at: At) -> bool {
    index.outwards(at).any(|at| index.is_run_by_runner(at))
}

/// The scope directly below the module that holds `at`, or the module itself.
fn outermost(index: &Index, at: At) -> At {
    index.outwards(at).find(|at| index[*at].parent == 0).unwrap_or(at)
}
