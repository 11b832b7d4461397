//! Sorts the marks of each scope into declarations, harmless marks and those that may hide ids.

use foldhash::{HashMap, HashSet};
use tree_sitter::Node;

use super::imports::elements;
use super::{Axis, Declaration, Kind, Meaning, Outline, Scope};
use crate::rewrite::code::{Arguments, ancestors, bare, field, first_item};
use crate::rewrite::refusals::{hidden_ids, parameter_marker, shared_line, two_levels};

impl<'a> Outline<'a> {
    pub(super) fn read_marks(&mut self, pytestmarks: &[(usize, Node<'a>)]) {
        for scope in 0..self.scopes.len() {
            for decorator in self.scopes[scope].decorators.clone().into_iter().rev() {
                first_item(decorator).into_iter().for_each(|mark| self.read_mark(scope, mark, decorator, 1));
            }
        }
        let (mut marked, mut read) = (HashSet::default(), HashSet::default());
        for &(scope, statement) in pytestmarks.iter().filter(|(scope, _)| marked.insert(*scope)) {
            read.insert(statement.start_byte());
            let declared = self.scopes[scope].declarations.len();
            if let Some(value) = first_item(statement).and_then(|assignment| field(assignment, "right")) {
                self.read_list(scope, value, statement);
            }
            if self.scopes[scope].declarations.len() > declared {
                self.scopes[scope].unreadable.extend(shared_line::check(self.code, statement));
            }
        }
        let definitions = self.scopes.iter().enumerate().map(|(index, scope)| (scope.node.id(), index)).collect();
        let (code, module) = (self.code, self.scopes[0].node);
        for name in code.identifiers(module, "pytestmark").filter(|name| !read.contains(&name.start_byte())) {
            let is_attribute = name.parent().is_some_and(|parent| field(parent, "attribute") == Some(name));
            let scope = if is_attribute { 0 } else { self.around(name, &definitions) };
            let scope = if self.scopes[scope].kind == Kind::Class { scope } else { 0 };
            self.scopes[scope].hidden.push(hidden_ids::pytestmark(code, name));
        }
        for argument in code.identifiers(module, "marks").filter_map(|name| name.parent()) {
            self.note_parameter_marks(argument, &definitions);
        }
        (0..self.scopes.len()).for_each(|scope| self.check_levels(scope));
    }

    /// Gives each element of a function's `parametrize` list a scope. Returns the first.
    pub fn expand(&mut self, function: usize, axis: &Axis<'a>) -> usize {
        let first = self.scopes.len();
        for &element in &axis.elements {
            let scope = self.scopes.len();
            self.scopes.push(Scope::new(Kind::Parameters, "", Some(function), element));
            if self.imports.meaning(self.code, element) == Meaning::Param
                && let Some(marks) = Arguments::of(self.code, bare(element)).keyword("marks")
            {
                self.read_list(scope, marks, marks.parent().unwrap_or(marks));
                self.check_levels(scope);
            }
        }
        first
    }

    fn check_levels(&mut self, scope: usize) {
        let refusal = two_levels::check(self, scope);
        self.scopes[scope].unreadable.extend(refusal);
    }

    fn read_list(&mut self, scope: usize, value: Node<'a>, holder: Node<'a>) {
        let marks = elements(value);
        marks.iter().for_each(|mark| self.read_mark(scope, *mark, holder, marks.len()));
    }

    fn read_mark(&mut self, scope: usize, mark: Node<'a>, holder: Node<'a>, of: usize) {
        let (meaning, scope) = (self.imports.meaning(self.code, mark), &mut self.scopes[scope]);
        match meaning {
            Meaning::Verifies if holder.kind() != "decorator" => scope.hidden.push(hidden_ids::mark(self.code, mark)),
            Meaning::Marker | Meaning::Verifies => {
                match Declaration::read(self.code, mark, holder, of, meaning == Meaning::Marker) {
                    Ok(declaration) => scope.declarations.push(declaration),
                    Err(refusal) => scope.unreadable.push(refusal),
                }
            }
            Meaning::Parametrize => scope.axes.push(bare(mark)),
            Meaning::Fixture => scope.is_collected = false,
            Meaning::Unknown => scope.hidden.push(hidden_ids::mark(self.code, mark)),
            Meaning::Param | Meaning::Descriptor | Meaning::Harmless => {}
        }
    }

    /// Looks at a `pytest.param(…, marks=…)` anywhere in the file.
    fn note_parameter_marks(&mut self, argument: Node<'a>, definitions: &HashMap<usize, usize>) {
        let (Some(call), Some(value)) = (ancestors(argument).nth(1), field(argument, "value")) else { return };
        if argument.kind() != "keyword_argument" || self.imports.meaning(self.code, call) != Meaning::Param {
            return;
        }
        // Parameters of a fixture, or those that a helper returns, may be any test's.
        let index = Some(self.around(call, definitions)).filter(|scope| self.scopes[*scope].is_collected).unwrap_or(0);
        let scope = &mut self.scopes[index];
        for mark in elements(value) {
            match self.imports.meaning(self.code, mark) {
                Meaning::Marker => {
                    let list = ancestors(call).find(|node| node.kind() != "parenthesized_expression");
                    let is_its_list = |axis: &Node<'a>| Axis::list(self.code, *axis).is_some_and(|it| Some(it) == list);
                    let axis = scope.axes.iter().position(is_its_list).filter(|_| scope.kind == Kind::Function);
                    match (axis, scope.marked_axis) {
                        (None, _) => scope.unreadable.push(parameter_marker::out_of_reach(self.code, mark)),
                        (_, Some(_)) if axis != scope.marked_axis => {
                            scope.unreadable.push(parameter_marker::in_two_lists(self.code, mark));
                        }
                        _ => scope.marked_axis = axis,
                    }
                }
                Meaning::Unknown | Meaning::Verifies => scope.hidden.push(hidden_ids::mark(self.code, mark)),
                _ => {}
            }
        }
    }

    /// The nearest scope whose body or decorators hold a node.
    fn around(&self, node: Node, definitions: &HashMap<usize, usize>) -> usize {
        let scope = |node: Node| definitions.get(&field(node, "definition").unwrap_or(node).id()).copied();
        ancestors(node).find_map(scope).unwrap_or(0)
    }
}
