//! Binds stored results to the texts that they were recorded under.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{Attribution, Judge};
use crate::evidence::{Case, Evidence, Report, ReportId};
use crate::model::{EntityId, Model, Relation};

/// What one report has to do with a model.
#[derive(Debug, Default)]
pub struct Bearing<'r> {
    /// The tests that it has results for, what they verify, and whatever else its cases count for.
    pub entities: Vec<EntityId>,
    /// The cases that are of no test and count for nobody.
    pub unmatched: Vec<&'r Case>,
}

/// The bearing of each of the `reports`, whose names must be [settled](Report::settle_names).
pub fn bearings<'r>(model: &Model, reports: &'r [Report]) -> Vec<Bearing<'r>> {
    let judge = Judge::new(model);
    let bearing = |report: &'r Report| {
        let cases = report.batches.par_iter().flat_map(|batch| {
            let claims = model.claim_index().on(&batch.target);
            batch.cases.par_iter().map(move |case| (case, claims, batch.cases.len() == 1))
        });
        let concerned = cases.map(|(case, claims, is_alone)| {
            let picks = super::picks::of(model, claims.untargeted(), case);
            let decision = judge.decide(case, claims.targeted(), &picks, is_alone, |_| {});
            let holders = picks.iter().map(|&pick| model.claim(pick).entity).chain(decision.holders());
            (case, holders.collect::<smallvec::SmallVec<[EntityId; 4]>>())
        });
        let mut bearing = Bearing::default();
        for (case, holders) in concerned.collect::<Vec<_>>() {
            bearing.unmatched.extend(holders.is_empty().then_some(case));
            bearing.entities.extend(holders.into_iter().flat_map(|holder| texts_behind(model, holder)));
        }
        bearing.entities.par_sort_unstable();
        bearing.entities.dedup();
        bearing
    };
    reports.par_iter().map(bearing).collect()
}

/// A test and what it verifies, or any other holder of cases by itself.
fn texts_behind(model: &Model, holder: EntityId) -> impl Iterator<Item = EntityId> {
    std::iter::once(holder).chain(model[holder].linked(Relation::Verifies))
}

/// For each report that is bound to texts, the entities that still say what they said then.
pub(super) fn unchanged(model: &Model, evidence: &Evidence) -> HashMap<ReportId, HashSet<EntityId>> {
    let bound: Vec<_> = evidence.bound_texts().collect();
    let mut is_bound = vec![false; if bound.is_empty() { 0 } else { model.len() }];
    let ids = bound.iter().flat_map(|(_, texts)| *texts).filter_map(|(id, _)| model.find(id));
    ids.for_each(|id| is_bound[id.index()] = true);
    let current: Vec<_> = model
        .par_entities()
        .zip(is_bound)
        .map(|((_, entity), bound)| bound.then(|| model.fingerprint(entity)))
        .collect();
    let of_report = |texts: &[(crate::Text, _)]| {
        let (mut same, mut changed) = (HashSet::default(), HashSet::default());
        for (id, then) in texts.iter().filter_map(|(id, then)| Some((model.find(id)?, *then))) {
            if current[id.index()] == Some(then) { &mut same } else { &mut changed }.insert(id);
        }
        // A sheet of manual tests is also bound to the method whose procedure it shows.
        same.retain(|&id| model.method(&model[id]).is_none_or(|method| !changed.contains(&method)));
        same
    };
    bound.iter().map(|(report, texts)| (*report, of_report(texts))).collect()
}

impl Attribution<'_> {
    /// Of the texts behind `holder`, those that are not as they were when `report` was stored.
    pub fn changed_since(&self, report: ReportId, holder: EntityId) -> impl Iterator<Item = EntityId> {
        let unchanged = self.evidence[report].bound_texts().and_then(|_| self.unchanged.get(&report));
        let changed = move |unchanged: &HashSet<_>, id: &EntityId| !unchanged.contains(id);
        unchanged.into_iter().flat_map(move |all| texts_behind(self.model, holder).filter(move |id| changed(all, id)))
    }
}
