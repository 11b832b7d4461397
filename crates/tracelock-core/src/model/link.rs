//! How entities refer to each other.

use super::{EntityId, Kind};
use crate::source::Span;
use crate::{Text, named_enum};

named_enum! {
    /// A variant's doc comment puts the link into words, between the two ids.
    pub enum Relation {
        /// satisfies
        Satisfies = "satisfies",
        /// is derived from
        Refines = "refines",
        /// mitigates
        Mitigates = "mitigates",
        /// is mitigated by
        MitigatedBy = "mitigated_by",
        /// is implemented by
        ImplementedBy = "implemented_by",
        /// is derived from the goal
        Serves = "serves",
        /// is derived from
        Assumes = "assumes",
        /// is related to
        Related = "related",
        /// is broken down in
        DecidedIn = "decided_in",
        /// verifies
        Verifies = "verifies",
        /// verifies the element
        Exercises = "exercises",
        /// runs on
        RunsOn = "runs_on",
        /// includes
        Includes = "test_cases",
        /// is for the configuration
        BoundTo = "configurations",
        /// demonstrates
        Demonstrates = "demonstrates",
        /// supports
        Supports = "supports",
        /// cites as evidence
        Cites = "evidence",
        /// applies to
        AppliesTo = "applies_to",
        /// satisfies
        Realises = "realises",
        /// is built on
        Structure = "structure",
        /// turns on
        Enables = "features",
        /// turns off
        Disables = "without",
        /// extends
        Extends = "extends",
        /// waives
        Waives = "requirement",
    }
}

impl Relation {
    /// The kinds that a link of this relation may name.
    pub fn points_to(self) -> &'static [Kind] {
        match self {
            Self::Satisfies => &[Kind::Need],
            Self::Refines | Self::Related | Self::ImplementedBy | Self::Verifies | Self::Waives => &[Kind::Requirement],
            Self::Mitigates => &[Kind::Risk],
            Self::MitigatedBy => &[Kind::Mitigation],
            Self::Serves => &[Kind::Goal],
            Self::Exercises => &[Kind::Component],
            Self::RunsOn => &[Kind::Environment],
            Self::Includes => &[Kind::Test],
            Self::BoundTo | Self::Extends => &[Kind::Configuration],
            Self::Demonstrates => &[Kind::Requirement, Kind::Goal, Kind::Argument],
            Self::Enables | Self::Disables => &[Kind::Feature],
            Self::Assumes
            | Self::DecidedIn
            | Self::Supports
            | Self::Cites
            | Self::AppliesTo
            | Self::Realises
            | Self::Structure => Kind::ALL,
        }
    }

    /// `requirement, goal or argument`.
    pub fn wanted(self) -> String {
        match self.points_to() {
            [first @ .., last] if !first.is_empty() => {
                format!("{} or {}", crate::text::listed(first.iter().map(|kind| kind.noun())), last.noun())
            }
            kinds => kinds[0].noun().into(),
        }
    }

    /// Whether verdicts roll up along it, or it only repeats a link that does.
    pub fn joins_verdicts(self) -> bool {
        self <= Self::ImplementedBy
    }

    /// Whether a link that leads nowhere could change a verdict or what a gate covers.
    pub fn must_resolve(self) -> bool {
        self.points_to() != Kind::ALL && self != Self::Disables
    }
}

#[derive(Clone, Debug)]
pub struct Link {
    pub relation: Relation,
    /// As written or, once resolved, the id.
    pub to: Text,
    /// The version of its target that it was written against.
    pub version: Option<Box<str>>,
    pub span: Span,
    /// Set by the model, if `to` is another entity of the right kind.
    pub resolved: Option<EntityId>,
}

impl Link {
    pub fn new(relation: Relation, to: Text, span: Span) -> Self {
        Self { relation, to, version: None, span, resolved: None }
    }
}
