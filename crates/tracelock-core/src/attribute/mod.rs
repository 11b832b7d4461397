//! Gives each case to the entities that it counts for.

mod binding;
mod ownership;
mod picks;
mod same_code;

use std::sync::atomic::{AtomicBool, Ordering};

pub use binding::{Bearing, bearings};
use foldhash::{HashMap, HashSet};
use ownership::Judge;
pub use ownership::{Decision, Quarantine, Stake};
use rayon::prelude::*;
pub use same_code::{Likeness, Twins};

use crate::evidence::{Case, CaseId, Evidence, ReportId};
use crate::grouped::Grouped;
use crate::lock::coverage::Comparison;
use crate::lock::{Lock, Pins};
use crate::model::{ClaimId, EntityId, Model};
use crate::text::listed;
use crate::{Options, Text};

#[derive(Debug)]
pub struct Attribution<'a> {
    pub model: &'a Model,
    pub evidence: &'a Evidence,
    pub lock: Option<&'a Lock>,
    pub options: &'a Options,
    decisions: Vec<Decision>,
    pub(crate) twins: Vec<Twins>,
    /// For each case quarantined as the same code, its place in `twins`.
    same_code: HashMap<CaseId, usize>,
    /// For each entity, the cases that it holds.
    pub(crate) held: Grouped<CaseId>,
    /// For each test, the cases that its claims pick. Empty in a model without tests.
    picks: Grouped<(CaseId, ClaimId)>,
    unchanged: HashMap<ReportId, HashSet<EntityId>>,
    /// For each entity or test, its claims that picked nothing.
    pub(crate) idle_claims: Grouped<ClaimId>,
    pub(crate) pins: Pins<'a>,
    /// For each of the components in the options, how the evidence departs from its coverage lock.
    pub coverage: Vec<Comparison<'a>>,
}

impl<'a> Attribution<'a> {
    pub fn new(model: &'a Model, evidence: &'a Evidence, lock: Option<&'a Lock>, options: &'a Options) -> Self {
        let judge = Judge::new(model);
        let index = model.claim_index();
        let claims: Vec<_> = evidence.targets().iter().map(|target| index.on(&target.label)).collect();
        let picked: Vec<AtomicBool> = (0..model.claim_count()).map(|_| AtomicBool::new(false)).collect();
        let pick = |claim: ClaimId| picked[claim.0 as usize].store(true, Ordering::Relaxed);
        let picks_of = |case: &Case| match evidence[case.target].synthetic_only || !case.is_synthetic() {
            true => picks::of(model, claims[case.target.index()].untargeted(), case),
            false => picks::Picks::new(),
        };
        let picks: Vec<_> =
            if model.has_tests() { evidence.par_cases().map(|(_, case)| picks_of(case)).collect() } else { Vec::new() };
        let mut decisions: Vec<Decision> = evidence
            .par_cases()
            .map(|(id, case)| {
                let picks = picks.get(id.index()).map_or(&[][..], |picks| picks);
                judge.decide(
                    case,
                    claims[case.target.index()].targeted(),
                    picks,
                    evidence[case.target].synthetic_only,
                    pick,
                )
            })
            .collect();
        let picks =
            picks.iter().zip((0..).map(CaseId)).flat_map(|(picks, id)| picks.iter().map(move |&pick| (id, pick)));
        let picks = Grouped::new(model.len(), picks.map(|pick| (model.claim(pick.1).entity.index(), pick)));

        let (twins, (held, pins)) = rayon::join(
            || same_code::find(model, evidence, &decisions),
            || {
                let cases = decisions.iter().zip((0..).map(CaseId));
                let stakes =
                    cases.flat_map(|(decision, id)| decision.holders().map(move |entity| (entity.index(), id)));
                (Grouped::new(model.len(), stakes), Pins::new(model, evidence, &decisions, lock))
            },
        );
        let mut same_code = HashMap::default();
        for (position, twins) in twins.iter().enumerate().filter(|(_, twins)| twins.are_same_code()) {
            for &id in &twins.cases {
                decisions[id.index()].quarantine = Some(Quarantine::SameCode);
                same_code.entry(id).or_insert(position);
            }
        }
        let idle = (0..).map(ClaimId).zip(&picked).filter(|(_, picked)| !picked.load(Ordering::Relaxed));
        let idle_claims = Grouped::new(model.len(), idle.map(|(id, _)| (model.claim(id).entity.index(), id)));
        let unchanged = binding::unchanged(model, evidence);
        let coverage = Vec::new();
        let mut attribution = Self {
            model,
            evidence,
            lock,
            options,
            decisions,
            twins,
            same_code,
            held,
            picks,
            unchanged,
            idle_claims,
            pins,
            coverage,
        };
        for component in &options.components {
            let comparison = Comparison::new(&attribution, component);
            attribution.pins = attribution.pins.with(model, component, &comparison);
            attribution.coverage.push(comparison);
        }
        attribution
    }

    /// Whether a coverage lock lists the cases of `entity`.
    pub fn is_covered(&self, entity: EntityId) -> bool {
        self.pins.is_covered(entity)
    }

    /// Whether `case` counts for an entity that no lock lists it for.
    pub fn is_unlocked(&self, case: CaseId) -> bool {
        self.decision(case).owners().any(|owner| !self.pins.locks(self.model, case, owner))
    }

    /// The cases that the claims of `test` pick, in order, each with the claim.
    pub fn picked_by(&self, test: EntityId) -> &[(CaseId, ClaimId)] {
        self.picks.get(test.index())
    }

    pub fn decision(&self, case: CaseId) -> &Decision {
        &self.decisions[case.index()]
    }

    /// The cases whose decision is `wanted`. A case itself is only looked at once it is.
    pub fn cases_where(&self, wanted: impl Fn(&Decision) -> bool) -> impl Iterator<Item = Decided<'_>> {
        (0..)
            .map(CaseId)
            .zip(&self.decisions)
            .filter(move |(_, decision)| wanted(decision))
            .map(|(id, _)| self.decided(id))
    }

    pub fn decided(&self, id: CaseId) -> Decided<'_> {
        Decided { id, case: &self.evidence[id], decision: self.decision(id) }
    }

    pub fn quarantined(&self) -> impl Iterator<Item = (Decided<'_>, Quarantine)> {
        let cases = self.cases_where(|decision| decision.quarantine.is_some());
        cases.filter_map(|decided| Some((decided, decided.decision.quarantine?)))
    }

    /// The cases whose path has another owner in another suite of the same report.
    pub fn distinct_by_suite(&self) -> impl Iterator<Item = CaseId> {
        self.twins.iter().filter(|twins| twins.likeness == Likeness::OneReport).flat_map(|twins| &twins.cases).copied()
    }

    pub fn ids(&self, entities: impl Iterator<Item = EntityId>) -> Vec<Text> {
        entities.map(|entity| self.model[entity].id.clone()).collect()
    }

    /// `//a:t#x (REQ-1), //b:t#x (REQ-2)`.
    pub(crate) fn describe_twins(&self, twins: &Twins) -> String {
        let describe = |&id: &CaseId| {
            format!("{} ({})", self.evidence.key(&self.evidence[id]), listed(self.ids(self.decision(id).holders())))
        };
        match twins.cases.len() {
            ..=4 => listed(twins.cases.iter().map(describe)),
            all => format!("{} and {} more", listed(twins.cases[..3].iter().map(describe)), all - 3),
        }
    }

    /// Why a quarantined case counts for nobody, and what to do about it.
    pub fn explain_quarantine(&self, id: CaseId) -> (String, &'static str) {
        let decision = self.decision(id);
        let Some(twins) = self.same_code.get(&id).map(|&position| &self.twins[position]) else {
            return match decision.quarantine {
                Some(Quarantine::MultiTag) => (
                    format!("it is tagged with several ids: {}", listed(self.evidence[id].tags())),
                    "tag the test with the one requirement that it verifies, or split it",
                ),
                _ => (
                    format!("it is claimed by {}", listed(self.ids(decision.holders()))),
                    "narrow the selectors until one entity claims the case",
                ),
            };
        };
        let (why, fix) = match twins.likeness {
            Likeness::SameFile => ("one source file", "give the test the same owner in every target"),
            Likeness::Variants => ("targets listed as variants", "give the test the same owner in every variant"),
            _ => (
                "no source file tells them apart",
                "give the test one owner; if these are different tests, rename one or record each one's `file`",
            ),
        };
        (format!("the same test has different owners ({why}): {}", self.describe_twins(twins)), fix)
    }
}

/// A case and what was decided about it.
#[derive(Clone, Copy)]
pub struct Decided<'a> {
    pub id: CaseId,
    pub case: &'a Case,
    pub decision: &'a Decision,
}
