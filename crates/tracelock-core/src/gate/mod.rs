//! The release decision: is everything in scope proven, and if not, what is in the way?

mod baseline;
mod course;
mod explain;
mod lens;

pub use baseline::Baseline;
use course::is_empty_or_verified;
pub(crate) use course::on_course;
pub use explain::Explanation;
use rayon::prelude::*;

use crate::attribute::Quarantine;
use crate::evidence::{Case, CaseId, Feed, FeedProblem, Target};
use crate::findings::{Family, Finding, missing_type, misspelt_key, stale_link, unknown_id};
use crate::gaps::GapKind;
use crate::members::{Member, State};
use crate::model::{ConfigurationId, EntityId, Kind, Relation};
use crate::policy::{Consistency, Flaky};
use crate::verdict::Verdict;
use crate::views::outcome::Outcome;
use crate::{Assessment, named_enum};

named_enum! {
    /// Why a gate fails. Causes come before their consequences.
    pub enum ShortfallKind {
        /// The model has no requirement that the gate could hold the project to.
        NothingInScope = "nothing-in-scope",
        /// None of the lane's targets has a result.
        EmptyLane = "empty-lane",
        /// A feed has no results or is older than its `max_age`, or a shard or run is missing.
        Supply = "evidence",
        /// A result file is empty, cut off or in a foreign format, or its run broke off.
        Unreadable = "unreadable",
        /// A case counts for nobody because its owner is in dispute.
        Quarantined = "quarantined",
        /// A case or a whole run failed.
        Failed = "failed",
        /// An expected case cannot be trusted, or is absent, because its target's run went wrong.
        Tainted = "tainted",
        /// A target ran without a case that a claim or the lock expects.
        Missing = "missing-case",
        /// The target of an expected case has no results.
        NotRun = "not-run",
        /// A member was skipped, blocked or left without a verdict.
        Skipped = "skipped",
        /// No test counts for the requirement.
        Unverified = "unverified",
        /// The set is not locked, and results that could have belonged to it were lost.
        InDoubt = "in-doubt",
        /// A pass is of another build than `--current-build`, is past its `max_age`, or was stored under other text.
        Stale = "stale",
        /// A member passed only after it had failed.
        Flaky = "flaky",
        /// The passes of one set come from different builds.
        MixedBuilds = "mixed-builds",
        /// No pass reaches the demanded level.
        UnderVerified = "under-verified",
        /// The requirement waits for the requirements that refine it.
        HeldBack = "held-back",
        /// The plan has no member, or one of its members has not passed.
        Plan = "plan",
        /// A high risk has no control that is in scope.
        UncontrolledRisk = "uncontrolled-risk",
        /// A tag names an id that the model does not define.
        UnknownId = "unknown-id",
        /// A link is pinned to another version than its target has.
        StaleLink = "stale-link",
        /// A document cannot be read, a quote is broken, or too little of a document is accounted for.
        Source = "source",
        /// A finding is an error, or says that a key or an element was passed over.
        Finding = "finding",
        /// The lock no longer describes the model and the evidence.
        LockDrift = "lock-drift",
        /// A set has members from a pattern, a whole target or a tag, and no lock would notice if one vanished.
        Unpinned = "unpinned",
        /// A line of the baseline is no longer needed.
        Outdated = "outdated-baseline",
    }
}

#[derive(Debug)]
pub struct Shortfall<'a> {
    pub kind: ShortfallKind,
    subject: Subject<'a>,
}

impl Shortfall<'_> {
    /// The finding or quarantine behind it, for `tracelock explain`.
    pub fn code(&self) -> Option<&'static str> {
        match self.subject {
            Subject::Finding(finding) => Some(finding.rule.name),
            Subject::Feed(_, problem) => Some(problem.kind().name()),
            Subject::Target(_) => Some(GapKind::MissingShard.name()),
            Subject::Quarantine(_, code) => Some(code.name()),
            _ => None,
        }
    }
}

#[derive(Debug)]
enum Subject<'a> {
    Project,
    Entity(EntityId),
    Member(EntityId, Box<Member<'a>>),
    /// In a configuration other than the one in which the entity stands worst.
    MemberIn(EntityId, Box<Member<'a>>, ConfigurationId),
    Case(CaseId),
    /// A member of the plan.
    Test(EntityId, Outcome),
    Quarantine(CaseId, Quarantine),
    /// A target-scope result.
    Run(&'a Case),
    Finding(&'a Finding),
    Feed(&'a Feed, &'a FeedProblem),
    /// It lacks a shard or a run.
    Target(&'a Target),
    /// Its offset and its text.
    Line(&'a Baseline, u32, &'a str),
}

#[derive(Debug)]
pub struct Gate<'a> {
    pub assessment: &'a Assessment<'a>,
    /// By kind. The gate passes exactly when there is none.
    pub shortfalls: Vec<Shortfall<'a>>,
    /// The shortfalls that the baseline lists.
    pub accepted: Vec<Shortfall<'a>>,
    pub demands_lock: bool,
    /// The requirements in scope, and how many of them are VERIFIED.
    pub in_scope: usize,
    pub verified: usize,
    /// The requirements in scope that are WAIVED.
    pub waived: Vec<EntityId>,
    /// Entities that wait only for other lanes or for children that are out of scope.
    pub deferred: Vec<EntityId>,
    pub out_of_scope: Vec<EntityId>,
    /// By entity: it would be verified or waived if all that is deferred passed.
    on_course: Vec<bool>,
}

impl<'a> Gate<'a> {
    /// `of_model` is what reading the model has found. With `demands_lock` off, sets may stay unpinned.
    pub fn new(assessment: &'a Assessment<'a>, of_model: &'a [Finding], demands_lock: bool) -> Self {
        let model = assessment.model;
        let mut gate = Self { on_course: on_course(assessment), demands_lock, ..Self::empty(assessment) };
        let mut short = Vec::new();
        for (id, entity) in model.shown() {
            let is_requirement = entity.kind == Kind::Requirement;
            let proven = match is_requirement {
                true => assessment.verdict(id) == Verdict::Verified,
                false => assessment.views.iter().all(|view| is_empty_or_verified(&view.sets[id.index()], assessment)),
            };
            if !entity.is_in_scope() {
                gate.out_of_scope.push(id);
                continue;
            }
            gate.in_scope += usize::from(is_requirement);
            gate.verified += usize::from(is_requirement && proven);
            match (proven, gate.on_course[id.index()]) {
                (true, _) => {}
                (false, true) if is_requirement && assessment.verdict(id) == Verdict::Waived => gate.waived.push(id),
                (false, true) => gate.deferred.push(id),
                (false, false) => short.push(id),
            }
        }
        gate.shortfalls = short.into_par_iter().flat_map_iter(|id| gate.shortfalls_of(id)).collect();
        gate.check_scope();
        gate.check_plan();
        gate.check_evidence();
        gate.check_findings(of_model);
        for id in assessment.unpinned().filter(|_| demands_lock) {
            gate.add(ShortfallKind::Unpinned, Subject::Entity(id));
        }
        gate.shortfalls.sort_by_key(|shortfall| (shortfall.kind, shortfall.code()));
        assessment.attribution.options.baseline.iter().for_each(|baseline| gate.hold_against(baseline));
        gate
    }

    fn empty(assessment: &'a Assessment<'a>) -> Self {
        let (shortfalls, accepted, waived, deferred, out_of_scope, on_course) = Default::default();
        Self {
            assessment,
            shortfalls,
            accepted,
            waived,
            demands_lock: false,
            in_scope: 0,
            verified: 0,
            deferred,
            out_of_scope,
            on_course,
        }
    }

    /// Only what is wrong with the evidence itself, and the cases that targets ran without.
    pub(crate) fn on_sets_alone(assessment: &'a Assessment<'a>) -> Self {
        let mut gate = Self::empty(assessment);
        gate.check_evidence();
        for (id, member) in
            assessment.members_in(&[State::Missing, State::Error]).filter(|(_, member)| member.case.is_none())
        {
            let kind = if member.state == State::Missing { ShortfallKind::Missing } else { ShortfallKind::Tainted };
            gate.add(kind, Subject::Member(id, Box::new(member)));
        }
        gate
    }

    pub fn passes(&self) -> bool {
        self.shortfalls.is_empty()
    }

    pub fn has_quarantine(&self) -> bool {
        self.shortfalls.iter().any(|shortfall| shortfall.kind == ShortfallKind::Quarantined)
    }

    fn add(&mut self, kind: ShortfallKind, subject: Subject<'a>) {
        self.shortfalls.push(Shortfall { kind, subject });
    }

    /// What keeps `id` from being verified. Never empty, unless another check is bound to report the cause.
    fn shortfalls_of(&self, id: EntityId) -> Vec<Shortfall<'a>> {
        use ShortfallKind::*;
        let assessment = self.assessment;
        let (set, policy) = (assessment.tally(id), &assessment.model.policy);
        let mut found = Vec::new();
        let mut reported_elsewhere = assessment.is_suspect(id);
        let deciding = assessment.members(id).into_iter().map(|member| (member, None));
        let others =
            assessment.other_sets(id).flat_map(|(it, set)| set.into_iter().map(move |member| (member, Some(it))));
        let mut seen = foldhash::HashMap::default();
        for (member, elsewhere) in deciding.chain(others) {
            let kind = match member.state {
                State::Error if !member.result.is_some_and(|result| result.status.is_failure()) => Tainted,
                State::Failed | State::Error | State::Quarantined | State::Moved => {
                    reported_elsewhere = true;
                    continue;
                }
                State::Missing if !member.out_of_lane => Missing,
                State::NotRun if !member.out_of_lane => NotRun,
                State::Skipped if !member.out_of_lane => Skipped,
                State::Passed if member.stale && !member.out_of_lane => Stale,
                State::Passed if member.flaky && policy.flaky >= self::Flaky::UnderVerify => ShortfallKind::Flaky,
                State::Passed | State::NotRun | State::Missing | State::Skipped => continue,
            };
            // What is the same in several configurations is said once.
            let is_repeat = assessment.views.len() > 1
                && *seen.entry((kind, member.describe(assessment.model))).or_insert(elsewhere) != elsewhere;
            let subject = match elsewhere {
                _ if is_repeat => continue,
                Some(configuration) => Subject::MemberIn(id, Box::new(member), configuration),
                None => Subject::Member(id, Box::new(member)),
            };
            found.push(Shortfall { kind, subject });
        }

        let is_requirement = assessment.model[id].kind == Kind::Requirement;
        let children = if is_requirement { assessment.model.children(id) } else { &[] };
        let waits =
            children.iter().any(|&child| assessment.model[child].is_in_scope() && !self.on_course[child.index()]);
        let of_the_whole = [
            (InDoubt, set.in_doubt && set.verdict(policy) == Verdict::Incomplete),
            (MixedBuilds, set.mixed_builds && policy.set_consistency == Consistency::Enforce),
            (UnderVerified, assessment.standing(id).level_too_low && !waits),
            (HeldBack, waits),
        ];
        let mut add = |kind| found.push(Shortfall { kind, subject: Subject::Entity(id) });
        of_the_whole.into_iter().filter(|(_, applies)| *applies).for_each(|(kind, _)| add(kind));
        if found.is_empty() && !reported_elsewhere {
            let has_evidence = set.members > 0 || children.iter().any(|&child| assessment.model[child].is_in_scope());
            let kind = if has_evidence { UnderVerified } else { Unverified };
            found.push(Shortfall { kind, subject: Subject::Entity(id) });
        }
        found
    }

    fn check_scope(&mut self) {
        let assessment = self.assessment;
        let model = assessment.model;
        // A plan may consist of tests that verify components alone.
        if self.in_scope == 0
            && model
                .lens
                .plan
                .is_none_or(|plan| model[plan].has_link(Relation::Demonstrates) || !self.out_of_scope.is_empty())
        {
            self.add(ShortfallKind::NothingInScope, Subject::Project);
        }
        let lane = &assessment.attribution.options.lane;
        let in_lane = |label: &str| assessment.attribution.in_lane(label) != Some(false);
        if lane.is_set() && !assessment.evidence.cases().any(|(_, case)| in_lane(assessment.evidence.label(case))) {
            self.add(ShortfallKind::EmptyLane, Subject::Project);
        }
        let is_due = |feed: &&Feed| !lane.excludes(feed) && assessment.is_in_view(feed.configuration.as_deref());
        for feed in assessment.evidence.feeds.iter().filter(is_due) {
            feed.problems.iter().for_each(|problem| self.add(ShortfallKind::Supply, Subject::Feed(feed, problem)));
        }
        for target in
            assessment.evidence.targets().iter().filter(|target| target.lacks.is_some() && in_lane(&target.label))
        {
            self.add(ShortfallKind::Supply, Subject::Target(target));
        }
        let is_control = |&mitigation: &EntityId| {
            assessment.tally(mitigation).members > 0
                || model.children(mitigation).iter().any(|&id| model[id].is_in_scope())
        };
        for (id, risk) in model.of_kind(Kind::Risk) {
            if risk.is_high_risk(&model.policy) && !model.children(id).iter().any(is_control) {
                self.add(ShortfallKind::UncontrolledRisk, Subject::Entity(id));
            }
        }
    }

    fn check_evidence(&mut self) {
        let assessment = self.assessment;
        for taint in assessment.evidence.targets().iter().flat_map(|target| target.taints()) {
            self.add(
                if taint.is_loss() { ShortfallKind::Unreadable } else { ShortfallKind::Failed },
                Subject::Run(taint),
            );
        }
        for (decided, code) in assessment.attribution.quarantined() {
            self.add(ShortfallKind::Quarantined, Subject::Quarantine(decided.id, code));
        }
        let mut excused = lens::excused_failures(assessment);
        excused.extend(assessment.waived_cases());
        let failing =
            assessment.evidence.par_cases().filter(|(id, case)| case.status().is_failure() && !excused.contains(id));
        self.shortfalls
            .par_extend(failing.map(|(id, _)| Shortfall { kind: ShortfallKind::Failed, subject: Subject::Case(id) }));
    }

    fn check_findings(&mut self, of_model: &'a [Finding]) {
        for issue in of_model.iter().filter(|it| it.is_error() || loses_input(it)).chain(&self.assessment.issues) {
            shortfall_of(issue).into_iter().for_each(|kind| self.add(kind, Subject::Finding(issue)));
        }
    }

    /// The findings that are worth showing although they do not fail the gate.
    pub fn warnings(&self, of_model: &'a [Finding]) -> impl Iterator<Item = &'a Finding> + use<'a> {
        let issues = self.assessment.issues.iter().filter(|issue| shortfall_of(issue).is_none());
        of_model.iter().filter(|it| !it.is_error() && !loses_input(it)).chain(issues)
    }
}

/// A key or a whole element was passed over, and it may be what the gate should have asked for.
fn loses_input(finding: &Finding) -> bool {
    *finding.rule == misspelt_key::RULE || (*finding.rule == missing_type::RULE && !finding.entities.is_empty())
}

/// Some warnings fail the gate too.
fn shortfall_of(issue: &Finding) -> Option<ShortfallKind> {
    match issue.rule {
        rule if *rule == unknown_id::RULE => Some(ShortfallKind::UnknownId),
        rule if *rule == stale_link::RULE => Some(ShortfallKind::StaleLink),
        rule if rule.family == Family::Sources => Some(ShortfallKind::Source),
        rule if rule.family == Family::Lock => Some(ShortfallKind::LockDrift),
        _ => (issue.is_error() || loses_input(issue)).then_some(ShortfallKind::Finding),
    }
}
