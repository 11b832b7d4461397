//! Puts a set together: the cases that an entity holds in one setting, and those that it expects in vain.

use std::borrow::Cow;

use super::{Member, State, Via, is_stale};
use crate::Text;
use crate::attribute::Attribution;
use crate::evidence::{CaseId, ReportFile, Status, TestResult};
use crate::lock::Expected;
use crate::model::{Claim, ClaimId, ConfigurationId, EntityId, Field, Kind, Lens, Relation};
use crate::order::natural;
use crate::policy::Level;
use crate::selector::Matcher;

/// One entity's set, in one configuration and through one lens.
struct Set<'s, 'a> {
    attribution: &'s Attribution<'a>,
    entity: EntityId,
    configuration: Option<ConfigurationId>,
    lens: &'s Lens,
}

impl<'a> Attribution<'a> {
    /// The set of `entity`, by target, path, selector and via. A test has a set too, with a case once for each of its
    /// claims that picks it.
    pub fn members(&self, entity: EntityId, configuration: Option<ConfigurationId>, lens: &Lens) -> Vec<Member<'a>> {
        Set { attribution: self, entity, configuration, lens }.members()
    }

    /// Whether `entity`, which is no test, is sure to have one set in all the configurations that it is part of.
    pub(crate) fn has_one_set(&self, entity: EntityId) -> bool {
        let (model, evidence) = (self.model, self.evidence);
        let mut results = self.held.get(entity.index()).iter().flat_map(|&id| evidence[id].results());
        let mut feeds = self.pins.expected_of(entity).filter_map(|it| evidence.feed_of_target(it.target));
        model.tests_of(entity).all(|test| model[test].presence.covers(&model[entity].presence))
            && results.all(|result| result.facts.configuration.is_none())
            && feeds.all(|feed| feed.configuration.is_none())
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

impl<'a> Set<'_, 'a> {
    fn members(&self) -> Vec<Member<'a>> {
        let Attribution { model, held, pins, .. } = self.attribution;
        let (held, picked) = (held.get(self.entity.index()), self.attribution.picked_by(self.entity));
        let mut members = Vec::with_capacity(held.len() + picked.len());
        let mut is_partial = false;
        let mut add = |id, claim: Option<ClaimId>| {
            let claim = claim.map(|id| model.claim(id));
            if claim.is_none_or(|claim| self.applies(claim.entity)) {
                let member = self.held_member(id, claim);
                is_partial |= member.is_none();
                members.extend(member);
            }
        };
        for &id in held {
            let stakes = self.attribution.decision(id).stakes.iter().filter(|stake| stake.entity == self.entity);
            stakes.for_each(|stake| add(id, stake.claim));
        }
        picked.iter().for_each(|&(id, claim)| add(id, Some(claim)));

        let mut absent = Vec::new();
        for holder in model.claim_holders(self.entity).filter(|&holder| self.applies(holder)) {
            self.add_absent(holder, &members, is_partial, &mut absent);
        }
        if model[self.entity].kind != Kind::Test {
            members.dedup_by(|later, first| {
                later.case == first.case && {
                    if (later.state, later.stale) > (first.state, first.stale) {
                        std::mem::swap(later, first);
                    }
                    true
                }
            });
        }
        let held_count = members.len();
        members.append(&mut absent);
        pins.expected_of(self.entity).for_each(|expected| self.add_expected(expected, &mut members));
        // What the lock expects of a test, it lists under the test's requirements.
        let verified = model[self.entity].linked(Relation::Verifies).filter(|_| held_count > 0);
        for expected in verified.flat_map(|id| pins.expected_of(id)).filter(|expected| expected.case.is_none()) {
            if model
                .claims_of(self.entity)
                .any(|it| *it.matcher != Matcher::Tagged && it.matcher.matches(expected.path))
            {
                self.add_expected(expected, &mut members);
            }
        }
        if members.len() > held_count {
            // A stable sort, so that a claim stays ahead of the lock entry for the same case.
            members.sort_by(|a, b| {
                let by_path = || natural(a.path.unwrap_or_default(), b.path.unwrap_or_default());
                let by_selector = || natural(&a.selector(model), &b.selector(model));
                natural(a.target, b.target)
                    .then_with(by_path)
                    .then_with(|| if a.path.is_none() { by_selector() } else { std::cmp::Ordering::Equal })
            });
            let is_repeat = |a: &Member, b: &Member| (a.target, a.path, a.rig) == (b.target, b.path, b.rig);
            members.dedup_by(|b, a| a.path.is_some() && !b.owned && is_repeat(a, b));
        }
        members
    }

    /// Whether the claims of `holder` count here.
    fn applies(&self, holder: EntityId) -> bool {
        let is_present = || self.attribution.model[holder].presence.includes(self.configuration);
        holder == self.entity || (self.lens.shows(holder) && is_present())
    }

    fn is_of_configuration(&self, named: Option<&Text>) -> bool {
        named.zip(self.attribution.model.configuration_name(self.configuration)).is_none_or(|(named, own)| named == own)
    }

    /// The results of a case that count here, worst first.
    fn results(&self, id: CaseId) -> impl Iterator<Item = &'a TestResult> + Clone {
        let Attribution { model, evidence, .. } = *self.attribution;
        evidence[id].results().iter().filter(move |result| {
            let is_of_rig = match (&result.facts.rig, self.lens.rigs.as_slice()) {
                (None, rigs) => rigs.is_empty(),
                (Some(rig), []) => result.status != Status::Passed || !model.is_unfit_rig(rig),
                (Some(rig), rigs) => rigs.contains(rig) && !model.is_unfit_rig(rig),
            };
            is_of_rig && self.is_of_configuration(result.facts.configuration.as_ref())
        })
    }

    /// `None` if the case has no result that counts here.
    fn held_member(&self, id: CaseId, claim: Option<Claim<'a>>) -> Option<Member<'a>> {
        let attribution = self.attribution;
        let Attribution { model, evidence, options, .. } = *attribution;
        let (case, results) = (&evidence[id], self.results(id));
        let (target, result) = (&evidence[case.target], results.clone().next()?);
        let quarantined = attribution.decision(id).quarantine.is_some();
        let state = match () {
            () if quarantined => State::Quarantined,
            () if target.is_tainted() => State::Error,
            () => result.status.into(),
        };

        let mut stamps = Cow::Borrowed(&result.facts.stamps[..]);
        results.clone().skip(1).for_each(|other| stamps.to_mut().extend_from_slice(&other.facts.stamps));
        let passes = results.clone().filter(|_| state == State::Passed);
        let holder = claim.map_or(self.entity, |claim| claim.entity);
        let stored = passes.clone().filter(|result| evidence[result.report].bound_texts().is_some());
        let reworded = passes.clone().any(|result| attribution.changed_since(result.report, holder).next().is_some());
        // A fresh report is taken to be of the current build, but a stored one or a manual sheet has to say so.
        let is_unstamped =
            |result: &TestResult| options.current_build.iter().any(|it| !result.facts.stamps.contains(it));
        let other_build =
            (state == State::Passed && is_stale(&stamps, &options.current_build)) || stored.clone().any(is_unstamped);
        let expired = passes.map(|result| &evidence[result.report]).filter(|file| file.expired);
        let is_expired = expired.clone().next().is_some();

        let feed_of = |file: &ReportFile| evidence.feed(file.feed.as_deref()?);
        let out_of_lane = match state {
            State::Skipped => {
                feed_of(&evidence[result.report]).is_some_and(|feed| feed.skips_run_elsewhere)
                    && evidence.feeds.iter().any(|feed| options.lane.excludes(feed) && !feed.is_whole())
            }
            _ => {
                let is_elsewhere = |file| feed_of(file).is_some_and(|feed| options.lane.excludes(feed));
                !other_build && !reworded && is_expired && expired.clone().all(is_elsewhere)
            }
        };
        let test = Some(holder).filter(|&holder| model[holder].kind == Kind::Test);
        let is_locked = || match test == Some(self.entity) {
            true => attribution.pins.entry(id).is_some(),
            false => attribution.pins.locks(model, id, self.entity),
        };
        let mut versions = case.worst().facts.versions.iter().filter(|_| state == State::Passed);
        let entity = &model[self.entity];
        let version = versions.find(|(id, version)| *id == entity.id && entity.text(Field::Version) != Some(version));
        let level = attribution.level(results.clone().find_map(|result| result.facts.level.as_deref()), claim);
        let via = if claim.is_some() { Via::Model } else { Via::Tag };
        Some(Member {
            out_of_lane: out_of_lane && version.is_none(),
            case: Some(id),
            claim: claim.map(|claim| claim.id),
            test,
            owned: !quarantined,
            stale: other_build || is_expired || reworded || version.is_some(),
            version: version.map(|(_, version)| version.as_str()),
            reworded,
            flaky: state == State::Passed && result.flaky,
            pinned: test.is_some() || claim.is_some_and(|claim| claim.matcher.named_case().is_some()) || is_locked(),
            open_ended: test.is_some() && !is_locked(),
            stamps,
            result: Some(result),
            ..Member::new(&target.label, Some(&case.path), via, state, level)
        })
    }

    /// Adds a member for each claim of `holder` that picked no case or, on a rig that it needs, no result.
    fn add_absent(&self, holder: EntityId, held: &[Member<'a>], is_partial: bool, absent: &mut Vec<Member<'a>>) {
        let model = self.attribution.model;
        // Beside functions or scenarios, tagged cases are welcome but not expected.
        let is_expected = |claim: &Claim| *claim.matcher != Matcher::Tagged || claim.group.matchers.len() == 1;
        let idle = self.attribution.idle_claims.get(holder.index());
        for claim in idle.iter().map(|&id| model.claim(id)).filter(is_expected) {
            absent.push(self.absent_member(claim, self.absent_state(claim.target().unwrap_or_default())));
        }

        let asker = self.lens.plan.filter(|_| !self.lens.rigs.is_empty()).unwrap_or(holder);
        let rigs: Vec<_> = model[asker].links(Relation::RunsOn).map(|link| Some(link.to.as_str())).collect();
        if rigs.is_empty() && !is_partial {
            return;
        }
        let results = held.iter().filter_map(|member| member.claim.zip(member.case)).flat_map(|(claim, case)| {
            self.results(case).flat_map(move |result| [(claim, None), (claim, result.facts.rig.as_deref())])
        });
        let met: foldhash::HashSet<_> = results.collect();
        for claim in
            model.claims_of(holder).filter(|claim| is_expected(claim) && idle.binary_search(&claim.id).is_err())
        {
            let needed = rigs.iter().copied().chain(rigs.is_empty().then_some(None));
            let unmet = needed.filter(|&rig| !met.contains(&(claim.id, rig)));
            absent.extend(unmet.map(|rig| Member { rig, ..self.absent_member(claim, State::NotRun) }));
        }
    }

    fn absent_member(&self, claim: Claim<'a>, state: State) -> Member<'a> {
        let (target, path) = (claim.target().unwrap_or_default(), claim.target().and(claim.matcher.named_case()));
        let member = Member::new(target, path, Via::Model, state, self.attribution.level(None, Some(claim)));
        self.marked_by_lane(Member {
            level_is_claimed: claim.level().is_some(),
            claim: Some(claim.id),
            test: claim.target().is_none().then_some(claim.entity),
            pinned: path.is_some() || claim.target().is_none(),
            ..member
        })
    }

    /// Adds a case that the lock expects, unless it is one that does not count here.
    fn add_expected(&self, expected: &Expected<'a>, members: &mut Vec<Member<'a>>) {
        let Attribution { model, evidence, .. } = *self.attribution;
        let (target, path) = (expected.target, expected.path);
        let tests = || model.claim_holders(self.entity).skip(1);
        // A result that is named for a test stands for all its scenarios.
        let is_for_all = |claim: &Claim| {
            matches!(claim.matcher, Matcher::Scenario(_)) && model.test_named(path) == Some(claim.entity)
        };
        let picks =
            |claim: &Claim| (*claim.matcher != Matcher::Tagged && claim.matcher.matches(path)) || is_for_all(claim);
        let claims: Vec<_> = tests().flat_map(|test| model.claims_of(test)).filter(picks).collect();
        let feed = evidence.feed_of_target(target).and_then(|feed| feed.configuration.as_ref());
        if !self.is_of_configuration(feed) || (!claims.is_empty() && claims.iter().all(|it| !self.applies(it.entity))) {
            return;
        }
        // The lock knows where the case belongs, which tells more than the claim does.
        let is_told = |member: &Member| member.case.is_none() && claims.iter().any(|it| member.claim == Some(it.id));
        members.retain(|member| member.rig.is_some() || !is_told(member));
        let state = if expected.case.is_some() { State::Moved } else { self.absent_state(target) };
        let member = Member::new(target, Some(path), Via::Lock, state, self.attribution.level(None, None));
        members.push(self.marked_by_lane(Member { case: expected.case, ..member }));
    }

    fn absent_state(&self, target: &str) -> State {
        let evidence = self.attribution.evidence;
        match evidence.target(target) {
            None if target.is_empty() && !evidence.files.is_empty() => State::Missing,
            None => State::NotRun,
            Some(target) if evidence.broke_down(target) => State::Error,
            Some(_) => State::Missing,
        }
    }

    fn marked_by_lane(&self, member: Member<'a>) -> Member<'a> {
        let Attribution { evidence, options, .. } = self.attribution;
        let out_of_lane = match member.state {
            State::NotRun => !member.target.is_empty() && self.attribution.in_lane(member.target) == Some(false),
            State::Missing => evidence
                .feed_of_target(member.target)
                .is_some_and(|feed| options.lane.excludes(feed) && !feed.is_whole()),
            _ => false,
        };
        Member { out_of_lane, ..member }
    }
}
