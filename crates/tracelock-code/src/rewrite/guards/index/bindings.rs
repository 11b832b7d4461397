//! The statements and expressions that bind names, other than `def` and `class`.

use foldhash::HashSet;
use tracelock_core::Text;
use tree_sitter::Node;

use super::facts::{Binding, Import, Kind, Store, Value};
use super::syntax::{dotted, is_literal, line, parts};
use super::walk::Walk;

const GLOBAL: &str = "`global`";

impl<'a> Walk<'a> {
    /// Records what `node` binds and queues the rest of it. False if it is of no kind that binds.
    pub fn binds(&mut self, node: Node<'a>, kind: &str) -> bool {
        let field = |name| node.child_by_field_name(name);
        let (target, how, value) = match kind {
            // An annotation alone binds nothing.
            "assignment" if field("right").is_none() => return true,
            "assignment" => (field("left"), "an assignment", self.value(field("right"))),
            "augmented_assignment" => {
                let value = if field("right").is_some_and(is_literal) { Value::Literal } else { Value::Unknown };
                (field("left"), "an augmented assignment", value)
            }
            "named_expression" => (field("name"), "`:=`", self.value(field("value"))),
            "for_statement" => (field("left"), "`for`", Value::Unknown),
            "as_pattern" | "except_clause" => (field("alias"), "`as`", Value::Unknown),
            "type_alias_statement" => (field("left"), "`type`", Value::Unknown),
            "delete_statement" => (parts(node).next(), "`del`", Value::Literal),
            "case_pattern" => (Some(node), "a `match` capture", Value::Unknown),
            "global_statement" => {
                parts(node).for_each(|name| self.bind(name, GLOBAL, Value::Unknown));
                return true;
            }
            "import_statement" | "import_from_statement" => {
                self.import(node);
                return true;
            }
            _ => return false,
        };
        target.into_iter().for_each(|target| self.assign(target, how, value.clone()));
        if kind != "case_pattern" {
            self.queue(parts(node).filter(|part| Some(*part) != target));
        }
        true
    }

    pub fn bind(&mut self, name: Node, how: &'static str, value: Value<'a>) {
        let binding = Binding { name: self.text_of(name), line: line(name), origin: self.place.scope, how, value };
        self.scope().bindings.push(binding);
    }

    /// Moves the names that are the module's to it, and sorts all.
    pub fn settle_bindings(&mut self) {
        let [module, scopes @ ..] = &mut self.scopes[..] else { return };
        for scope in scopes {
            let globals: HashSet<_> = scope.bindings.iter().filter(|it| it.how == GLOBAL).map(|it| it.name).collect();
            let is_main = scope.kind == Kind::MainBlock;
            module.bindings.extend(scope.bindings.extract_if(.., |it| is_main || globals.contains(it.name)));
        }
        for scope in &mut self.scopes {
            scope.bindings.sort_by_key(|binding| (binding.name, binding.line));
        }
    }

    fn value(&self, node: Option<Node<'a>>) -> Value<'a> {
        let next = |node: &Node<'a>| node.child_by_field_name("right").filter(|_| node.kind() == "assignment");
        match std::iter::successors(node, next).last().map(|node| (node, dotted(node, self.text))) {
            Some((_, (name, None))) => Value::Alias(name),
            Some((node, _)) if is_literal(node) => Value::Literal,
            _ => Value::Unknown,
        }
    }

    fn assign(&mut self, target: Node<'a>, how: &'static str, value: Value<'a>) {
        let mut targets = vec![(target, value)];
        while let Some((node, value)) = targets.pop() {
            match node.kind() {
                // What is deleted is what the name held.
                "identifier" if how == "`del`" => self.bind(node, how, Value::Alias(dotted(node, self.text).0)),
                "identifier" => self.bind(node, how, value),
                "attribute" => {
                    let (Some(object), Some(name)) = (parts(node).next(), parts(node).last()) else { continue };
                    // A true `__test__` makes a test of any function.
                    let marks_test = self.text_of(name) == "__test__"
                        && node.parent().is_some_and(|it| !self.text_of(it).ends_with("False"));
                    let (line, is_literal) = (line(node), matches!(value, Value::Literal) && !marks_test);
                    let store = Store { line, object: self.text_of(object), name: self.text_of(name), is_literal };
                    self.scope().stores.push(store);
                    self.queue([object]);
                }
                "subscript" => self.queue([node]),
                // In a `match`, these name a constant, a class or a keyword.
                "dotted_name" if node.named_child_count() > 1 => {}
                "class_pattern" | "keyword_pattern" => {
                    targets.extend(parts(node).skip(1).map(|it| (it, Value::Unknown)))
                }
                _ => targets.extend(parts(node).map(|part| (part, Value::Unknown))),
            }
        }
    }

    fn import(&mut self, node: Node<'a>) {
        let text = self.text;
        let module_name = |node: Node| {
            text[node.byte_range()].chars().filter(|it| !it.is_whitespace() && *it != '\\').collect::<Text>()
        };
        let from = node.child_by_field_name("module_name");
        for item in parts(node).filter(|part| Some(*part) != from) {
            let name = item.child_by_field_name("name").unwrap_or(item);
            let alias = item.child_by_field_name("alias");
            let (module, member) = (module_name(from.unwrap_or(name)), from.map(|_| self.text_of(name)));
            let bound = alias.or_else(|| name.named_child(0)).unwrap_or(name);
            let value = match (member, alias) {
                (Some(member), _) => Value::Member(module.clone(), member),
                (None, Some(_)) => Value::Module(module.clone()),
                (None, None) => Value::Module(self.text_of(bound).into()),
            };
            self.bind(bound, "an import", value);
            self.scope().imports.push(Import { line: line(item), module, member });
        }
    }
}
