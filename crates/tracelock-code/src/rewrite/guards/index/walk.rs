//! The one walk of a file's syntax tree. It keeps its own stack, as expressions can nest very deeply.

use tree_sitter::Node;

use super::facts::{Base, Kind, Role, Scope, Use, Value};
use super::syntax::{dotted, is_main_check, line, parts};
use crate::python::{PytestNames, Source};

/// The bodies of the functions that `skipped` takes for tests are left empty.
pub fn scopes<'a>(source: &'a Source, skipped: Option<&'a PytestNames>) -> Vec<Scope<'a>> {
    let mut walk = Walk {
        skipped,
        text: &source.text,
        scopes: vec![Scope { line: 1, ..Scope::default() }],
        pending: vec![(source.tree.root_node(), Place::default())],
        place: Place::default(),
    };
    while let Some((node, place)) = walk.pending.pop() {
        walk.place = place;
        walk.visit(node);
    }
    walk.settle_bindings();
    walk.scopes
}

#[derive(Clone, Copy, Default)]
pub struct Place {
    pub scope: usize,
    is_in_block: bool,
}

pub struct Walk<'a> {
    pub text: &'a str,
    pub scopes: Vec<Scope<'a>>,
    pub place: Place,
    pending: Vec<(Node<'a>, Place)>,
    skipped: Option<&'a PytestNames>,
}

impl<'a> Walk<'a> {
    pub fn scope(&mut self) -> &mut Scope<'a> {
        &mut self.scopes[self.place.scope]
    }

    pub fn text_of(&self, node: Node) -> &'a str {
        &self.text[node.byte_range()]
    }

    pub fn queue(&mut self, nodes: impl IntoIterator<Item = Node<'a>>) {
        self.pending.extend(nodes.into_iter().map(|node| (node, self.place)));
    }

    fn visit(&mut self, node: Node<'a>) {
        let field = |name| node.child_by_field_name(name);
        match node.kind() {
            "identifier" | "attribute" => self.read(node, Role::Value),
            "integer" => {}
            "string" if !self.text_of(node).contains('{') => {}
            // An annotation without a call runs nothing.
            "type" if !self.text_of(node).contains('(') => {}
            "call" => {
                field("function").into_iter().for_each(|function| self.read(function, Role::Called(node)));
                self.queue(field("arguments"));
            }
            "subscript" => {
                let role = field("subscript").map_or(Role::Value, Role::Indexed);
                field("value").into_iter().for_each(|value| self.read(value, role));
                self.queue(parts(node).skip(1));
            }
            "comparison_operator" => parts(node).for_each(|operand| self.read(operand, Role::Compared)),
            "keyword_argument" | "default_parameter" => self.queue(field("value")),
            "for_in_clause" => self.queue(parts(node).skip(1)),
            "decorated_definition" => field("definition").into_iter().for_each(|it| self.define(it, Some(node))),
            "function_definition" | "class_definition" => self.define(node, None),
            "if_statement"
                if self.place.scope == 0 && field("condition").is_some_and(|it| is_main_check(it, self.text)) =>
            {
                self.open(Scope { kind: Kind::MainBlock, line: line(node), ..Scope::default() }, field("consequence"));
                self.place.is_in_block = true;
                self.queue(parts(node).skip(2));
            }
            kind => {
                self.place.is_in_block |= matches!(
                    kind,
                    "if_statement"
                        | "try_statement"
                        | "with_statement"
                        | "for_statement"
                        | "while_statement"
                        | "match_statement"
                );
                if !self.binds(node, kind) {
                    self.queue(parts(node));
                }
            }
        }
    }

    pub fn read(&mut self, node: Node<'a>, role: Role<'a>) {
        let (name, start) = dotted(node, self.text);
        self.queue(start);
        if start.is_none() || name.len() > 1 {
            self.scope().uses.push(Use { line: line(node), name, role });
        }
    }

    fn open(&mut self, scope: Scope<'a>, body: Option<Node<'a>>) -> usize {
        let index = self.scopes.len();
        let place = Place { scope: index, is_in_block: scope.kind == Kind::MainBlock };
        self.scopes.push(Scope { parent: self.place.scope, is_in_block: self.place.is_in_block, ..scope });
        self.scope().children.push(index);
        self.pending.extend(body.map(|body| (body, place)));
        index
    }

    fn define(&mut self, node: Node<'a>, decorated: Option<Node<'a>>) {
        let field = |name| node.child_by_field_name(name);
        let Some(name) = field("name") else { return };
        let kind = if node.kind() == "class_definition" { Kind::Class } else { Kind::Function };
        let mut scope = Scope { kind, name: self.text_of(name), line: line(node), ..Scope::default() };
        let decorators = decorated.into_iter().flat_map(parts).filter(|part| part.kind() == "decorator");
        for decorator in decorators.flat_map(parts) {
            scope.decorators.push(dotted(decorator.child_by_field_name("function").unwrap_or(decorator), self.text).0);
            self.queue([decorator]);
        }
        scope.bases = field("superclasses").into_iter().flat_map(parts).filter_map(|base| self.base(base)).collect();
        self.queue(field("return_type"));
        scope.is_skipped =
            kind == Kind::Function && self.skipped.is_some_and(|names| names.is_test_function(scope.name));
        let body = field("body").filter(|_| !scope.is_skipped);
        let index = self.open(scope, body);
        self.bind(name, "a definition", Value::Definition(index));
        for (position, parameter) in field("parameters").into_iter().flat_map(parts).enumerate() {
            self.queue(["value", "type"].iter().filter_map(|it| parameter.child_by_field_name(it)));
            let name = std::iter::successors(Some(parameter), |node| node.named_child(0)).last().unwrap_or(parameter);
            if position == 0 {
                self.scopes[index].first_parameter = self.text_of(name);
            }
            let outer = std::mem::replace(&mut self.place.scope, index);
            self.bind(name, "a parameter", Value::Unknown);
            self.place.scope = outer;
        }
    }

    fn base(&mut self, node: Node<'a>) -> Option<Base<'a>> {
        let named = match node.kind() {
            "keyword_argument" | "dictionary_splat" => {
                self.queue([node]);
                return None;
            }
            "call" => {
                self.queue([node]);
                node.child_by_field_name("function")?
            }
            kind => {
                let named = if kind == "subscript" { node.child_by_field_name("value")? } else { node };
                self.read(named, Role::Base);
                named
            }
        };
        let name = dotted(named, self.text).0;
        Some(Base { line: line(node), text: self.text_of(node), name, is_call: node.kind() == "call" })
    }
}
