//! What one walk of a file's syntax tree finds.

use smallvec::SmallVec;
use tracelock_core::Text;
use tree_sitter::Node;

/// The parts of `a.b.c`. The first is empty if the attributes are those of an expression, as in `f().b.c`.
pub type Dotted<'a> = SmallVec<[&'a str; 3]>;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Module,
    Class,
    Function,
    /// The body of `if __name__ == "__main__":`. The names that it binds are the module's.
    MainBlock,
}

/// A body of code. The module is scope 0, and a scope comes after its parent.
#[derive(Default)]
pub struct Scope<'a> {
    pub kind: Kind,
    pub name: &'a str,
    pub line: u32,
    pub parent: usize,
    pub children: Vec<usize>,
    /// Defined under an `if`, `try`, `with`, `match` or loop.
    pub is_in_block: bool,
    /// The body was not walked.
    pub is_skipped: bool,
    /// Without their arguments.
    pub decorators: Vec<Dotted<'a>>,
    pub bases: Vec<Base<'a>>,
    pub first_parameter: &'a str,
    /// Sorted by name. A star import binds `*`.
    pub bindings: Vec<Binding<'a>>,
    pub imports: Vec<Import<'a>>,
    pub stores: Vec<Store<'a>>,
    pub uses: Vec<Use<'a>>,
}

impl<'a> Scope<'a> {
    pub fn bound(&self, name: &str) -> &[Binding<'a>] {
        let rest = &self.bindings[self.bindings.partition_point(|binding| binding.name < name)..];
        &rest[..rest.partition_point(|binding| binding.name == name)]
    }
}

pub struct Base<'a> {
    pub line: u32,
    pub text: &'a str,
    /// Of `A`, `A[T]` or `A(…)`.
    pub name: Dotted<'a>,
    pub is_call: bool,
}

pub struct Binding<'a> {
    pub name: &'a str,
    pub line: u32,
    /// The scope of the statement, which is another for a `global` name or in a main block.
    pub origin: usize,
    /// Completes "is bound by".
    pub how: &'static str,
    pub value: Value<'a>,
}

#[derive(Clone)]
pub enum Value<'a> {
    /// A `def` or `class`, with the scope of its body.
    Definition(usize),
    /// `import m`.
    Module(Text),
    /// `from m import name`. A relative module keeps its dots.
    Member(Text, &'a str),
    Alias(Dotted<'a>),
    Literal,
    Unknown,
}

pub struct Import<'a> {
    pub line: u32,
    pub module: Text,
    /// The name after `from … import`, which may be `*`.
    pub member: Option<&'a str>,
}

/// `object.name = …`, or `del object.name`.
pub struct Store<'a> {
    pub line: u32,
    pub object: &'a str,
    pub name: &'a str,
    pub is_literal: bool,
}

pub struct Use<'a> {
    pub line: u32,
    pub name: Dotted<'a>,
    pub role: Role<'a>,
}

#[derive(Clone, Copy)]
pub enum Role<'a> {
    Value,
    Base,
    /// An operand of `==`, `in` or the like.
    Compared,
    /// With the call.
    Called(Node<'a>),
    /// With the key.
    Indexed(Node<'a>),
}

impl Use<'_> {
    pub fn spelling(&self) -> String {
        self.name.join(".").trim_start_matches('.').into()
    }
}
