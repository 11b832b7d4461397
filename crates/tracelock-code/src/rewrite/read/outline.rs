//! A module's classes and functions, with what each declares.

use foldhash::HashMap;
use tracelock_core::Text;
use tree_sitter::{Node, Tree};

use super::{Declaration, Imports, Tags};
use crate::python::{PytestNames, Refusal};
use crate::rewrite::code::{Code, field, first_item, items};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Module,
    Class,
    Function,
    /// An element of a `parametrize` list.
    Parameters,
}

pub struct Scope<'a> {
    pub kind: Kind,
    pub name: &'a str,
    pub parent: Option<usize>,
    /// The definition without its decorators, or the element.
    pub node: Node<'a>,
    /// From the top.
    pub decorators: Vec<Node<'a>>,
    /// Whether pytest may collect it, going by its name and place.
    pub is_collected: bool,
    /// A class with bases may be a `unittest.TestCase`, whatever its name.
    pub has_bases: bool,
    pub declarations: Vec<Declaration<'a>>,
    /// Declarations that cannot be read.
    pub unreadable: Vec<Refusal>,
    /// Code that may declare ids unseen.
    pub hidden: Vec<Refusal>,
    /// Its `parametrize` calls, in the order of their parts in a case's name.
    pub axes: Vec<Node<'a>>,
    /// The one of `axes` whose elements have declarations.
    pub marked_axis: Option<usize>,
}

impl<'a> Scope<'a> {
    pub fn new(kind: Kind, name: &'a str, parent: Option<usize>, node: Node<'a>) -> Self {
        Self {
            kind,
            name,
            parent,
            node,
            decorators: Vec::new(),
            is_collected: true,
            has_bases: false,
            declarations: Vec::new(),
            unreadable: Vec::new(),
            hidden: Vec::new(),
            axes: Vec::new(),
            marked_axis: None,
        }
    }

    pub fn tags(&self) -> Tags<'a> {
        self.declarations.iter().fold(Tags::default(), |tags, declaration| tags.beside(&declaration.tags))
    }
}

pub struct Outline<'a> {
    pub code: Code<'a>,
    pub imports: Imports<'a>,
    /// The module is the first, and each comes after its parent.
    pub scopes: Vec<Scope<'a>>,
    /// The scopes of a name within a parent. A name may be defined twice.
    named: HashMap<(usize, &'a str), Vec<usize>>,
}

impl<'a> Outline<'a> {
    pub fn read(code: Code<'a>, tree: &'a Tree, names: &PytestNames) -> Self {
        let module = Scope::new(Kind::Module, "", None, tree.root_node());
        let mut outline = Self { code, imports: Imports::default(), scopes: vec![module], named: HashMap::default() };
        let mut pytestmarks = Vec::new();
        outline.walk(tree.root_node(), 0, false, names, &mut pytestmarks);
        outline.read_marks(&pytestmarks);
        outline
    }

    /// The functions with this qualified name.
    pub fn functions<'s>(&'s self, test: &'s [&'s str]) -> Vec<usize> {
        let named: &HashMap<(usize, &'s str), _> = &self.named;
        let mut found = vec![0];
        for name in test {
            found = found.iter().filter_map(|parent| named.get(&(*parent, *name))).flatten().copied().collect();
        }
        found.retain(|scope| self.scopes[*scope].kind == Kind::Function);
        found
    }

    /// In the order of the text.
    pub fn function_bodies(&self) -> impl Iterator<Item = Node<'a>> {
        let functions = self.scopes.iter().filter(|scope| scope.kind == Kind::Function);
        functions.filter_map(|scope| field(scope.node, "body")).filter(|body| !body.byte_range().is_empty())
    }

    /// A scope and those around it, from the nearest.
    pub fn chain(&self, scope: usize) -> impl Iterator<Item = &Scope<'a>> + Clone {
        self.indices(scope).map(|scope| &self.scopes[scope])
    }

    pub fn indices(&self, scope: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(scope), |scope| self.scopes[*scope].parent)
    }

    pub fn qualified(&self, scope: usize) -> Vec<Text> {
        let mut names: Vec<_> = self.chain(scope).filter(|it| !it.name.is_empty()).map(|it| it.name.into()).collect();
        names.reverse();
        names
    }

    /// A scope's name, for a message.
    pub fn shown(&self, scope: usize) -> String {
        let name = self.qualified(scope).join(".");
        match self.scopes[scope].kind {
            Kind::Module => "the module".into(),
            Kind::Parameters => format!("`{name}` with {}", self.code.quote(self.scopes[scope].node)),
            _ => format!("`{name}`"),
        }
    }

    /// For each scope, what the hooks record, and what it is when the ids of all scopes add up.
    pub fn effective(&self, package: &(Tags<'a>, Tags<'a>)) -> Vec<(Tags<'a>, Tags<'a>)> {
        let mut all: Vec<(Tags, Tags)> = Vec::with_capacity(self.scopes.len());
        for scope in &self.scopes {
            let (own, (nearest, sum)) = (scope.tags(), scope.parent.map_or(package, |parent| &all[parent]));
            all.push((own.clone().within(nearest), sum.clone().beside(&own)));
        }
        all
    }

    /// Collects definitions and imports, and each scope's statements `pytestmark = …`.
    fn walk(
        &mut self,
        body: Node<'a>,
        scope: usize,
        is_in_block: bool,
        names: &PytestNames,
        pytestmarks: &mut Vec<(usize, Node<'a>)>,
    ) {
        for statement in items(body) {
            match statement.kind() {
                "function_definition" | "class_definition" | "decorated_definition" => {
                    if let Some((class, body)) = self.define(statement, scope, names) {
                        self.walk(body, class, false, names, pytestmarks);
                    }
                }
                "import_statement" | "import_from_statement" if scope == 0 => {
                    self.imports.import(self.code, statement, is_in_block);
                }
                "expression_statement" => {
                    let assignment = first_item(statement).filter(|it| it.kind().ends_with("assignment"));
                    let Some((assignment, name)) = assignment.and_then(|it| Some((it, field(it, "left")?))) else {
                        continue;
                    };
                    let is_plain = assignment.kind() == "assignment" && field(assignment, "type").is_none();
                    if self.code.of(name) == "pytestmark" {
                        pytestmarks.extend((is_plain && !is_in_block).then_some((scope, statement)));
                    } else if scope == 0 {
                        self.imports.assign(self.code, name, field(assignment, "right"));
                    }
                }
                kind if kind == "block" || kind.ends_with("_statement") || kind.ends_with("_clause") => {
                    self.walk(statement, scope, true, names, pytestmarks);
                }
                _ => {}
            }
        }
    }

    /// Adds a scope. For a class, returns it with its body.
    fn define(&mut self, statement: Node<'a>, parent: usize, names: &PytestNames) -> Option<(usize, Node<'a>)> {
        let node = field(statement, "definition").unwrap_or(statement);
        let name = field(node, "name")?;
        if parent == 0 {
            self.imports.assign(self.code, name, None);
        }
        let (name, index) = (self.code.of(name), self.scopes.len());
        let kind = if node.kind() == "class_definition" { Kind::Class } else { Kind::Function };
        let mut scope = Scope::new(kind, name, Some(parent), node);
        if node != statement {
            scope.decorators = items(statement).into_iter().filter(|it| it.kind() == "decorator").collect();
        }
        let bases = field(node, "superclasses").map(items).unwrap_or_default();
        scope.has_bases = bases.iter().any(|base| base.kind() != "keyword_argument" && self.code.of(*base) != "object");
        let around = &self.scopes[parent];
        scope.is_collected = around.is_collected
            && match kind {
                Kind::Class => scope.has_bases || names.is_test_class(name),
                _ => names.is_test_function(name) || around.has_bases && name == "runTest",
            };
        self.scopes.push(scope);
        self.named.entry((parent, name)).or_default().push(index);
        field(node, "body").filter(|_| kind == Kind::Class).map(|body| (index, body))
    }
}
