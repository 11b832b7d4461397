//! The tree of arguments, requirements and tests under a safety goal.

use foldhash::HashMap;

use super::outcome::Outcome;
use crate::model::{EntityId, Field, Kind, Model, Relation, TestStatus};
use crate::verdict::Verdict;
use crate::{Assessment, named_enum};

/// What lies deeper is left out of the tree. A requirement's own verdict still covers it.
const MAX_DEPTH: usize = 50;

named_enum! {
    /// A node takes the worst of its children. Later is worse.
    pub enum Support {
        Supported = "supported",
        /// Its evidence has not passed.
        Unverified = "unverified",
        /// Nothing stands under it.
        Undeveloped = "undeveloped",
        /// It is not defined, or it is cited in a circle.
        Unresolved = "unresolved",
        Failing = "failing",
    }
}

#[derive(Debug)]
pub struct Node<'a> {
    pub id: &'a str,
    pub entity: Option<EntityId>,
    pub support: Support,
    /// Of a test.
    pub outcome: Option<Outcome>,
    pub assumptions: Vec<EntityId>,
    /// Empty for a node that the goal's tree has shown before.
    pub children: Vec<Self>,
    pub is_repeat: bool,
}

impl Model {
    /// Under the lens of a plan, only the goals that it demonstrates have all their requirements.
    pub fn goals_in_view(&self) -> impl Iterator<Item = EntityId> {
        let is_whole = |id: &EntityId| {
            self.lens.plan.is_none_or(|plan| self[plan].linked(Relation::Demonstrates).any(|it| it == *id))
        };
        self.of_kind(Kind::Goal).map(|(id, _)| id).filter(is_whole)
    }

    pub fn is_safety_goal(&self, id: EntityId) -> bool {
        self[id].kind == Kind::Goal && self[id].text(Field::Type) != Some("security")
    }
}

/// With `implicit`, the requirements that are derived from the goal stand under it although no argument cites them.
pub fn of<'a>(assessment: &Assessment<'a>, goal: EntityId, implicit: bool) -> Node<'a> {
    let tree = |implicit| Builder { assessment, implicit, seen: HashMap::default() }.node(goal, goal, 0);
    let shown = tree(implicit);
    // What is left out of the picture still counts against the goal.
    if implicit { shown } else { Node { support: shown.support.max(tree(true).support), ..shown } }
}

struct Builder<'b, 'a> {
    assessment: &'b Assessment<'a>,
    implicit: bool,
    seen: HashMap<EntityId, Support>,
}

impl<'a> Node<'a> {
    fn leaf(id: &'a str, entity: Option<EntityId>, support: Support) -> Self {
        Self { id, entity, support, outcome: None, assumptions: Vec::new(), children: Vec::new(), is_repeat: false }
    }
}

impl<'a> Builder<'_, 'a> {
    fn node(&mut self, id: EntityId, parent: EntityId, depth: usize) -> Node<'a> {
        let model = self.assessment.model;
        let (entity, leaf) = (&model[id], |support| Node::leaf(&model[id].id, Some(id), support));
        if entity.kind == Kind::Test {
            let outcome = self.assessment.outcome(id, parent, &model.lens);
            let support = match outcome {
                Outcome::Pass => Support::Supported,
                Outcome::Fail => Support::Failing,
                _ => Support::Unverified,
            };
            return Node { outcome: Some(outcome), ..leaf(support) };
        }
        if let Some(&support) = self.seen.get(&id) {
            return Node { is_repeat: true, ..leaf(support) };
        }
        let own = self.own_support(id);
        if depth == MAX_DEPTH {
            return leaf(own.unwrap_or(Support::Unresolved));
        }
        self.seen.insert(id, Support::Unresolved);
        let mut node = leaf(Support::Undeveloped);
        node.assumptions.extend(model.referrers(id, Relation::AppliesTo));
        for child in self.children_of(id) {
            match model[child].kind {
                Kind::Assumption if node.assumptions.contains(&child) => {}
                Kind::Assumption => node.assumptions.push(child),
                _ => node.children.push(self.node(child, id, depth + 1)),
            }
        }
        let undefined = entity.links(Relation::Cites).filter(|link| link.resolved.is_none());
        node.children.extend(undefined.map(|link| Node::leaf(&link.to, None, Support::Unresolved)));
        // A requirement's own verdict has weighed its tests, of which a draft does not count.
        let weighs = |child: &&Node| own.is_none() || child.outcome.is_none();
        let supports = node.children.iter().filter(weighs).map(|child| child.support).chain(own);
        node.support = supports.max().unwrap_or(Support::Undeveloped);
        self.seen.insert(id, node.support);
        node
    }

    /// `None` for a goal or an argument, which is only as good as what stands under it.
    fn own_support(&self, id: EntityId) -> Option<Support> {
        let (assessment, model) = (self.assessment, self.assessment.model);
        let is_bare = || {
            assessment.tally(id).members == 0
                && model.children(id).is_empty()
                && model.tests_of(id).all(|test| model[test].test_status() == TestStatus::Retired)
        };
        Some(match model[id].kind {
            Kind::Goal | Kind::Argument => return None,
            kind if !kind.is_judged() => Support::Unverified,
            _ => match assessment.verdict(id) {
                Verdict::Verified => Support::Supported,
                verdict if verdict.is_failure() => Support::Failing,
                _ if is_bare() => Support::Undeveloped,
                _ => Support::Unverified,
            },
        })
    }

    fn children_of(&self, id: EntityId) -> Vec<EntityId> {
        let model = self.assessment.model;
        let tests = model.tests_of(id).filter(|&test| model[test].test_status() != TestStatus::Retired);
        let mut children: Vec<_> = model.referrers(id, Relation::Supports).collect();
        children.extend(model[id].linked(Relation::Cites).filter(|&cited| model.lens.shows(cited)));
        children.extend(model.referrers(id, Relation::Serves).filter(|_| self.implicit));
        children.extend(tests.chain(model.children(id).iter().copied()));
        let mut seen = foldhash::HashSet::default();
        children.retain(|&child| seen.insert(child));
        children
    }
}
