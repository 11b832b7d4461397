//! Claims: the cases that the model expects.

use super::{ClaimId, EntityId};
use crate::Text;
use crate::selector::Matcher;
use crate::source::{Located, Span};

/// Claims that were written together and share their terms.
#[derive(Clone, Debug, Default)]
pub struct ClaimGroup {
    /// Only the claims of a test have none; they pick from all evidence. The model makes a valid label canonical.
    pub target: Option<Located<Text>>,
    pub matchers: Vec<Located<Matcher>>,
    /// The level of the cases that name none themselves.
    pub level: Option<Located<Text>>,
}

/// One selector, or one whole target, of one entity.
#[derive(Clone, Copy, Debug)]
pub struct Claim<'a> {
    pub id: ClaimId,
    /// Who holds it: a verifiable entity, or a test.
    pub entity: EntityId,
    pub group: &'a ClaimGroup,
    pub matcher: &'a Matcher,
    pub span: Span,
}

impl<'a> Claim<'a> {
    pub fn target(&self) -> Option<&'a str> {
        self.group.target.as_ref().map(|target| target.value.as_str())
    }

    pub fn level(&self) -> Option<&'a str> {
        self.group.level.as_ref().map(|level| level.value.as_str())
    }

    /// `"Pump::*" on //pump:test`, for messages.
    pub fn describe(&self) -> String {
        match (self.matcher, self.target()) {
            (Matcher::Whole, target) => format!("all of {}", target.unwrap_or("the evidence")),
            (matcher, Some(target)) => format!("\"{}\" on {target}", matcher.written()),
            (matcher, None) => format!("\"{}\"", matcher.written()),
        }
    }
}
