//! An entity's verification set: the cases that it holds, and those that it expects but did not get.

mod set;

use std::borrow::Cow;

use crate::evidence::{CaseId, Stamp, Status, TestResult};
use crate::model::{ClaimId, EntityId, Model};
use crate::policy::{Flaky, Level, Policy};
use crate::selector::Matcher;
use crate::{key, named_enum};

named_enum! {
    pub enum State {
        Passed = "passed",
        Skipped = "skipped",
        /// The target did not run, or the case did not in this configuration or on a rig that it needs.
        NotRun = "not-run",
        /// The target ran without the case.
        Missing = "missing",
        /// The lock expects the case here, but it now counts for someone else, or for nobody.
        Moved = "moved",
        Failed = "failed",
        /// The case ended in an error, or its target's run did.
        Error = "error",
        Quarantined = "quarantined",
    }
}

impl State {
    pub fn is_absent(self) -> bool {
        matches!(self, Self::Missing | Self::NotRun)
    }
}

impl From<Status> for State {
    fn from(status: Status) -> Self {
        [Self::Passed, Self::Skipped, Self::Failed, Self::Error][status as usize]
    }
}

named_enum! {
    /// What makes a case a member.
    pub enum Via {
        Lock = "lock",
        Model = "model",
        Tag = "tag",
    }
}

#[derive(Clone, Debug)]
pub struct Member<'a> {
    /// Empty for an absent case of a test or of a coverage lock, which name no target.
    pub target: &'a str,
    /// `None` for a pattern, a whole target or the claim of a test that picked nothing.
    pub path: Option<&'a str>,
    pub case: Option<CaseId>,
    pub via: Via,
    pub claim: Option<ClaimId>,
    /// The test that holds the claim.
    pub test: Option<EntityId>,
    /// The rig on which it has no result, although it needs one.
    pub rig: Option<&'a str>,
    pub state: State,
    /// The case exists and counts for the entity.
    pub owned: bool,
    pub level: Level<'a>,
    /// Its claim sets the level, so no result can provide more.
    pub level_is_claimed: bool,
    pub stale: bool,
    /// It is stale because the text that it was stored under has changed.
    pub reworded: bool,
    /// It is stale because it is tagged with this version, which is not the entity's.
    pub version: Option<&'a str>,
    pub flaky: bool,
    /// A literal claim or the lock names it, so its disappearance would be noticed.
    pub pinned: bool,
    /// Its claim picks from all evidence, and no lock says how much. Any lost file may have held more of it.
    pub open_ended: bool,
    /// What it lacks is for another lane to provide.
    pub out_of_lane: bool,
    pub stamps: Cow<'a, [Stamp]>,
    /// The result that decides its state.
    pub result: Option<&'a TestResult>,
}

impl<'a> Member<'a> {
    /// A member about which nothing but its state is known yet.
    pub fn new(target: &'a str, path: Option<&'a str>, via: Via, state: State, level: Level<'a>) -> Self {
        Self {
            target,
            path,
            case: None,
            via,
            claim: None,
            test: None,
            rig: None,
            reworded: false,
            version: None,
            open_ended: false,
            state,
            owned: false,
            level,
            level_is_claimed: false,
            stale: false,
            flaky: false,
            pinned: via == Via::Lock,
            out_of_lane: false,
            stamps: Cow::Borrowed(&[]),
            result: None,
        }
    }

    /// Whether it keeps its set from being verified.
    pub fn is_open(&self, policy: &Policy) -> bool {
        self.state != State::Passed || self.stale || (self.flaky && policy.flaky >= Flaky::UnderVerify)
    }

    pub fn key(&self) -> Option<String> {
        self.path.map(|path| if self.target.is_empty() { path.into() } else { key::join(self.target, path) })
    }

    pub fn selector(&self, model: &'a Model) -> Cow<'a, str> {
        self.claim.map_or(Cow::Borrowed(self.via.name()), |id| model.claim(id).matcher.written())
    }

    /// Its key or, where it names no case, the claim.
    pub fn describe(&self, model: &Model) -> String {
        let of_claim = |id| match (model.claim(id), self.test) {
            (claim, Some(test)) if *claim.matcher == Matcher::Tagged => model[test].id.to_string(),
            (claim, Some(test)) => format!("{} of {}", claim.describe(), model[test].id),
            (claim, None) => claim.describe(),
        };
        let what = self.key().or_else(|| self.claim.map(of_claim)).unwrap_or_default();
        self.rig.map(|rig| format!("{what} on {rig}")).unwrap_or(what)
    }
}

/// Whether a stamp differs from the build under test on a key that both have.
pub fn is_stale(stamps: &[Stamp], current_build: &[Stamp]) -> bool {
    stamps.iter().any(|(key, value)| current_build.iter().any(|(wanted, current)| wanted == key && current != value))
}
