//! Which code may run while pytest collects.
//!
//! That starts with the top level of the test modules and of each `conftest.py`.

use foldhash::HashSet;
use rayon::prelude::*;

use super::index::{At, Index, Kind};
use super::main_guard::MainCode;
use super::spread::{self, CLASS_CREATION};

const LATE_PYTEST_HOOKS: [&str; 5] =
    ["pytest_runtest", "pytest_pyfunc_call", "pytest_sessionfinish", "pytest_terminal_summary", "pytest_unconfigure"];

pub struct ImportTime {
    running: HashSet<At>,
    imported: HashSet<usize>,
    main: MainCode,
}

impl ImportTime {
    pub fn new(index: &Index, is_test_module: &[bool], main: MainCode) -> Self {
        let is_start = |file: &usize| is_test_module[*file] || is_conftest(index, *file);
        let starts: Vec<_> =
            index.files().into_par_iter().filter(is_start).flat_map_iter(|file| starts(index, file, &main)).collect();
        let (running, imported) = spread::from(index, &main, starts);
        Self { running, imported, main }
    }

    pub fn runs(&self, at: At) -> bool {
        self.running.contains(&at)
    }

    pub fn running(&self) -> impl Iterator<Item = At> {
        self.running.iter().copied()
    }

    pub fn is_imported(&self, file: usize) -> bool {
        self.imported.contains(&file)
    }

    /// Also true of code that nothing is seen to run, unless it is for after collection or for a trusted main block.
    pub fn may_run(&self, index: &Index, at: At) -> bool {
        self.runs(at)
            || index.outwards(at).all(|at| !self.main.is_left_out(at) && (self.runs(at) || !index.is_run_by_runner(at)))
    }
}

pub fn is_conftest(index: &Index, file: usize) -> bool {
    index.path(file).rsplit('/').next() == Some("conftest.py")
}

/// What pytest runs or instantiates in a file that it loads, and the functions whose callers are unknown.
fn starts(index: &Index, file: usize, main: &MainCode) -> Vec<At> {
    let mut starts = vec![At::module(file)];
    for at in index.scopes(file).filter(|at| at.scope > 0 && !main.is_left_out(*at)) {
        let (scope, parent) = (&index[at], index.parent(at));
        if index.is_in_function(parent) {
            continue;
        }
        let is_start = match scope.kind {
            Kind::Class => {
                // Resolving here, in parallel, saves doing so while spreading.
                index.references(at);
                index.has_tests(at)
            }
            Kind::Function if index.is_run_by_runner(at) => false,
            Kind::Function if scope.name.starts_with("pytest_") => {
                !LATE_PYTEST_HOOKS.iter().any(|hook| scope.name.starts_with(hook))
            }
            Kind::Function if parent.scope > 0 => scope.name == "__new__" || CLASS_CREATION.contains(&scope.name),
            Kind::Function => !is_conftest(index, file) && is_written_once(scope.name, &index.sources.files[file].text),
            _ => false,
        };
        starts.extend(is_start.then_some(at));
    }
    index.references(At::module(file));
    starts
}

fn is_written_once(word: &str, text: &str) -> bool {
    let is_in_word = |it: char| it.is_alphanumeric() || it == '_';
    let is_whole = |at: &usize| !text[..*at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word);
    memchr::memmem::find_iter(text.as_bytes(), word).filter(is_whole).nth(1).is_none()
}
