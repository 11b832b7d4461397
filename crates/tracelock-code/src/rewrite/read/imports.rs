//! What the names at the top of a module stand for.

use foldhash::HashMap;
use tree_sitter::Node;

use crate::rewrite::code::{Code, bare, field, items};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// `pytest.mark.rr` or `pytest.mark.requirements`.
    Marker,
    Verifies,
    Parametrize,
    Param,
    Fixture,
    /// `staticmethod` or `classmethod`.
    Descriptor,
    /// Known to hold no ids.
    Harmless,
    Unknown,
}

struct Binding {
    /// The dotted name of what is bound. Empty if that is unknown.
    target: String,
    at: usize,
}

#[derive(Default)]
pub struct Imports<'a> {
    bindings: HashMap<&'a str, Binding>,
    /// Each import statement outside any block, with the item that binds a name, and that name.
    pub items: Vec<(Node<'a>, Node<'a>, &'a str)>,
}

impl<'a> Imports<'a> {
    pub fn import(&mut self, code: Code<'a>, statement: Node<'a>, is_in_block: bool) {
        let from = field(statement, "module_name").map(|module| code.of(module));
        for item in statement.children_by_field_name("name", &mut statement.walk()) {
            let path = code.of(field(item, "name").unwrap_or(item));
            let alias = field(item, "alias").map(|alias| code.of(alias));
            let name = alias.unwrap_or_else(|| path.split('.').next().unwrap_or(path));
            let target = match from {
                Some(module) => format!("{module}.{path}"),
                None => if alias.is_some() { path } else { name }.into(),
            };
            let target = target.replace("rules_requirements", "tracelock").replace("unittest.mock", "mock");
            self.bind(name, target, statement);
            self.items.extend((!is_in_block).then_some((statement, item, name)));
        }
    }

    /// A name for another marker, as in `slow = pytest.mark.skipif(…)`, is as harmless as that marker.
    pub fn assign(&mut self, code: Code<'a>, name: Node<'a>, value: Option<Node<'a>>) {
        let marker = value.and_then(|value| self.dotted(code, callee(value)));
        let is_other_marker = marker.is_some_and(|marker| {
            marker.starts_with("pytest.mark.") && matches!(meaning(&marker), Meaning::Harmless | Meaning::Parametrize)
        });
        self.bind(code.of(name), if is_other_marker { "pytest.mark.other" } else { "" }.into(), name);
    }

    fn bind(&mut self, name: &'a str, target: String, node: Node) {
        let binding = self.bindings.entry(name).or_insert(Binding { target: target.clone(), at: node.start_byte() });
        if binding.target != target {
            binding.target.clear();
        }
    }

    /// The meaning of a name, or of a call of it.
    pub fn meaning(&self, code: Code, expression: Node) -> Meaning {
        match self.dotted(code, callee(expression)).map_or(Meaning::Unknown, |name| meaning(&name)) {
            Meaning::Marker if bare(expression).kind() != "call" => Meaning::Harmless,
            Meaning::Verifies if bare(expression).kind() != "call" => Meaning::Unknown,
            meaning => meaning,
        }
    }

    /// How this module can spell `pytest.<member>`.
    pub fn spelling(&self, member: &str) -> Option<String> {
        let named = |target: &str| self.bindings.iter().filter(|(_, it)| it.target == target).map(|it| *it.0).min();
        let directly = named(&format!("pytest.{member}")).map(String::from);
        directly.or_else(|| Some(format!("{}.{member}", named("pytest")?)))
    }

    fn dotted(&self, code: Code, node: Node) -> Option<String> {
        match node.kind() {
            "attribute" => Some(self.dotted(code, field(node, "object")?)? + "." + code.of(field(node, "attribute")?)),
            "identifier" => match self.bindings.get(code.of(node)) {
                Some(binding) => (binding.at < node.start_byte()).then(|| binding.target.clone()),
                None => Some(format!("builtins.{}", code.of(node))),
            },
            _ => None,
        }
    }
}

/// What an expression calls, or the expression itself.
pub fn callee(expression: Node) -> Node {
    let expression = bare(expression);
    if expression.kind() == "call" { field(expression, "function").unwrap_or(expression) } else { expression }
}

/// The marks in the value of `pytestmark` or `marks=`.
pub fn elements(value: Node) -> Vec<Node> {
    if matches!(bare(value).kind(), "list" | "tuple" | "expression_list") { items(bare(value)) } else { vec![value] }
}

fn meaning(dotted: &str) -> Meaning {
    match dotted.split('.').collect::<Vec<_>>()[..] {
        ["pytest", "mark", "rr" | "requirements"] => Meaning::Marker,
        ["pytest", "mark", "rr" | "requirements", ..] | ["pytest", "mark"] => Meaning::Unknown,
        ["pytest", "mark", "parametrize"] => Meaning::Parametrize,
        ["pytest", "param"] => Meaning::Param,
        ["pytest", "fixture" | "yield_fixture"] | ["pytest_asyncio", "fixture"] => Meaning::Fixture,
        ["tracelock", .., "verifies"] => Meaning::Verifies,
        ["builtins", "staticmethod" | "classmethod"] => Meaning::Descriptor,
        ["builtins", "property"] | ["tracelock", .., "implements"] => Meaning::Harmless,
        ["pytest" | "unittest" | "mock", _, ..] => Meaning::Harmless,
        _ => Meaning::Unknown,
    }
}
