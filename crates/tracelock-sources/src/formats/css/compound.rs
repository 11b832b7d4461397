//! A compound selector, such as `p.note:nth-child(2)`, bound to one tree.

use selectors::attr::{AttrSelectorOperator, CaseSensitivity, ParsedAttrSelectorOperation, ParsedCaseSensitivity};
use selectors::parser::{AnPlusB, Component, NthSelectorData, NthType};

use super::join::{in_order, shorter};
use super::syntax::{Blank, Css, Word};
use super::{any_of, having};
use crate::formats::tree::{DOCUMENT, Id, Name, Tree};

pub struct Compound<'a> {
    tree: &'a Tree,
    /// The shortest index list that holds every match.
    pub candidates: &'a [Id],
    name: Option<Name>,
    position: Option<u32>,
    type_position: Option<u32>,
    tests: Vec<Test<'a>>,
}

enum Test<'a> {
    Never,
    Present(Name),
    Value(Name, AttrSelectorOperator, &'a str, CaseSensitivity),
    Nth(NthSelectorData),
    Root,
    Empty,
    Blank,
    In(Vec<Id>),
    NotIn(Vec<Id>),
}

impl<'a> Compound<'a> {
    pub fn new(tree: &'a Tree, parts: &'a [Component<Css>]) -> Result<Self, String> {
        let mut compound =
            Self { tree, candidates: tree.all(), name: None, position: None, type_position: None, tests: Vec::new() };
        for part in parts {
            let test = compound.test_for(part)?;
            if matches!(test, Some(Test::Never)) {
                compound.candidates = &[];
            }
            compound.tests.extend(test);
        }
        compound.narrow_by_place();
        Ok(compound)
    }

    pub fn all(&self) -> Vec<Id> {
        self.keep(self.candidates.to_vec())
    }

    /// Those of `elements` that match, in document order.
    pub fn keep(&self, mut elements: Vec<Id>) -> Vec<Id> {
        elements.retain(|&id| {
            self.name.is_none_or(|name| self.tree.element(id).name == name)
                && self.tests.iter().all(|test| test.passes(self.tree, id))
        });
        in_order(elements)
    }

    /// The children of `parent` that may match.
    pub fn among_children(&self, parent: Id) -> &'a [Id] {
        let nth = |list: &'a [Id], n: u32| list.get(n as usize - 1..n as usize).unwrap_or_default();
        match (self.position, self.name, self.type_position) {
            (Some(n), _, _) => nth(self.tree.children(parent), n),
            (None, Some(name), Some(n)) => nth(self.tree.children_named(parent, name), n),
            (None, Some(name), None) => self.tree.children_named(parent, name),
            (None, None, _) => self.tree.children(parent),
        }
    }

    fn test_for(&mut self, part: &'a Component<Css>) -> Result<Option<Test<'a>>, String> {
        use AttrSelectorOperator::{Equal, Includes};
        use CaseSensitivity::CaseSensitive;
        let tree = self.tree;
        Ok(Some(match part {
            Component::ExplicitUniversalType | Component::ExplicitAnyNamespace | Component::RelativeSelectorAnchor => {
                return Ok(None);
            }
            Component::LocalName(local) => {
                self.name = self.find(&local.name, &local.lower_name);
                return Ok(self.name.is_none().then_some(Test::Never));
            }
            Component::ID(id) => self.value(tree.names.find("id"), Equal, &id.0, CaseSensitive),
            Component::Class(class) => {
                self.narrow(tree.maybe_with_class(&class.0));
                self.value(tree.names.find("class"), Includes, &class.0, CaseSensitive)
            }
            Component::AttributeInNoNamespaceExists { local_name, local_name_lower } => {
                self.find(local_name, local_name_lower).map_or(Test::Never, Test::Present)
            }
            Component::AttributeInNoNamespace { local_name, operator, value, case_sensitivity } => {
                self.value(tree.names.find(&local_name.0), *operator, &value.0, self.case(*case_sensitivity))
            }
            // The parser puts names with capitals here.
            Component::AttributeOther(other) if other.namespace.is_none() => {
                let name = self.find(&other.local_name, &other.local_name_lower);
                match &other.operation {
                    ParsedAttrSelectorOperation::Exists => name.map_or(Test::Never, Test::Present),
                    ParsedAttrSelectorOperation::WithValue { operator, case_sensitivity, value } => {
                        self.value(name, *operator, &value.0, self.case(*case_sensitivity))
                    }
                }
            }
            Component::Nth(nth) => {
                match (nth.ty, nth.an_plus_b) {
                    (NthType::Child, AnPlusB(0, n @ 1..)) => self.position = Some(n.unsigned_abs()),
                    (NthType::OfType, AnPlusB(0, n @ 1..)) => self.type_position = Some(n.unsigned_abs()),
                    _ => {}
                }
                Test::Nth(*nth)
            }
            Component::Root | Component::Scope => {
                self.narrow(tree.children(DOCUMENT));
                Test::Root
            }
            Component::Empty => Test::Empty,
            Component::NonTSPseudoClass(Blank) => Test::Blank,
            Component::Is(list) | Component::Where(list) => Test::In(any_of(tree, list.slice())?),
            Component::Negation(list) => Test::NotIn(any_of(tree, list.slice())?),
            Component::Has(list) => {
                let sets: Result<Vec<_>, _> = list.iter().map(|relative| having(tree, &relative.selector)).collect();
                Test::In(in_order(sets?.concat()))
            }
            _ => return Err("namespaces and pseudo-elements are not supported".into()),
        }))
    }

    fn value(
        &mut self,
        name: Option<Name>,
        operator: AttrSelectorOperator,
        value: &'a str,
        case: CaseSensitivity,
    ) -> Test<'a> {
        let Some(name) = name else { return Test::Never };
        if operator == AttrSelectorOperator::Equal && case == CaseSensitivity::CaseSensitive {
            self.narrow(self.tree.maybe_with_value(name, value));
        }
        Test::Value(name, operator, value, case)
    }

    fn narrow_by_place(&mut self) {
        if self.candidates.len() <= 1 {
            return;
        }
        match (self.name, self.type_position) {
            (Some(name), Some(n)) => self.narrow(self.tree.at_type_position(name, n)),
            (Some(name), None) => self.narrow(self.tree.named(name)),
            (None, _) => {}
        }
        if let Some(n) = self.position {
            self.narrow(self.tree.at_position(n));
        }
    }

    fn narrow(&mut self, list: &'a [Id]) {
        self.candidates = shorter(self.candidates, list);
    }

    /// Names with capitals exist in HTML too, inside SVG.
    fn find(&self, name: &Word, lower: &Word) -> Option<Name> {
        let names = &self.tree.names;
        names.find(&name.0).or_else(|| names.find(&lower.0).filter(|_| self.tree.is_html))
    }

    fn case(&self, parsed: ParsedCaseSensitivity) -> CaseSensitivity {
        match parsed {
            ParsedCaseSensitivity::AsciiCaseInsensitive => CaseSensitivity::AsciiCaseInsensitive,
            ParsedCaseSensitivity::AsciiCaseInsensitiveIfInHtmlElementInHtmlDocument if self.tree.is_html => {
                CaseSensitivity::AsciiCaseInsensitive
            }
            _ => CaseSensitivity::CaseSensitive,
        }
    }
}

impl Test<'_> {
    fn passes(&self, tree: &Tree, id: Id) -> bool {
        let element = tree.element(id);
        match self {
            Self::Never => false,
            Self::Present(name) => tree.attribute(id, *name).is_some(),
            Self::Value(name, operator, wanted, case) => {
                tree.attribute(id, *name).is_some_and(|value| operator.eval_str(value, wanted, *case))
            }
            Self::Nth(nth) => {
                let rank = if nth.ty.is_of_type() { element.among_type } else { element.among_all };
                let position = if nth.ty.is_from_end() { rank.of + 1 - rank.position } else { rank.position };
                if nth.ty.is_only() { rank.of == 1 } else { in_series(nth.an_plus_b, position) }
            }
            Self::Root => element.parent == DOCUMENT,
            Self::Empty => tree.children(id).is_empty() && tree.text(id).is_empty(),
            Self::Blank => tree.text(id).trim_start().is_empty(),
            Self::In(set) => set.binary_search(&id).is_ok(),
            Self::NotIn(set) => set.binary_search(&id).is_err(),
        }
    }
}

/// In 64 bits, since a selector may hold any 32-bit number.
fn in_series(AnPlusB(step, first): AnPlusB, position: u32) -> bool {
    let (step, distance) = (i64::from(step), i64::from(position) - i64::from(first));
    if step == 0 { distance == 0 } else { distance % step == 0 && distance / step >= 0 }
}
