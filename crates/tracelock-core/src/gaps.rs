//! The work that is left: everything between this assessment and a fully proven model.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::evidence::Target;
use crate::findings::{Finding, misdirected_evidence, suspect, unknown_id};
use crate::members::{Member, State};
use crate::model::{EntityId, Kind, NoteKind};
use crate::order::natural;
use crate::policy::{Consistency, Flaky, Level};
use crate::text::{counted, first_line, listed};
use crate::verdict::Verdict;
use crate::waiver::{Waiver, WaiverState};
use crate::{Assessment, named_enum};

named_enum! {
    /// The gaps that are not findings or quarantines.
    pub enum GapKind {
        /// A case that names the entity is quarantined.
        Invalid = "invalid",
        /// A member of the entity's set failed, or a child did.
        Failed = "failed",
        /// A member of the entity's set is absent or was skipped.
        Incomplete = "incomplete",
        /// The entity has no evidence.
        Unverified = "unverified",
        /// A pass is of another build than `--current-build`, is past its `max_age`, or was stored under other text.
        Stale = "stale",
        /// A member passed only after it had failed.
        Flaky = "flaky",
        /// No pass reaches the demanded level.
        UnderVerified = "under-verified",
        /// Only some of the requirement's children are verified.
        Partial = "partial",
        /// A waiver excuses the requirement, which is still to be proven.
        Waived = "waived",
        /// The passes of one set come from different builds.
        MixedBuilds = "mixed-builds",
        /// The requirement has expensive tests but no cheap one.
        Pyramid = "pyramid",
        /// A target ran without a case that a claim or the lock expects.
        MissingCase = "missing-case",
        /// The source code was scanned, and no annotation says that it implements the requirement.
        NoImplementation = "no-implementation",
        /// A case or a whole run failed, and no entity shows it.
        UnattributedFailure = "unattributed-failure",
        /// Accompanies `unattributed-failure`, once for each failing result.
        UntracedFailure = "untraced-failure",
        /// No lock is read, so a case could vanish from a set unnoticed.
        UnpinnedSets = "unpinned-sets",
        /// A path of a feed holds no results.
        MissingFeed = "missing-feed",
        /// A feed does not have as many shards as it declares, or a Bazel target lacks one of its shards or runs.
        MissingShard = "missing-shard",
        /// A feed has results that are older than its `max_age`.
        ExpiredFeed = "expired-feed",
        /// A risk of high initial severity is not mitigated.
        HighRiskOpen = "high-risk-open",
        /// An open note of kind `gap`.
        NoteGap = "note:gap",
        /// An open note of kind `todo`.
        NoteTodo = "note:todo",
        /// An open note of kind `question`.
        NoteQuestion = "note:question",
    }
}

named_enum! {
    /// Who can close a gap.
    pub enum Route {
        /// Anyone, or anything, that can change code and run the cheap tests.
        Autonomous = "autonomous",
        /// It takes a rig or a person's judgement.
        HumanGate = "human-gate",
    }
}

#[derive(Debug)]
pub struct Gap<'a> {
    /// A [`GapKind`], a finding or a quarantine.
    pub kind: &'static str,
    /// An id, a target or a case key.
    pub entity: String,
    pub message: String,
    pub route: Route,
    pub demanded: Option<&'a str>,
    pub provided: Option<&'a str>,
    /// It lacks only evidence from outside the lane.
    pub out_of_lane: bool,
}

impl Gap<'_> {
    fn new(kind: &'static str, entity: &str, message: String, route: Route) -> Self {
        Self { kind, entity: entity.into(), message, route, demanded: None, provided: None, out_of_lane: false }
    }
}

impl<'a> Assessment<'a> {
    pub fn gaps(&self) -> Vec<Gap<'a>> {
        let mut gaps = Vec::new();
        for (decided, code) in self.attribution.quarantined() {
            let (why, _) = self.attribution.explain_quarantine(decided.id);
            gaps.push(Gap::new(code.name(), &self.evidence.key(decided.case), why, Route::Autonomous));
        }
        for kind in [Kind::Requirement, Kind::Need, Kind::Mitigation] {
            let entities =
                self.model.par_entities().filter(|(id, entity)| entity.kind == kind && self.model.lens.shows(*id));
            gaps.par_extend(
                entities.flat_map_iter(|(id, _)| self.gaps_of(id).into_iter().chain(self.implementation_gap(id))),
            );
        }
        gaps.extend(self.gaps_by_id(&misdirected_evidence::RULE, "cannot be verified by a test, but is named by"));
        self.add_unattributed_failures(&mut gaps);
        let grouped = [&misdirected_evidence::RULE, &unknown_id::RULE];
        gaps.extend(self.issues.iter().filter(|issue| !grouped.contains(&issue.rule)).map(issue_gap));
        if self.unpinned().next().is_some() {
            let message =
                format!("no lock is read, so a case could vanish unnoticed from: {}", self.names(self.unpinned()));
            gaps.push(Gap::new(GapKind::UnpinnedSets.name(), "", message, Route::Autonomous));
        }
        let lack = |target: &Target| {
            Some(Gap::new(GapKind::MissingShard.name(), &target.label, target.describe_lack()?, Route::Autonomous))
        };
        gaps.extend(self.evidence.targets().iter().filter_map(lack));
        for feed in self.evidence.feeds.iter().filter(|feed| self.is_in_view(feed.configuration.as_deref())) {
            gaps.extend(feed.problems.iter().map(|problem| Gap {
                out_of_lane: self.attribution.options.lane.excludes(feed),
                ..Gap::new(problem.kind().name(), &feed.name, problem.describe(feed), Route::Autonomous)
            }));
        }
        for id in self.high_open_risks() {
            let message = format!("a high risk that is {}", self.status(id));
            gaps.push(Gap::new(GapKind::HighRiskOpen.name(), &self.model[id].id, message, Route::HumanGate));
        }
        self.add_notes(&mut gaps);
        gaps.extend(self.gaps_by_id(&unknown_id::RULE, "is not defined, but is named by"));
        gaps
    }

    /// Whether results of this configuration, or of none, have to do with what the lens shows.
    pub(crate) fn is_in_view(&self, configuration: Option<&str>) -> bool {
        let is_column = |named| {
            self.model.lens.columns.iter().any(|&it| self.model.configuration_name(it).is_none_or(|name| name == named))
        };
        !self.model.lens.is_set() || configuration.is_none_or(is_column)
    }

    fn names(&self, ids: impl Iterator<Item = EntityId>) -> String {
        listed(ids.map(|id| &self.model[id].id))
    }

    fn route_for(&self, level: Option<Level>) -> Route {
        if level.is_none_or(|level| self.model.policy.is_autonomous(level)) {
            Route::Autonomous
        } else {
            Route::HumanGate
        }
    }

    /// `REQ-2 (FAILED), REQ-3 (UNVERIFIED)`: the children that are `wanted`.
    pub(crate) fn children_that(&self, id: EntityId, wanted: impl Fn(EntityId) -> bool) -> String {
        let children = self.model.children(id).iter().filter(|&&child| wanted(child));
        listed(children.map(|&child| format!("{} ({})", self.model[child].id, self.status(child))))
    }

    /// Why `id` is not verified although all that ran has passed.
    pub(crate) fn level_shortfall(&self, id: EntityId) -> String {
        let demanded = self.model.demand(&self.model[id]).map_or("", |level| level.name);
        let below = self
            .model
            .children(id)
            .iter()
            .filter_map(|&child| self.standing(child).provided)
            .min_by_key(|level| level.rank);
        let provided = self.standing(id).provided.or(below).map_or("no level", |level| level.name);
        format!("it demands {demanded}, and the evidence provides {provided}")
    }

    /// What is wrong with a `missing` member, and the case that it may have become.
    pub(crate) fn missing_case(&self, member: &Member) -> (String, Option<&'a str>) {
        if member.target.is_empty() {
            return ("no result is for it".into(), None);
        }
        let Some(path) = member.path else {
            return ("the target ran, but the claim picks none of its cases".into(), None);
        };
        let unaccounted = |id| self.attribution.pins.entry(id).is_none() && !self.is_named_by_claim(id);
        let similar = self.evidence.similar_path(member.target, path, unaccounted);
        let hint = similar.map(|path| format!("; the most similar is \"{path}\"")).unwrap_or_default();
        (format!("the target ran without this case{hint}"), similar)
    }

    fn is_named_by_claim(&self, case: crate::evidence::CaseId) -> bool {
        let mut claims = self.attribution.decision(case).stakes.iter().filter_map(|stake| stake.claim);
        claims.any(|claim| self.model.claim(claim).matcher.named_case().is_some())
    }

    fn gaps_of(&self, id: EntityId) -> Vec<Gap<'a>> {
        let (entity, policy) = (&self.model[id], &self.model.policy);
        let (set, standing) = (self.tally(id), self.standing(id));
        let is_requirement = entity.kind == Kind::Requirement;
        let verdict = if is_requirement { standing.verdict } else { set.verdict(policy) };
        let is_clean = verdict == Verdict::Verified && !set.flaky && !set.mixed_builds && !standing.pyramid_violation;
        if is_clean || (!is_requirement && set.members == 0) {
            return Vec::new();
        }

        let members = self.members(id);
        let those = |wanted: &dyn Fn(&Member) -> bool| {
            listed(members.iter().filter(|member| wanted(member)).map(|member| member.describe(self.model)))
        };
        let demand = self.model.demand(entity);
        let by_demand = self.route_for(demand);
        let waiting = members.iter().filter(|member| matches!(member.state, State::NotRun | State::Skipped));
        let by_members = waiting.map(|member| self.route_for(Some(member.level))).max().unwrap_or(Route::Autonomous);
        let provided = standing.provided.map(|level| level.name);
        let mut gaps = Vec::new();
        let mut add = |kind: GapKind, message: String, route: Route| {
            use GapKind::*;
            gaps.push(Gap {
                demanded: demand.map(|level| level.name),
                provided: provided.filter(|_| matches!(kind, Incomplete | Stale | Flaky | UnderVerified | Pyramid)),
                out_of_lane: matches!(kind, Incomplete | Unverified) && set.awaits_other_lanes(),
                ..Gap::new(kind.name(), &entity.id, message + &self.where_worst(id), route)
            });
        };
        let flaky = || format!("passed only on a retry: {}", those(&|member| member.flaky));

        match verdict {
            Verdict::Invalid => {
                let quarantined = those(&|member| member.state == State::Quarantined);
                add(GapKind::Invalid, format!("quarantined: {quarantined}"), Route::Autonomous);
            }
            Verdict::Failed => {
                let failing = those(&|member| matches!(member.state, State::Failed | State::Error));
                let message = match set.verdict(policy) {
                    Verdict::Failed if failing.is_empty() => flaky(),
                    Verdict::Failed => format!("failing: {failing}"),
                    _ => format!("refined by {}", self.children_that(id, |child| self.verdict(child).is_failure())),
                };
                add(GapKind::Failed, message, by_demand);
            }
            Verdict::Incomplete => add(GapKind::Incomplete, self.why_incomplete(id, &members), by_members),
            Verdict::Unverified if set.members > 0 => {
                add(GapKind::Unverified, format!("did not run: {}", those(&|_| true)), by_members);
            }
            Verdict::Unverified if self.is_nowhere(id) => add(GapKind::Unverified, NOWHERE.into(), Route::HumanGate),
            Verdict::Unverified => add(GapKind::Unverified, "no test counts for it".into(), by_demand),
            Verdict::UnderVerified => {
                for (reworded, why) in
                    [(false, "passed on another build, or too long ago"), (true, "passed under other text")]
                {
                    let stale =
                        those(&|member| member.stale && (member.reworded || member.version.is_some()) == reworded);
                    if !stale.is_empty() {
                        add(GapKind::Stale, format!("{why}: {stale}"), by_demand);
                    }
                }
                if set.is_weakened_by_flakiness(policy) {
                    add(GapKind::Flaky, flaky(), by_demand);
                }
                if standing.level_too_low {
                    add(GapKind::UnderVerified, self.level_shortfall(id), by_demand);
                }
            }
            Verdict::Partial => {
                let open = self.children_that(id, |child| self.verdict(child) != Verdict::Verified);
                add(GapKind::Partial, format!("refined by {open}"), by_demand);
            }
            Verdict::Waived => add(GapKind::Waived, self.why_waived(id), Route::HumanGate),
            Verdict::Verified => {}
        }
        if !verdict.is_failure() {
            if set.flaky && policy.flaky == Flaky::Flag {
                add(GapKind::Flaky, flaky(), by_demand);
            }
            if set.mixed_builds && policy.set_consistency == Consistency::Warn {
                add(GapKind::MixedBuilds, mixed_builds(&members), by_demand);
            }
            if standing.pyramid_violation {
                let message = format!("it has no pass at a cheap level ({})", listed(&policy.pyramid_cheap_levels));
                add(GapKind::Pyramid, message, Route::Autonomous);
            }
        }
        for member in members.iter().filter(|member| member.state == State::Missing) {
            let message = format!("{}: {}", member.describe(self.model), self.missing_case(member).0);
            gaps.push(Gap::new(GapKind::MissingCase.name(), &entity.id, message, Route::Autonomous));
        }
        gaps
    }

    /// Its own waivers, and the children that are waived.
    pub fn why_waived(&self, id: EntityId) -> String {
        let own = self.waivers_of(id).filter(|it| it.state == WaiverState::InForce).map(Waiver::describe);
        let below = Some(self.children_that(id, |child| self.verdict(child) == Verdict::Waived));
        let below = below.filter(|it| !it.is_empty()).map(|children| format!("refined by {children}"));
        own.chain(below).collect::<Vec<_>>().join("; ")
    }

    fn implementation_gap(&self, id: EntityId) -> Option<Gap<'a>> {
        let lacks = self.attribution.options.annotated.as_ref()?.lacks_implementation(self.model, id);
        let message = "no annotation in the source code implements it";
        lacks.then(|| Gap::new(GapKind::NoImplementation.name(), &self.model[id].id, message.into(), Route::Autonomous))
    }

    fn why_incomplete(&self, id: EntityId, members: &[Member]) -> String {
        let open = members.iter().filter(|member| member.state != State::Passed);
        let open = listed(open.map(|member| format!("{} ({})", member.describe(self.model), member.state)));
        let set = self.tally(id);
        match open.as_str() {
            "" if set.in_doubt => IN_DOUBT.into(),
            "" => mixed_builds(members),
            _ => format!("{} of {} passed; open: {open}", set.count(State::Passed), set.members),
        }
    }

    /// The cases that raise `rule`, by the id that they declare, in natural order.
    pub fn cases_by_declared_id(&self, rule: &crate::findings::Rule) -> Vec<(&str, Vec<&str>)> {
        let mut cases: HashMap<&str, Vec<&str>> = HashMap::default();
        for issue in self.issues.iter().filter(|issue| issue.rule == rule) {
            issue
                .declared
                .iter()
                .for_each(|id| cases.entry(id).or_default().extend(issue.case.as_deref().or(issue.target.as_deref())));
        }
        let mut cases: Vec<_> = cases.into_iter().collect();
        cases.sort_unstable_by(|a, b| natural(a.0, b.0));
        cases
    }

    fn gaps_by_id(&self, rule: &'static crate::findings::Rule, complaint: &str) -> impl Iterator<Item = Gap<'a>> {
        let gap = move |(id, cases): (&str, Vec<&str>)| {
            Gap::new(rule.name, id, format!("{id} {complaint} {}", listed(cases)), Route::Autonomous)
        };
        self.cases_by_declared_id(rule).into_iter().map(gap)
    }

    fn add_unattributed_failures(&self, gaps: &mut Vec<Gap>) {
        let mut add =
            |kind: GapKind, target: &str, message| gaps.push(Gap::new(kind.name(), target, message, Route::Autonomous));
        for unowned in self.attribution.cases_where(|decision| decision.is_unowned()) {
            if unowned.case.status().is_failure() {
                let message = format!(
                    "{} ended as {} and counts for nobody",
                    self.evidence.key(unowned.case),
                    unowned.case.status()
                );
                add(GapKind::UnattributedFailure, self.evidence.label(unowned.case), message.clone());
                add(GapKind::UntracedFailure, self.evidence.label(unowned.case), message);
            }
        }
        for target in self.evidence.targets().iter().filter(|target| target.is_tainted()) {
            if !self.attribution.taints_a_member(target) {
                let message =
                    format!("{} outside any case, and no set shows it", counted(target.taints().count(), "failure"));
                add(GapKind::UnattributedFailure, &target.label, message);
                target.taints().for_each(|taint| add(GapKind::UntracedFailure, &target.label, taint.summary()));
            }
        }
    }

    fn add_notes(&self, gaps: &mut Vec<Gap>) {
        for (_, entity) in Kind::ALL.iter().flat_map(|&kind| self.model.of_kind(kind)) {
            for note in entity.open_notes() {
                let (kind, route) = match note.kind {
                    NoteKind::Comment => continue,
                    NoteKind::Question => (GapKind::NoteQuestion, Route::HumanGate),
                    NoteKind::Gap => (GapKind::NoteGap, self.route_for(self.model.demand(entity))),
                    NoteKind::Todo => (GapKind::NoteTodo, self.route_for(self.model.demand(entity))),
                };
                gaps.push(Gap::new(kind.name(), &entity.id, first_line(&note.text, 200).into(), route));
            }
        }
    }
}

pub(crate) const NOWHERE: &str = "it is part of no configuration";
pub(crate) const IN_DOUBT: &str = "results were lost, and no lock says whether they belonged to this set";

pub(crate) fn mixed_builds(members: &[Member]) -> String {
    let passes = members.iter().filter(|member| member.state == State::Passed);
    let mut stamps: Vec<_> = passes.flat_map(|member| member.stamps.iter()).collect();
    stamps.sort_unstable();
    stamps.dedup();
    let differing = stamps.chunk_by(|a, b| a.0 == b.0).filter(|values| values.len() > 1).flatten();
    format!("its passes come from different builds: {}", listed(differing.map(|(key, value)| format!("{key}={value}"))))
}

fn issue_gap<'a>(issue: &Finding) -> Gap<'a> {
    let entity = issue.entities.first().or(issue.target.as_ref()).map_or("", |entity| entity.as_str());
    let route = if *issue.rule == suspect::RULE { Route::HumanGate } else { Route::Autonomous };
    Gap::new(issue.rule.name, entity, issue.message.clone(), route)
}
