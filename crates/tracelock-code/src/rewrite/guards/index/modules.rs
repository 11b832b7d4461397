//! Which files a module's name may stand for. `sys.path` is unknown, so any directory may be on it.
//!
//! A module's place is its path from the root with dots, such as `tests.unit.test_door`. The root's is empty.

use foldhash::HashMap;
use smallvec::SmallVec;
use tracelock_core::Text;

use crate::python::Source;

/// A file, a directory, or both.
#[derive(Default)]
pub struct Module {
    pub place: Text,
    pub files: SmallVec<[usize; 1]>,
    /// Its own files and all below it.
    pub below: Vec<usize>,
}

#[derive(Default)]
pub struct Modules {
    pub all: Vec<Module>,
    by_place: HashMap<Text, usize>,
    by_ending: HashMap<Text, Vec<usize>>,
    /// For each file, its module and the place of its directory.
    of_file: Vec<(usize, Text)>,
}

impl Modules {
    pub fn new(files: &[Source]) -> Self {
        let mut modules = Self::default();
        for (file, source) in files.iter().enumerate() {
            let (directory, name) = source.path.rsplit_once('/').unwrap_or(("", &source.path));
            // A dot in a directory's name must not read as a level.
            let directory = Text::from(directory.replace('.', "\0").replace('/', "."));
            let stem = name.strip_suffix(".py").unwrap_or(name).replace('.', "\0");
            let place = if stem == "__init__" { directory.clone() } else { join(&directory, &stem) };
            for outer in outwards(&place) {
                let module = modules.add(outer);
                modules.all[module].below.push(file);
            }
            let module = modules.add(&place);
            modules.all[module].files.push(file);
            modules.of_file.push((module, directory));
        }
        modules
    }

    fn add(&mut self, place: &str) -> usize {
        if let Some(module) = self.by_place.get(place) {
            return *module;
        }
        let module = self.all.len();
        self.all.push(Module { place: place.into(), ..Module::default() });
        self.by_place.insert(place.into(), module);
        for ending in endings(place) {
            self.by_ending.entry(ending.into()).or_default().push(module);
        }
        module
    }

    pub fn of(&self, file: usize) -> usize {
        self.of_file[file].0
    }

    pub fn child(&self, module: usize, name: &str) -> Option<usize> {
        self.by_place.get(&join(&self.all[module].place, name)).copied()
    }

    /// The module and the packages around it, which Python imports first.
    pub fn with_packages(&self, module: usize) -> impl Iterator<Item = usize> {
        outwards(&self.all[module].place).filter_map(|place| self.by_place.get(place).copied())
    }

    /// What `name`, which may be relative, can mean in `file`.
    pub fn find(&self, file: usize, name: &str) -> Vec<usize> {
        let at = |directory: &str, name: &str| self.by_place.get(&join(directory, name)).copied();
        let mut directories = outwards(&self.of_file[file].1);
        let absolute = name.trim_start_matches('.');
        if let Some(levels) = (name.len() - absolute.len()).checked_sub(1)
            && let Some(directory) = directories.nth(levels)
        {
            return at(directory, absolute).into_iter().collect();
        }
        let near: Vec<_> = directories.filter_map(|directory| at(directory, absolute)).collect();
        if near.iter().any(|module| !self.all[*module].files.is_empty() && *module != self.of(file)) {
            return near;
        }
        // The root may itself lie inside the package that the name starts with.
        let inside = || endings(absolute).filter_map(|ending| at("", ending)).collect();
        self.by_ending.get(absolute).cloned().unwrap_or_else(inside)
    }
}

pub fn join(outer: &str, inner: &str) -> Text {
    let dot = if outer.is_empty() || outer.ends_with('.') || inner.is_empty() { "" } else { "." };
    [outer, dot, inner].into_iter().collect()
}

/// `a.b`, `a` and the root.
fn outwards(place: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(place), |place| {
        (!place.is_empty()).then(|| place.rsplit_once('.').map_or("", |it| it.0))
    })
}

/// `a.b` and `b`.
fn endings(place: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(place), |place| Some(place.split_once('.')?.1))
}
