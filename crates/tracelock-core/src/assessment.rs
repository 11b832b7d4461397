//! The one answer that every output is drawn from.

use std::ops::Index;
use std::sync::Arc;

use rayon::prelude::*;

use crate::Lane;
use crate::annotated::Annotated;
use crate::attribute::Attribution;
use crate::documents::Tracing;
use crate::evidence::{Evidence, Stamp, Target};
use crate::findings::{self, Finding};
use crate::gate::Baseline;
use crate::lock::coverage::{Component, Topic};
use crate::lock::{Lock, LockCommand};
use crate::members::{Member, State};
use crate::model::{ConfigurationId, Entity, EntityId, Kind, Lens, Model};
use crate::specification::Specifications;
use crate::verdict::{self, Basis, Doubt, Standing, Tally, Verdict};
use crate::waiver::{self, Waiver};

/// The inputs of an assessment that are not files.
#[derive(Debug, Default)]
pub struct Options {
    /// The build under test. A pass stamped with another is stale.
    pub current_build: Vec<Stamp>,
    pub lane: Lane,
    /// Warnings count as errors.
    pub strict: bool,
    pub lock_command: LockCommand,
    /// The parts of the project that have a coverage lock.
    pub components: Vec<Component>,
    pub specifications: Specifications,
    /// Empty unless the documents were read.
    pub tracing: Tracing,
    /// Set if the source code was scanned.
    pub annotated: Option<Annotated>,
    pub baseline: Option<Baseline>,
}

#[derive(Debug)]
pub struct Assessment<'a> {
    pub model: &'a Model,
    pub evidence: &'a Evidence,
    pub attribution: Attribution<'a>,
    /// The findings that take evidence or the lock to see.
    pub issues: Vec<Finding>,
    /// By requirement.
    pub waivers: Vec<Waiver<'a>>,
    pub(crate) suspect: Vec<bool>,
    pub(crate) doubt: Doubt,
    pub(crate) views: Vec<View<'a>>,
    /// For each entity, the position of the view in which it stands worst.
    deciding: Vec<u32>,
}

/// The sets and verdicts of all entities in one configuration.
#[derive(Debug)]
pub(crate) struct View<'a> {
    pub configuration: Option<ConfigurationId>,
    pub sets: Sets<'a>,
    pub standings: Vec<Standing<'a>>,
}

/// By entity. Most sets are the same in every configuration, and those are made and kept once.
#[derive(Debug)]
pub(crate) struct Sets<'a> {
    common: Arc<Vec<Option<Tally<'a>>>>,
    /// For each entity, its position in `own`, or [`COMMON`].
    positions: Vec<u32>,
    /// The first is empty, and stands for the set of whatever is not there.
    own: Vec<Tally<'a>>,
}

const COMMON: u32 = u32::MAX;

impl<'a> Index<usize> for Sets<'a> {
    type Output = Tally<'a>;

    fn index(&self, entity: usize) -> &Tally<'a> {
        let own = self.own.get(self.positions[entity] as usize);
        own.or(self.common[entity].as_ref()).unwrap_or(&self.own[0])
    }
}

impl<'a> Assessment<'a> {
    pub fn new(model: &'a Model, evidence: &'a Evidence, lock: Option<&'a Lock>, options: &'a Options) -> Self {
        let attribution = Attribution::new(model, evidence, lock, options);
        let mut suspect = vec![false; model.len()];
        attribution.pins.reworded.iter().for_each(|(id, _)| suspect[id.index()] = true);
        let reworded = attribution.coverage.iter().flat_map(|it| &it.lines).filter(|line| line.topic == Topic::Text);
        reworded.filter_map(|line| model.find(&line.requirement)).for_each(|id| suspect[id.index()] = true);
        let damaged = evidence.targets().iter().filter(|target| target.losses().next().is_some());
        let doubt = Doubt::after(damaged.map(|target| attribution.taints_a_member(target)));

        let waivers = waiver::collect(model, evidence, options);
        let (issues, views, deciding) = Default::default();
        let mut assessment = Self { model, evidence, attribution, issues, waivers, suspect, doubt, views, deciding };
        (assessment.issues, assessment.views) =
            rayon::join(|| findings::check_evidence(&assessment.attribution), || assessment.all_views());
        let worst_view = |(id, entity): (EntityId, &Entity)| {
            let present = (0..).zip(&assessment.views).filter(|(_, view)| entity.presence.includes(view.configuration));
            present.min_by_key(|(_, view)| view.standings[id.index()].verdict).map_or(0, |(position, _)| position)
        };
        assessment.deciding = model.par_entities().with_min_len(1024).map(worst_view).collect();
        if !assessment.waivers.is_empty() {
            let on_course = crate::gate::on_course(&assessment);
            let states: Vec<_> = assessment.waivers.iter().map(|it| assessment.state_of(it, &on_course)).collect();
            assessment.waivers.iter_mut().zip(states).for_each(|(waiver, state)| waiver.state = state);
            assessment.issues.extend(findings::check_verdicts(&assessment));
        }
        assessment
    }

    fn all_views(&self) -> Vec<View<'a>> {
        let (model, columns) = (self.model, &self.model.lens.columns);
        let common = |(id, entity): (_, &Entity)| {
            let Some(&first) = columns.iter().find(|&&it| entity.kind.is_verifiable() && model.is_present(id, it))
            else {
                return Some(Tally::default());
            };
            (columns.len() == 1 || self.attribution.has_one_set(id)).then(|| self.tally_through(id, first, &model.lens))
        };
        let common = Arc::new(model.par_entities().map(common).collect::<Vec<_>>());
        let view = |&configuration: &Option<ConfigurationId>| {
            let present = |id: EntityId| model.is_present(id, configuration);
            let mut varying = Vec::new();
            let position = |(id, _): (EntityId, _)| match present(id) {
                true if common[id.index()].is_some() => COMMON,
                true => {
                    varying.push(id);
                    varying.len() as u32
                }
                false => 0,
            };
            let (positions, mut own) = (model.entities().map(position).collect(), vec![Tally::default()]);
            own.par_extend(varying.into_par_iter().map(|id| self.tally_through(id, configuration, &model.lens)));
            let sets = Sets { common: common.clone(), positions, own };
            View { configuration, standings: verdict::roll_up(model, &sets, &self.suspect, present), sets }
        };
        columns.par_iter().map(view).collect()
    }

    pub(crate) fn tally_through(&self, id: EntityId, configuration: Option<ConfigurationId>, lens: &Lens) -> Tally<'a> {
        let members = self.attribution.members(id, configuration, lens);
        let (demand, policy) = (self.model.demand(&self.model[id]), &self.model.policy);
        let Some(cover) = self.cover_of(id) else { return Tally::of(&members, demand, policy, self.doubt) };
        let taken: Vec<_> = members.iter().map(|member| self.is_taken(&cover, member)).collect();
        Tally::with_cover(&members, (&cover, &taken), demand, policy, self.doubt)
    }

    /// The configurations that `id` is part of, each with its verdict there. Empty without configurations.
    pub fn verdicts(&self, id: EntityId) -> impl Iterator<Item = (ConfigurationId, Verdict)> {
        let present = self.views.iter().filter(move |view| self.model[id].presence.includes(view.configuration));
        present.filter_map(move |view| Some((view.configuration?, view.standings[id.index()].verdict)))
    }

    /// ` (in CONF-1)`, if `id` stands better in some other configuration.
    pub fn where_worst(&self, id: EntityId) -> String {
        let worst = self.verdicts(id).filter(|(_, verdict)| *verdict == self.verdict(id));
        match self.verdicts(id).any(|(_, verdict)| verdict != self.verdict(id)) {
            true => format!(" (in {})", crate::text::listed(worst.map(|(id, _)| &self.model[id].name))),
            false => String::new(),
        }
    }

    /// Whether the model has configurations, and `id` is part of none.
    pub fn is_nowhere(&self, id: EntityId) -> bool {
        self.model.is_in_none(id, &self.model.lens.columns)
    }

    /// The configuration in which `id` stands worst, of those that it is part of.
    pub(crate) fn deciding_view(&self, id: EntityId) -> &View<'a> {
        &self.views[self.deciding[id.index()] as usize]
    }

    pub fn standing(&self, id: EntityId) -> &Standing<'a> {
        if self.is_nowhere(id) { &Standing::NOWHERE } else { &self.deciding_view(id).standings[id.index()] }
    }

    pub fn verdict(&self, id: EntityId) -> Verdict {
        self.standing(id).verdict
    }

    /// The verdict as reports spell it for the entity's kind.
    pub fn status(&self, id: EntityId) -> &'static str {
        self.verdict(id).name_for(self.model[id].kind)
    }

    pub fn tally(&self, id: EntityId) -> &Tally<'a> {
        &self.deciding_view(id).sets[id.index()]
    }

    pub fn members(&self, id: EntityId) -> Vec<Member<'a>> {
        match self.model[id].kind.is_verifiable() && !self.is_nowhere(id) {
            true => self.attribution.members(id, self.deciding_view(id).configuration, &self.model.lens),
            false => Vec::new(),
        }
    }

    /// The sets of `id` in its configurations, but for those that are sure to be [`Self::members`].
    pub fn other_sets(&self, id: EntityId) -> impl Iterator<Item = (ConfigurationId, Vec<Member<'a>>)> {
        let may_differ = self.views[0].sets.common[id.index()].is_none();
        let others = self
            .verdicts(id)
            .take_while(move |_| may_differ)
            .filter(move |(it, _)| self.deciding_view(id).configuration != Some(*it));
        others.map(move |(it, _)| (it, self.attribution.members(id, Some(it), &self.model.lens)))
    }

    pub fn basis(&self, id: EntityId) -> Basis {
        Basis::of(self.model[id].kind, self.tally(id).members > 0, !self.model.children(id).is_empty())
    }

    /// Whether the entity's text has changed since it was locked.
    pub fn is_suspect(&self, id: EntityId) -> bool {
        self.suspect[id.index()]
    }

    pub fn modules(&self) -> Vec<(&'a str, Verdict)> {
        verdict::modules(self.model, |id| self.verdict(id))
    }

    pub fn high_open_risks(&self) -> impl Iterator<Item = EntityId> {
        let high = self.model.of_kind(Kind::Risk).filter(|(_, risk)| risk.is_high_risk(&self.model.policy));
        high.map(|(id, _)| id).filter(|&id| self.verdict(id) != Verdict::Verified)
    }

    pub fn pyramid_violations(&self) -> impl Iterator<Item = EntityId> {
        self.model.of_kind(Kind::Requirement).map(|(id, _)| id).filter(|&id| self.standing(id).pyramid_violation)
    }

    /// The entities that could lose a case unnoticed, because no lock is read.
    pub fn unpinned(&self) -> impl Iterator<Item = EntityId> {
        let ids = self.model.entities().map(|(id, _)| id).take_while(|_| self.attribution.lock.is_none());
        let with_namesakes: foldhash::HashSet<_> =
            self.attribution.coverage.iter().flat_map(|it| &it.with_namesakes).collect();
        ids.filter(move |id| match self.attribution.is_covered(*id) {
            true => with_namesakes.contains(id),
            false => self.views.iter().any(|view| view.sets[id.index()].unpinned),
        })
    }

    /// Each entity's members in any of `states`. Sets that hold none are not even built.
    pub fn members_in(&self, states: &[State]) -> impl Iterator<Item = (EntityId, Member<'a>)> {
        let ids = self.model.entities().map(|(id, _)| id);
        ids.filter(|&id| states.iter().any(|&state| self.tally(id).count(state) > 0)).flat_map(move |id| {
            self.members(id).into_iter().filter(|member| states.contains(&member.state)).map(move |member| (id, member))
        })
    }
}

impl Attribution<'_> {
    /// Whether some set has an `error` member on the tainted `target`.
    pub fn taints_a_member(&self, target: &Target) -> bool {
        let idle_claim = |claim| {
            let claim = self.model.claim(claim);
            claim.target().is_some() && self.idle_claims.get(claim.entity.index()).contains(&claim.id)
        };
        target.case_ids().any(|id| self.decision(id).is_owned())
            || self.model.claim_index().on(&target.label).all().any(idle_claim)
            || self.pins.expected.iter().any(|expected| expected.case.is_none() && expected.target == target.label)
    }
}
