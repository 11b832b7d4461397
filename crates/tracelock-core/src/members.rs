//! An entity's verification set: the cases that it holds, and those that it expects but did not get.

use std::borrow::Cow;

use crate::attribute::{Attribution, Stake};
use crate::evidence::{Case, CaseId, ReportFile, Stamp, Status, TestResult};
use crate::model::{Claim, ClaimId, ConfigurationId, EntityId, Model};
use crate::order::natural;
use crate::policy::Level;
use crate::{key, named_enum};

named_enum! {
    pub enum State {
        Passed = "passed",
        Skipped = "skipped",
        /// The target did not run.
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
    /// Empty for a claim that has no target and picked nothing.
    pub target: &'a str,
    /// `None` for a pattern or a whole target that picked nothing.
    pub path: Option<&'a str>,
    pub case: Option<CaseId>,
    pub via: Via,
    pub claim: Option<ClaimId>,
    pub state: State,
    /// The case exists and counts for the entity.
    pub owned: bool,
    pub level: Level<'a>,
    /// Its claim sets the level, so no result can provide more.
    pub level_is_claimed: bool,
    pub stale: bool,
    pub flaky: bool,
    /// A literal claim or the lock names it, so its disappearance would be noticed.
    pub pinned: bool,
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

    pub fn key(&self) -> Option<String> {
        self.path.map(|path| key::join(self.target, path))
    }

    pub fn selector(&self, model: &'a Model) -> Cow<'a, str> {
        self.claim.map_or(Cow::Borrowed(self.via.name()), |id| model.claim(id).matcher.written())
    }

    /// Its key or, where it names no case, the claim.
    pub fn describe(&self, model: &Model) -> String {
        self.key().or_else(|| self.claim.map(|id| model.claim(id).describe())).unwrap_or_default()
    }
}

/// Whether a stamp differs from the build under test on a key that both have.
pub fn is_stale(stamps: &[Stamp], current_build: &[Stamp]) -> bool {
    stamps.iter().any(|(key, value)| current_build.iter().any(|(wanted, current)| wanted == key && current != value))
}

impl<'a> Attribution<'a> {
    /// The set of `entity`, by target, path, selector and via.
    pub fn members(&self, entity: EntityId, configuration: Option<ConfigurationId>) -> Vec<Member<'a>> {
        let model = self.model;
        let held = self.held.get(entity.index());
        let mut members = Vec::with_capacity(held.len());
        let present = |claim: ClaimId| model.claim(claim).group.presence.includes(configuration);
        for &id in held {
            let stakes = self.decision(id).stakes.iter().filter(|stake| stake.entity == entity);
            let held = stakes.filter(|stake| stake.claim.is_none_or(present));
            let views = held.map(|&stake| self.held_member(id, stake, configuration));
            members.extend(views.reduce(|first, other| if other.state > first.state { other } else { first }));
        }

        let idle = self.idle_claims.get(entity.index()).iter().copied().filter(|&claim| present(claim));
        members.extend(idle.map(|claim| self.idle_member(model.claim(claim))));
        for expected in self.pins.expected_of(entity) {
            let state = if expected.case.is_some() { State::Moved } else { self.absent_state(expected.target) };
            let member =
                Member::new(expected.target, Some(&expected.entry.path), Via::Lock, state, self.level(None, None));
            members.push(self.marked_by_lane(Member { case: expected.case, ..member }));
        }
        if members.iter().any(|member| member.case.is_none() || member.via == Via::Lock) {
            // A stable sort, so that a claim stays ahead of the lock entry for the same case.
            members.sort_by(|a, b| {
                let by_path = || natural(a.path.unwrap_or_default(), b.path.unwrap_or_default());
                let by_selector = || natural(&a.selector(model), &b.selector(model));
                natural(a.target, b.target)
                    .then_with(by_path)
                    .then_with(|| if a.path.is_none() { by_selector() } else { std::cmp::Ordering::Equal })
            });
            members.dedup_by(|b, a| a.path.is_some() && (a.target, a.path) == (b.target, b.path));
        }
        members
    }

    fn held_member(&self, id: CaseId, stake: Stake, configuration: Option<ConfigurationId>) -> Member<'a> {
        let case: &'a Case = &self.evidence[id];
        let target = &self.evidence[case.target];
        let claim = stake.claim.map(|id| self.model.claim(id));
        let rigs = claim.map_or(&[][..], |claim| &claim.group.rigs);
        let wanted = configuration.map(|id| &self.model.configurations[id.0 as usize]);
        let results = case.results().iter().filter(|result| {
            result.facts.configuration.as_ref().zip(wanted).is_none_or(|(named, wanted)| named == wanted)
                && (rigs.is_empty() || result.facts.rig.as_ref().is_some_and(|rig| rigs.contains(rig)))
        });
        let result = results.clone().next();
        let every_rig = rigs.iter().all(|rig| results.clone().any(|result| result.facts.rig.as_ref() == Some(rig)));
        let quarantined = self.decision(id).quarantine.is_some();
        let state = match result {
            _ if quarantined => State::Quarantined,
            _ if target.is_tainted() => State::Error,
            Some(result) if every_rig || result.status != Status::Passed => result.status.into(),
            _ => State::NotRun,
        };

        let mut stamps = Cow::Borrowed(result.map_or(&[][..], |result| &result.facts.stamps));
        results.clone().skip(1).for_each(|other| stamps.to_mut().extend_from_slice(&other.facts.stamps));
        let passed = state == State::Passed;
        let level = self.level(results.clone().find_map(|result| result.facts.level.as_deref()), claim);
        let via = if claim.is_some() { Via::Model } else { Via::Tag };
        let file = result.map(|result| &self.evidence[result.report]);
        let other_build = passed && is_stale(&stamps, &self.options.current_build);
        let expired = results.clone().map(|result| &self.evidence[result.report]).filter(|file| passed && file.expired);
        let feed_of = |file: &ReportFile| self.evidence.feed(file.feed.as_deref()?);
        let lane = &self.options.lane;
        let out_of_lane = match state {
            State::Skipped => {
                file.and_then(feed_of).is_some_and(|feed| feed.skips_run_elsewhere)
                    && self.evidence.feeds.iter().any(|feed| lane.excludes(feed) && !feed.is_whole())
            }
            _ => {
                let is_elsewhere = |file| feed_of(file).is_some_and(|feed| lane.excludes(feed));
                !other_build && expired.clone().next().is_some() && expired.clone().all(is_elsewhere)
            }
        };
        Member {
            out_of_lane,
            case: Some(id),
            claim: stake.claim,
            owned: !quarantined,
            stale: other_build || expired.clone().next().is_some(),
            flaky: passed && result.is_some_and(|result| result.flaky),
            pinned: claim.is_some_and(|claim| claim.matcher.named_case().is_some())
                || self.pins.entry(id).is_some_and(|entry| entry.owners.contains(&self.model[stake.entity].id)),
            stamps,
            result,
            ..Member::new(&target.label, Some(&case.path), via, state, level)
        }
    }

    fn idle_member(&self, claim: Claim<'a>) -> Member<'a> {
        let state = match claim.target() {
            Some(target) => self.absent_state(target),
            None if self.evidence.files.is_empty() => State::NotRun,
            None => State::Missing,
        };
        let (target, path) = (claim.target().unwrap_or_default(), claim.matcher.named_case());
        let member = Member::new(target, path, Via::Model, state, self.level(None, Some(claim)));
        self.marked_by_lane(Member {
            level_is_claimed: claim.level().is_some(),
            claim: Some(claim.id),
            pinned: path.is_some(),
            ..member
        })
    }

    fn absent_state(&self, target: &str) -> State {
        match self.evidence.target(target) {
            None => State::NotRun,
            Some(target) if self.evidence.broke_down(target) => State::Error,
            Some(_) => State::Missing,
        }
    }

    fn marked_by_lane(&self, member: Member<'a>) -> Member<'a> {
        let (lane, feed) = (&self.options.lane, self.evidence.feed_of_target(member.target));
        let out_of_lane = match member.state {
            State::NotRun => !member.target.is_empty() && self.in_lane(member.target) == Some(false),
            State::Missing => feed.is_some_and(|feed| lane.excludes(feed) && !feed.is_whole()),
            _ => false,
        };
        Member { out_of_lane, ..member }
    }

    /// Whether the lane runs `target`; `None` if neither a list of targets nor a feed says.
    pub fn in_lane(&self, target: &str) -> Option<bool> {
        let lane = &self.options.lane;
        let by_feed =
            || self.evidence.feed_of_target(target).filter(|_| lane.name.is_some()).map(|feed| !lane.excludes(feed));
        lane.targets.as_ref().map(|targets| targets.contains(target)).or_else(by_feed)
    }

    /// Where the case and its claim disagree, the lower rank counts.
    pub fn level(&self, of_case: Option<&'a str>, claim: Option<Claim<'a>>) -> Level<'a> {
        let policy = &self.model.policy;
        match (of_case.map(|name| policy.level(name)), claim.and_then(|claim| claim.level()).map(|n| policy.level(n))) {
            (Some(case), Some(claim)) if claim.rank.is_some() && claim.rank < case.rank => claim,
            (Some(level), _) | (None, Some(level)) => level,
            (None, None) => policy.level(&policy.default_provided_level),
        }
    }
}
