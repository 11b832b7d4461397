//! The index of the Python sources that all guards share.

mod bindings;
mod classes;
mod effects;
mod facts;
mod functions;
mod modules;
mod references;
mod resolve;
mod syntax;
mod walk;

use std::sync::OnceLock;

use foldhash::HashMap;
use rayon::prelude::*;
use tracelock_core::Text;

use crate::python::Sources;
pub use effects::Effect;
pub use facts::{Base, Binding, Kind, Scope, Value};
use modules::Modules;
pub use references::{Manner, Reference};
pub use resolve::Target;

/// A scope of a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct At {
    pub file: usize,
    pub scope: usize,
}

impl At {
    pub fn module(file: usize) -> Self {
        Self { file, scope: 0 }
    }

    pub fn with(self, scope: usize) -> Self {
        Self { scope, ..self }
    }
}

pub struct Index<'a> {
    pub sources: &'a Sources,
    pub modules: Modules,
    files: Vec<File<'a>>,
    classes_by_name: HashMap<&'a str, Vec<At>>,
}

struct File<'a> {
    scopes: Vec<Scope<'a>>,
    references: Vec<OnceLock<Vec<Reference<'a>>>>,
    /// Each module's name, and the files that it may be.
    star_imports: Vec<(Text, Vec<usize>)>,
}

impl<'a> Index<'a> {
    pub fn new(sources: &'a Sources, skips_tests: bool) -> Self {
        let modules = Modules::new(&sources.files);
        let file = |(file, source)| {
            let scopes = walk::scopes(source, skips_tests.then_some(&sources.names));
            let files = |name| modules.find(file, name).iter().flat_map(|it| modules.all[*it].files.clone()).collect();
            let star_imports = scopes[0].bound("*").iter().filter_map(|binding| match &binding.value {
                Value::Member(module, _) => Some((module.clone(), files(module))),
                _ => None,
            });
            let (star_imports, references) = (star_imports.collect(), scopes.iter().map(|_| OnceLock::new()).collect());
            File { scopes, references, star_imports }
        };
        let files: Vec<_> = sources.files.par_iter().enumerate().map(file).collect();
        let mut classes_by_name: HashMap<_, Vec<_>> = HashMap::default();
        for (file, File { scopes, .. }) in files.iter().enumerate() {
            for (scope, class) in scopes.iter().enumerate().filter(|(_, scope)| scope.kind == Kind::Class) {
                classes_by_name.entry(class.name).or_default().push(At { file, scope });
            }
        }
        Self { sources, modules, files, classes_by_name }
    }

    pub fn files(&self) -> std::ops::Range<usize> {
        0..self.files.len()
    }

    pub fn path(&self, file: usize) -> &'a Text {
        &self.sources.files[file].path
    }

    pub fn scopes(&self, file: usize) -> impl Iterator<Item = At> + use<> {
        (0..self.files[file].scopes.len()).map(move |scope| At { file, scope })
    }

    pub fn children(&self, at: At) -> impl Iterator<Item = At> {
        self[at].children.iter().map(move |scope| at.with(*scope))
    }

    pub fn parent(&self, at: At) -> At {
        at.with(self[at].parent)
    }

    /// The scope and those around it.
    pub fn outwards(&self, at: At) -> impl Iterator<Item = At> {
        std::iter::successors(Some(at), |at| (at.scope > 0).then(|| self.parent(*at)))
    }

    pub fn is_in_function(&self, at: At) -> bool {
        self.outwards(at).any(|outer| self[outer].kind == Kind::Function)
    }

    /// The names of the classes and functions from the module down to this scope.
    pub fn qualified(&self, at: At) -> Vec<&'a str> {
        let mut name: Vec<_> = self.outwards(at).map(|at| self[at].name).filter(|name| !name.is_empty()).collect();
        name.reverse();
        name
    }

    /// The last `def` or `class` with this qualified name.
    pub fn defined(&self, file: usize, name: &[&str]) -> Option<At> {
        name.iter().try_fold(At::module(file), |at, part| {
            self[at].bound(part).iter().rev().find_map(|binding| match binding.value {
                Value::Definition(scope) => Some(at.with(scope)),
                _ => None,
            })
        })
    }

    pub fn star_imports(&self, file: usize) -> &[(Text, Vec<usize>)] {
        &self.files[file].star_imports
    }
}

impl<'a> std::ops::Index<At> for Index<'a> {
    type Output = Scope<'a>;

    fn index(&self, at: At) -> &Scope<'a> {
        &self.files[at.file].scopes[at.scope]
    }
}
