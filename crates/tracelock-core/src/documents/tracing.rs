//! What came of holding a model's quotes against its documents.

use super::{Keyword, Summary};
use crate::findings::Finding;
use crate::model::EntityId;
use crate::source::Span;
use crate::{Assessment, named_enum, verdict::Verdict};

named_enum! {
    pub enum UnitStatus {
        /// A requirement in scope quotes it.
        Supported = "supported",
        /// Only unsupported ones do.
        Unsupported = "unsupported",
        /// Only a part of it is quoted.
        Partial = "partial",
        Uncovered = "uncovered",
    }
}

#[derive(Debug)]
pub struct TracedUnit {
    /// The first source that has it in scope, as a position among the model's.
    pub source: usize,
    pub location: String,
    pub text: String,
    pub keyword: Option<Keyword>,
    pub status: UnitStatus,
    /// The requirements that account for it, in order.
    pub claimants: Vec<EntityId>,
    /// Those that quote a part of it, or quote it while they are drafts.
    pub others: Vec<EntityId>,
}

/// A quote whose text now stands where another selector leads.
#[derive(Debug)]
pub struct Move {
    pub entity: EntityId,
    pub span: Span,
    pub selector: String,
}

#[derive(Debug, Default)]
pub struct Tracing {
    /// False for the commands that leave documents aside.
    pub is_done: bool,
    pub units: Vec<TracedUnit>,
    /// For each source, the positions of the units in its scope.
    pub scopes: Vec<Vec<usize>>,
    /// For each requirement that has quotes, the units of those that hold.
    pub quoted: Vec<(EntityId, Vec<usize>)>,
    /// What is wrong with sources, scopes and quotes.
    pub faults: Vec<Finding>,
    pub moves: Vec<Move>,
}

impl TracedUnit {
    /// Whether it is supported, and all that supports it is VERIFIED.
    pub fn is_verified(&self, assessment: &Assessment) -> bool {
        let mut supporting = self.claimants.iter().filter(|&&id| assessment.model[id].is_in_scope());
        self.status == UnitStatus::Supported && supporting.all(|&id| assessment.verdict(id) == Verdict::Verified)
    }
}

impl Tracing {
    pub fn in_scope(&self, source: usize) -> impl Iterator<Item = &TracedUnit> + Clone {
        self.scopes[source].iter().map(|&unit| &self.units[unit])
    }

    /// For each keyword that the source has.
    pub fn by_keyword(&self, source: usize, assessment: Option<&Assessment>) -> Vec<(Keyword, Summary)> {
        let of = |keyword| Summary::of(self.in_scope(source).filter(|unit| unit.keyword == Some(keyword)), assessment);
        Keyword::ALL.iter().map(|&keyword| (keyword, of(keyword))).filter(|(_, summary)| summary.total > 0).collect()
    }
}
