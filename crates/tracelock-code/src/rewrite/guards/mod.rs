//! Refuses a rewrite that could reach a test which cannot be seen in the source.
//!
//! Each guard is a module with a `check` over one shared index.

mod changes;
mod context;
mod dynamic_binding;
mod import_time;
mod index;
mod inherited_tests;
mod links;
mod main_guard;
mod spread;
mod test_in_block;
mod test_name_bound;
mod undefined_test;
mod unnamed_import;
mod unreadable_file;
mod unresolved_base;
mod used_elsewhere;

use rayon::prelude::*;
use tracelock_core::Text;

use crate::python::{Refusal, Sources};
use context::Context;

/// The guards that judge one file, which changes or has decided tests.
const OF_A_FILE: [fn(&Context, usize, &mut Guarded); 5] = [
    dynamic_binding::check,
    inherited_tests::check,
    test_in_block::check,
    test_name_bound::check,
    undefined_test::check,
];
const OF_THE_TREE: [fn(&Context, &mut Guarded); 5] =
    [links::check, unnamed_import::check, unreadable_file::check, unresolved_base::check, used_elsewhere::check];

/// What the rewrite would do to one file.
#[derive(Debug, Default)]
pub struct Change {
    /// An index into [`Sources::files`].
    pub file: usize,
    /// The qualified names whose own declarations or effective ids would change. The empty name is the module.
    pub changed: Vec<Vec<Text>>,
    /// The tests of this file that the worksheet decides, whether or not they are defined there.
    pub decided: Vec<Vec<Text>>,
}

#[derive(Debug, Default)]
pub struct Guarded {
    /// Sorted by path and line.
    pub refusals: Vec<Refusal>,
    /// Pairs of files of which neither may be written if the other is refused.
    pub links: Vec<(Text, Text)>,
}

pub fn check(sources: &Sources, changes: &[Change], trust_main_guard: bool) -> Guarded {
    let context = Context::new(sources, changes, trust_main_guard);
    let run = |guard: &dyn Fn(&mut Guarded)| {
        let mut found = Guarded::default();
        guard(&mut found);
        found
    };
    let of_files = context.index.files().into_par_iter().filter(|file| context.is_concerned(*file));
    let of_files = of_files.map(|file| run(&|found| OF_A_FILE.iter().for_each(|guard| guard(&context, file, found))));
    let of_tree = OF_THE_TREE.par_iter().map(|guard| run(&|found| guard(&context, found)));
    let mut all = Guarded::default();
    for found in of_tree.chain(of_files).collect::<Vec<_>>() {
        all.refusals.extend(found.refusals);
        all.links.extend(found.links);
    }
    all.refusals.sort();
    all.refusals.dedup_by(|a, b| (&a.path, a.line, a.guard) == (&b.path, b.line, b.guard));
    all.links.sort();
    all.links.dedup();
    all
}

/// A guard's name, and what to do about its refusals.
struct Guard {
    name: &'static str,
    fix: &'static str,
}

impl Guard {
    fn refusal(&self, context: &Context, file: usize, line: u32, reason: String) -> Refusal {
        Refusal { path: context.index.path(file).clone(), line, guard: self.name, reason, fix: self.fix.into() }
    }
}

impl Guarded {
    fn link(&mut self, a: &Text, b: &Text) {
        self.links.extend((a != b).then(|| (a.min(b).clone(), a.max(b).clone())));
    }

    /// Refuses `causes`, and with them the `reached` files, each of which is told of the first cause and of `what`
    /// is there. All are linked, through the first of each side. Does nothing if no file is reached.
    fn refuse_together(&mut self, context: &Context, mut causes: Vec<Refusal>, reached: &[usize], what: &str) {
        causes.sort();
        let (Some(first), Some(first_reached)) = (causes.first(), reached.first()) else { return };
        let refused: foldhash::HashSet<_> = causes.iter().map(|cause| &cause.path).collect();
        for (file, path) in reached.iter().map(|file| (*file, context.index.path(*file))) {
            self.link(path, &first.path);
            if !refused.contains(path) {
                let reason =
                    format!("its changes could reach other tests through {}:{}, {what}", first.path, first.line);
                let fix = format!("see {}:{}", first.path, first.line);
                let line = context.first_change(file);
                self.refusals.push(Refusal { path: path.clone(), line, guard: first.guard, reason, fix });
            }
        }
        refused.into_iter().for_each(|path| self.link(path, context.index.path(*first_reached)));
        self.refusals.extend(causes);
    }
}
