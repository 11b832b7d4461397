//! Follows a name through scopes, imports and aliases to all that it may hold.

use foldhash::HashSet;
use tracelock_core::Text;

use super::facts::{Binding, Dotted, Kind, Value};
use super::modules::join;
use super::{At, Index};

/// Longer chains of aliases, and of imports, are given up.
const MOST_ALIASES: usize = 4;
const MOST_STEPS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Definition(At),
    /// An index into `Modules::all`.
    Module(usize),
    /// Imported from outside the tree.
    External,
    /// A builtin, or a name that its module does not bind.
    Unbound,
    Literal,
    Unknown,
}

#[derive(Default)]
pub struct Resolved<'a> {
    pub targets: Vec<Target>,
    /// The full names that it has through imports, such as `importlib.import_module` or `builtins.exec`.
    pub names: Vec<Text>,
    /// The functions and classes on the way, those among the targets included.
    pub definitions: Vec<At>,
    /// Each file in which a name was looked up from outside, with that name.
    pub members: Vec<(usize, &'a str)>,
    pub is_aliased: bool,
}

impl Resolved<'_> {
    pub fn is_any(&self, names: &[&str]) -> bool {
        self.names.iter().any(|name| names.contains(&name.as_str()))
    }

    pub fn modules(&self) -> impl Iterator<Item = usize> {
        self.targets.iter().filter_map(|target| if let Target::Module(module) = target { Some(*module) } else { None })
    }

    pub fn defined(&self) -> impl Iterator<Item = At> {
        self.targets.iter().filter_map(|target| if let Target::Definition(at) = target { Some(*at) } else { None })
    }
}

impl<'a> Index<'a> {
    /// What `name` may hold in the code of the scope `at`.
    pub fn resolve(&self, at: At, name: &[&'a str]) -> Resolved<'a> {
        self.search(|search| search.name(at, name))
    }

    pub fn resolve_binding(&self, file: usize, binding: &Binding<'a>) -> Resolved<'a> {
        self.search(|search| search.binding(file, binding, &[]))
    }

    pub fn resolve_import(&self, file: usize, module: &str, members: &[&'a str]) -> Resolved<'a> {
        self.search(|search| search.import(file, module, members))
    }

    fn search(&self, start: impl FnOnce(&mut Search<'_, 'a>)) -> Resolved<'a> {
        let mut search =
            Search { index: self, found: Resolved::default(), seen: HashSet::default(), aliases: Vec::new(), depth: 0 };
        start(&mut search);
        search.found
    }
}

struct Search<'i, 'a> {
    index: &'i Index<'a>,
    found: Resolved<'a>,
    seen: HashSet<(usize, Dotted<'a>)>,
    /// Those being followed.
    aliases: Vec<(At, &'a str)>,
    depth: usize,
}

impl<'a> Search<'_, 'a> {
    fn name(&mut self, at: At, name: &[&'a str]) {
        let Some((first, rest)) = name.split_first().filter(|(first, _)| !first.is_empty()) else {
            return self.found.targets.push(Target::Unknown);
        };
        let mut is_bound = false;
        for outer in self.index.outwards(at) {
            let scope = &self.index[outer];
            match scope.kind {
                Kind::Module => is_bound |= self.global(at.file, name),
                Kind::Function if self.bound(outer, first, rest) => return,
                // Until a class body binds a name, it sees the outer one. Its methods never see the inner one.
                Kind::Class if outer == at => is_bound |= self.bound(outer, first, rest),
                _ => {}
            }
        }
        self.found.names.push(join("builtins", &name.join(".")));
        self.found.targets.extend((!is_bound).then_some(Target::Unbound));
    }

    fn bound(&mut self, at: At, name: &str, rest: &[&'a str]) -> bool {
        let bindings = self.index[at].bound(name);
        bindings.iter().for_each(|binding| self.binding(at.file, binding, rest));
        !bindings.is_empty()
    }

    /// Whether the file binds the start of `name` at its top level, or gets it by a star import.
    fn global(&mut self, file: usize, name: &[&'a str]) -> bool {
        let (index, at) = (self.index, At::module(file));
        if self.depth > 0 && !self.seen.insert((file, name.into())) {
            return !index[at].bound(name[0]).is_empty();
        }
        if self.depth > MOST_STEPS {
            self.found.targets.push(Target::Unknown);
            return true;
        }
        self.depth += 1;
        let mut is_bound = self.bound(at, name[0], &name[1..]);
        for (module, files) in index.star_imports(file) {
            self.found.names.push(join(module, &name.join(".")));
            files.iter().for_each(|file| is_bound |= self.global(*file, name));
        }
        self.depth -= 1;
        is_bound
    }

    fn binding(&mut self, file: usize, binding: &Binding<'a>, rest: &[&'a str]) {
        let origin = At { file, scope: binding.origin };
        match &binding.value {
            Value::Definition(scope) => {
                let at = At { file, scope: *scope };
                self.found.definitions.push(at);
                match rest {
                    [] => self.found.targets.push(Target::Definition(at)),
                    [name, rest @ ..] if self.index[at].kind == Kind::Class && self.bound(at, name, rest) => {}
                    _ => self.found.targets.push(Target::Unknown),
                }
            }
            Value::Module(module) => self.import(file, module, rest),
            Value::Member(module, member) => self.import(file, module, &[&[*member], rest].concat()),
            Value::Alias(_) if self.aliases.contains(&(origin, binding.name)) => {}
            Value::Alias(name) if self.aliases.len() < MOST_ALIASES => {
                self.found.is_aliased = true;
                self.aliases.push((origin, binding.name));
                self.name(origin, &[name, rest].concat());
                self.aliases.pop();
            }
            Value::Literal if rest.is_empty() => self.found.targets.push(Target::Literal),
            _ => self.found.targets.push(Target::Unknown),
        }
    }

    fn import(&mut self, file: usize, module: &str, members: &[&'a str]) {
        self.found.names.push(join(module, &members.join(".")));
        // A package that is not in the tree may still have modules in it, if the root lies inside the package.
        for taken in 0..=members.len() {
            let modules = self.index.modules.find(file, &join(module, &members[..taken].join(".")));
            if !modules.is_empty() {
                return modules.into_iter().for_each(|module| self.member(module, &members[taken..]));
            }
        }
        self.found.targets.push(Target::External);
    }

    fn member(&mut self, module: usize, name: &[&'a str]) {
        let Some((first, rest)) = name.split_first() else { return self.found.targets.push(Target::Module(module)) };
        let modules = &self.index.modules;
        let mut is_bound = false;
        modules.all[module].files.iter().for_each(|file| is_bound |= self.global(*file, name));
        match modules.child(module, first) {
            Some(child) => self.member(child, rest),
            None => {
                self.found.members.extend(modules.all[module].files.iter().map(|file| (*file, *first)));
                self.found.targets.extend((!is_bound).then_some(Target::Unbound));
            }
        }
    }
}
