//! Finds the test of each case.

use std::path::Path;

use foldhash::HashMap;
use rayon::prelude::*;

use super::only::Only;
use super::read::{Kind, Outline};
use super::refusals::ambiguous_test;
use super::{Case, Outcome, Owner};
use crate::python::Sources;

/// When one of these fails under unittest, it is a case but no test.
const FIXTURES: [&str; 4] = ["setUpClass", "tearDownClass", "setUpModule", "tearDownModule"];

/// A case in the module that its classname names.
pub struct Found<'a> {
    pub index: usize,
    pub case: &'a Case,
    /// The classes and the function.
    pub test: Vec<&'a str>,
    pub parameters: Option<&'a str>,
    /// The scopes that define the test. None if the module does not.
    pub functions: Vec<usize>,
}

/// The cases of each file. All others are listed in `outcome`.
pub fn cases<'a>(
    cases: &'a [Case],
    sources: &Sources,
    outlines: &[Outline],
    only: &Only,
    outcome: &mut Outcome,
) -> Vec<Vec<Found<'a>>> {
    let modules = Modules::new(sources, outlines);
    let matches: Vec<_> = cases.par_iter().enumerate().map(|(index, case)| modules.find(index, case)).collect();
    let mut by_file: Vec<Vec<Found>> = outlines.iter().map(|_| Vec::new()).collect();
    for (index, (case, mut matches)) in cases.iter().zip(matches).enumerate() {
        let is_decided = case.owner != Owner::Open;
        let is_inside = match matches.is_empty() {
            true => only.includes(case.file.as_deref().unwrap_or_else(|| bazel_package(&case.key))),
            false => matches.iter().any(|(file, _)| only.includes(modules.paths[*file])),
        };
        if !is_inside {
            outcome.outside_only += usize::from(is_decided);
            continue;
        }
        let defining: Vec<_> = matches.iter().filter(|(_, found)| !found.functions.is_empty()).collect();
        if let [_, _, ..] = defining[..] {
            let places: Vec<_> = defining.iter().map(|(file, found)| (&outlines[*file], found.functions[0])).collect();
            outcome.refusals.extend(ambiguous_test::refusals(case, &places).filter(|_| is_decided));
            continue;
        }
        matches.retain(|(file, _)| only.includes(modules.paths[*file]));
        match matches.into_iter().next() {
            None => outcome.no_python_test.extend(is_decided.then_some(index)),
            Some((file, _)) if file >= outlines.len() => {
                outcome.refusals.extend(is_decided.then(|| sources.unreadable[file - outlines.len()].clone()));
            }
            Some((file, found)) => {
                if is_decided && found.functions.is_empty() {
                    outcome.not_defined.push((index, modules.paths[file].into()));
                }
                by_file[file].push(found);
            }
        }
    }
    by_file
}

fn bazel_package(key: &str) -> &str {
    key.strip_prefix("//").and_then(|label| label.split([':', '#']).next()).unwrap_or_default()
}

/// Files by their dotted paths. Those that could not be read come after the others.
struct Modules<'s> {
    sources: &'s Sources,
    outlines: &'s [Outline<'s>],
    paths: Vec<&'s str>,
    /// Each end of a dotted path, with its files and whether it is their whole path.
    ends: HashMap<Vec<&'s str>, Vec<(usize, bool)>>,
}

impl<'s> Modules<'s> {
    fn new(sources: &'s Sources, outlines: &'s [Outline]) -> Self {
        let paths = sources.files.iter().map(|file| &file.path).chain(sources.unreadable.iter().map(|it| &it.path));
        let paths: Vec<_> = paths.map(|path| path.as_str()).collect();
        let mut ends: HashMap<_, Vec<_>> = HashMap::default();
        for (file, path) in paths.iter().enumerate() {
            let parts: Vec<_> = dotted(path).collect();
            (0..parts.len()).for_each(|from| ends.entry(parts[from..].to_vec()).or_default().push((file, from == 0)));
        }
        Self { sources, outlines, paths, ends }
    }

    /// The files that suit a case best. Several that define its test make it ambiguous.
    fn find<'a>(&self, index: usize, case: &'a Case) -> Vec<(usize, Found<'a>)> {
        let Some((parts, parameters)) = split(&case.path) else { return Vec::new() };
        let stated = case.file.as_ref().map(|file| file.replace('\\', "/"));
        if stated.as_ref().is_some_and(|file| !file.ends_with(".py")) {
            return Vec::new();
        }
        let found = |file: usize, from: usize| {
            let test = parts[from..].to_vec();
            let functions = self.outlines.get(file).map(|it| it.functions(&test)).unwrap_or_default();
            (file, Found { index, case, test, parameters, functions })
        };
        let is_defined = |(_, found): &(usize, Found)| !found.functions.is_empty();
        let by_file =
            stated.as_ref().map(|file| self.named(&dotted(file).collect::<Vec<_>>(), true)).unwrap_or_default();
        let mut undefined = Vec::new();
        for from in (1..parts.len()).rev() {
            let mut files = self.named(&parts[..from], from > 1);
            // The stated file may instead be that of a base class.
            if files.iter().any(|file| by_file.contains(file)) {
                files.retain(|file| by_file.contains(file));
            }
            let (defined, others): (Vec<_>, Vec<_>) = files.iter().map(|file| found(*file, from)).partition(is_defined);
            if !defined.is_empty() {
                return defined;
            }
            if undefined.is_empty() {
                undefined = others.into_iter().filter(|(file, _)| self.may_hold_tests(*file)).collect();
            }
        }
        if !undefined.is_empty() {
            return undefined;
        }
        // A script's classname starts with `__main__`, and a runner may give none.
        let from = usize::from(parts.len() > 1 && parts[0] == "__main__");
        by_file.into_iter().map(|file| found(file, from)).filter(is_defined).collect()
    }

    /// The files that a dotted path names. It may start at, below or above the root.
    fn named(&self, module: &[&str], prefers_whole: bool) -> Vec<usize> {
        let ends: &HashMap<Vec<&str>, _> = &self.ends;
        let files = |module: &[&str], only_whole: bool| -> Vec<usize> {
            let all = ends.get(module).into_iter().flatten();
            all.filter(|(_, is_whole)| *is_whole || !only_whole).map(|(file, _)| *file).collect()
        };
        let at_or_below = [prefers_whole, false].into_iter().map(|only_whole| files(module, only_whole));
        let above = (1..module.len()).map(|from| files(&module[from..], true));
        at_or_below.chain(above).find(|files| !files.is_empty()).unwrap_or_default()
    }

    /// Keeps a suite in another language from being taken for a Python module of the same name.
    fn may_hold_tests(&self, file: usize) -> bool {
        let has_tests =
            |outline: &Outline| outline.scopes.iter().any(|it| it.kind == Kind::Function && it.is_collected);
        self.sources.names.is_test_file(self.paths[file]) || self.outlines.get(file).is_none_or(has_tests)
    }
}

fn dotted(path: &str) -> impl Iterator<Item = &str> {
    let is_file = Path::new(path).extension().is_some_and(|it| it == "py");
    path[..path.len() - if is_file { 3 } else { 0 }].split(['/', '.']).filter(|part| !part.is_empty())
}

/// The module's parts, the classes and the function; and the parameters.
fn split(path: &str) -> Option<(Vec<&str>, Option<&str>)> {
    let start = path.find("::").map_or(0, |at| at + 2);
    let end = path[start..].find(['[', ' ', '@']).map_or(path.len(), |at| start + at);
    let (names, rest) = path.split_at(end);
    let mut names = names.rsplit("::");
    let function = names.next().filter(|name| !name.is_empty() && !FIXTURES.contains(name))?;
    let outer: Vec<_> = names.collect();
    let parts = outer.into_iter().rev().flat_map(dotted).chain([function]).collect();
    Some((parts, rest.strip_prefix('[').and_then(without_suffix)))
}

/// The parameters, without a subtest's label, the number of a namesake, or an xdist group after them.
fn without_suffix(rest: &str) -> Option<&str> {
    let Some(whole) = rest.strip_suffix(']') else {
        return ["] [", "] (", "]@", "]"]
            .iter()
            .find_map(|end| rest.rsplit_once(end))
            .map(|(parameters, _)| parameters);
    };
    let is_balanced = |text: &str| text.matches('[').count() == text.matches(']').count();
    let labelled = whole.rsplit_once("] [").filter(|(parameters, label)| is_balanced(parameters) && is_balanced(label));
    Some(labelled.map_or(whole, |(parameters, _)| parameters))
}
