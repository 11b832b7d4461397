//! What every guard is given.

use super::Change;
use super::changes::Names;
use super::import_time::ImportTime;
use super::index::{At, Index};
use super::main_guard::MainCode;
use crate::python::Sources;

pub struct Context<'a> {
    pub index: Index<'a>,
    pub import_time: ImportTime,
    /// These three are by file.
    pub changed: Vec<Names<'a>>,
    pub decided: Vec<Names<'a>>,
    pub is_test_module: Vec<bool>,
}

impl<'a> Context<'a> {
    pub fn new(sources: &'a Sources, changes: &'a [Change], trust_main_guard: bool) -> Self {
        let (mut changed, mut decided): (Vec<Names>, Vec<Names>) =
            sources.files.iter().map(|_| Default::default()).unzip();
        let mut is_test_module: Vec<_> = sources.files.iter().map(|it| sources.names.is_test_file(&it.path)).collect();
        for change in changes {
            changed[change.file].extend(&change.changed);
            decided[change.file].extend(&change.decided);
            // A runner can be given a file of any name.
            is_test_module[change.file] |= !change.changed.is_empty() || !change.decided.is_empty();
        }
        let analyse = |skips_tests| {
            let index = Index::new(sources, skips_tests);
            let main = if trust_main_guard { MainCode::trusted(&index) } else { MainCode::default() };
            let import_time = ImportTime::new(&index, &is_test_module, main);
            (index, import_time)
        };
        // The bodies of tests are most of the code. They only matter to a main block, or if one is run at import.
        let quick = (!trust_main_guard).then(|| analyse(true));
        let quick = quick.filter(|(index, import_time)| !import_time.running().any(|at| index[at].is_skipped));
        let (index, import_time) = quick.unwrap_or_else(|| analyse(false));
        Self { index, import_time, changed, decided, is_test_module }
    }

    pub fn is_changing(&self, file: usize) -> bool {
        !self.changed[file].is_empty()
    }

    pub fn is_concerned(&self, file: usize) -> bool {
        self.is_changing(file) || !self.decided[file].is_empty()
    }

    pub fn changing(&self) -> Vec<usize> {
        self.index.files().filter(|file| self.is_changing(*file)).collect()
    }

    /// Whether the declarations of this function or class, or any inside it, would change.
    pub fn changes_within(&self, at: At) -> bool {
        self.is_changing(at.file) && self.changed[at.file].is_within(&self.index.qualified(at))
    }

    /// The scopes of a file that run while pytest collects.
    pub fn running(&self, file: usize) -> impl Iterator<Item = At> {
        self.index.scopes(file).filter(|at| self.import_time.runs(*at))
    }

    /// Those, and the scopes for which it cannot be ruled out.
    pub fn possibly_running(&self, file: usize) -> impl Iterator<Item = At> {
        self.index.scopes(file).filter(|at| self.import_time.may_run(&self.index, *at))
    }

    /// The line of the first thing that would change in a file.
    pub fn first_change(&self, file: usize) -> u32 {
        let name = self.changed[file].iter().next().unwrap_or_default();
        self.index.defined(file, name).map_or(1, |at| self.index[at].line)
    }
}
