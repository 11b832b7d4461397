//! What a class inherits.

use foldhash::HashSet;
use tracelock_core::Text;

use super::{At, Base, Index, Kind, Target, Value};

/// Calls that make a class without tests.
const PLAIN_FACTORIES: [&str; 4] = ["collections.namedtuple", "typing.NamedTuple", "typing.TypedDict", "enum.Enum"];

/// Modules none of whose classes is a `unittest.TestCase`.
const PLAIN_MODULES: [&str; 6] = ["abc.", "collections.", "enum.", "io.", "typing.", "typing_extensions."];

impl<'a> Index<'a> {
    /// The classes of the tree that a base may be. One that leads to no binding is matched by its name.
    pub fn classes_of(&self, class: At, base: &Base<'a>) -> Vec<At> {
        let resolved = self.resolve(self.parent(class), &base.name);
        let by_name = base.name.last().filter(|_| resolved.targets.contains(&Target::Unbound));
        let by_name = by_name.and_then(|name| self.classes_by_name.get(name)).into_iter().flatten().copied();
        resolved.defined().chain(by_name).filter(|at| *at != class && self[*at].kind == Kind::Class).collect()
    }

    /// The class and its ancestors in the tree.
    pub fn lineage(&self, class: At) -> Vec<At> {
        let (mut lineage, mut seen, mut next) = (vec![class], HashSet::from_iter([class]), 0);
        while let Some(&at) = lineage.get(next) {
            let bases = self[at].bases.iter().flat_map(|base| self.classes_of(at, base));
            lineage.extend(bases.filter(|base| seen.insert(*base)));
            next += 1;
        }
        lineage
    }

    /// Whether a base may be any class. With `trusts_aliases`, a plain `Base = Other` is followed.
    pub fn is_unresolved(&self, class: At, base: &Base<'a>, trusts_aliases: bool) -> bool {
        let resolved = self.resolve(self.parent(class), &base.name);
        if base.is_call {
            return !resolved.is_any(&PLAIN_FACTORIES);
        }
        let is_computed = |(file, _): &(usize, &str)| !self[At::module(*file)].bound("__getattr__").is_empty();
        let is_unknown = |target: &Target| match target {
            Target::Definition(at) => self[*at].kind != Kind::Class,
            Target::Unbound => resolved.members.iter().any(is_computed),
            Target::Literal => !trusts_aliases,
            Target::Module(_) | Target::External => false,
            Target::Unknown => true,
        };
        resolved.is_aliased && !trusts_aliases || resolved.targets.iter().any(is_unknown)
    }

    /// Whether the class may be a `unittest.TestCase`, which pytest collects under any name.
    pub fn may_be_test_case(&self, class: At) -> bool {
        let may_be = |class: At, base: &Base<'a>| {
            let resolved = self.resolve(self.parent(class), &base.name);
            let is_plain = |name: &Text| {
                name.strip_prefix("builtins.").is_some_and(|name| !name.contains("Case"))
                    || PLAIN_MODULES.iter().any(|module| name.starts_with(module))
            };
            let may_be_foreign =
                resolved.targets.contains(&Target::External) || resolved.targets.contains(&Target::Unbound);
            self.is_unresolved(class, base, true) || may_be_foreign && !resolved.names.iter().all(is_plain)
        };
        self.lineage(class).into_iter().any(|at| self[at].bases.iter().any(|base| may_be(at, base)))
    }

    /// Whether the class's own body binds a test, or a class that may hold some.
    pub fn has_own_tests(&self, class: At) -> bool {
        let names = &self.sources.names;
        self[class].bindings.iter().any(|binding| match binding.value {
            Value::Definition(scope) if self[class.with(scope)].kind == Kind::Function => {
                self.is_test(class.with(scope))
            }
            Value::Definition(scope) => names.is_test_class(binding.name) || self.has_own_tests(class.with(scope)),
            Value::Literal | Value::Module(_) => false,
            _ => names.is_test_name(binding.name),
        })
    }

    pub fn has_tests(&self, class: At) -> bool {
        self.lineage(class).into_iter().any(|at| self.has_own_tests(at))
    }
}
