//! Claims: the cases that the model expects.

use super::{ClaimId, ConfigurationId, EntityId};
use crate::Text;
use crate::selector::Matcher;
use crate::source::{Located, Span};

/// The configurations in which an entity or a claim exists.
#[derive(Clone, Debug, Default)]
pub struct Presence(Option<Box<[ConfigurationId]>>);

impl Presence {
    pub fn only(configurations: impl IntoIterator<Item = ConfigurationId>) -> Self {
        Self(Some(configurations.into_iter().collect()))
    }

    pub fn is_everywhere(&self) -> bool {
        self.0.is_none()
    }

    /// `None` stands for the single verdict of a model without configurations.
    pub fn includes(&self, configuration: Option<ConfigurationId>) -> bool {
        self.0.as_ref().zip(configuration).is_none_or(|(present, configuration)| present.contains(&configuration))
    }
}

/// Claims that were written together and share their terms.
#[derive(Clone, Debug, Default)]
pub struct ClaimGroup {
    /// Without a target the claims pick from all evidence. The model makes a valid label canonical.
    pub target: Option<Located<Text>>,
    pub matchers: Vec<Located<Matcher>>,
    /// The level of the cases that name none themselves.
    pub level: Option<Located<Text>>,
    /// The test that holds these claims. A case tagged with it counts for the entity.
    pub test: Option<Text>,
    pub presence: Presence,
    /// Each of these rigs must have a result; others are ignored. Empty means that the worst rig decides.
    pub rigs: Box<[Text]>,
}

impl ClaimGroup {
    pub(crate) fn is_unconditional(&self) -> bool {
        self.presence.is_everywhere() && self.rigs.is_empty()
    }
}

/// One selector, or one whole target, of one entity.
#[derive(Clone, Copy, Debug)]
pub struct Claim<'a> {
    pub id: ClaimId,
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
