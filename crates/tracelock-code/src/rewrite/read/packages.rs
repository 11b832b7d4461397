//! What the `pytestmark` of each `__init__.py` declares for the modules below it.

use foldhash::HashMap;

use super::{Outline, Tags};
use crate::python::Refusal;

#[derive(Default)]
pub struct Package<'a> {
    /// As in [`Outline::effective`].
    pub tags: (Tags<'a>, Tags<'a>),
    /// Each id, with the file that names it.
    pub named: Vec<(tracelock_core::Text, &'a str)>,
    /// What cannot be read, or may hide ids.
    pub doubts: Vec<Refusal>,
}

/// By directory.
pub struct Packages<'a>(HashMap<&'a str, (&'a str, Tags<'a>, Vec<Refusal>)>);

impl<'a> Packages<'a> {
    pub fn new(outlines: &[Outline<'a>]) -> Self {
        let packages = outlines.iter().filter(|outline| split(outline.code.path).1 == "__init__.py").map(|outline| {
            let (path, module) = (outline.code.path, &outline.scopes[0]);
            (split(path).0, (path, module.tags(), [&module.unreadable[..], &module.hidden[..]].concat()))
        });
        Self(packages.collect())
    }

    /// All the packages around a module, as one.
    pub fn around(&self, module: &str) -> Package<'a> {
        let directories = std::iter::successors(Some(split(module).0), |it| (!it.is_empty()).then(|| split(it).0));
        let mut all = Package::default();
        for (path, tags, doubts) in directories.map_while(|it| self.0.get(it)).filter(|it| it.0 != module) {
            all.tags = (all.tags.0.within(tags), all.tags.1.beside(tags));
            all.named.extend(tags.ids.iter().map(|id| (id.clone(), *path)));
            all.doubts.extend_from_slice(doubts);
        }
        all
    }
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}
