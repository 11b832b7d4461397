//! What a gate lets through although it is not verified.

use foldhash::HashSet;
use std::ops::Index;

use rayon::prelude::*;

use crate::Assessment;
use crate::assessment::View;
use crate::evidence::CaseId;
use crate::model::{Entity, EntityId, Kind};
use crate::verdict::{self, Tally, Verdict};

pub(super) fn is_empty_or_verified(set: &Tally, assessment: &Assessment) -> bool {
    set.members == 0 || set.verdict(&assessment.model.policy) == Verdict::Verified
}

/// By entity: it would be verified or waived if other lanes had passed, and children out of scope were not there.
pub(crate) fn on_course(assessment: &Assessment) -> Vec<bool> {
    let model = assessment.model;
    let in_lane_run = assessment.attribution.options.lane.is_set();
    let off_course = |view: &View| {
        let present = |id: EntityId| model.is_present(id, view.configuration);
        let counts = |id: EntityId| present(id) && model[id].is_in_scope();
        let hope = |(id, entity): (EntityId, &Entity)| {
            let (set, children) = (&view.sets[id.index()], model.children(id));
            // Only a lane's gate may let a requirement through that has nothing in scope to prove it.
            let is_hollow = entity.kind == Kind::Requirement && set.members == 0 && !children.is_empty();
            match is_hollow && !children.iter().any(|&id| counts(id)) {
                true => set.clone().with_ideal_pass(),
                false => set.assuming_other_lanes(),
            }
        };
        let hoped: Option<Vec<_>> = in_lane_run.then(|| model.par_entities().map(hope).collect());
        let sets: &dyn Index<usize, Output = Tally> = hoped.as_ref().map_or(&view.sets, |hoped| hoped);
        let standings = verdict::roll_up(model, sets, &assessment.suspect, counts);
        let is_off = |&(id, entity): &(EntityId, &Entity)| match entity.kind {
            _ if !present(id) => false,
            Kind::Requirement => standings[id.index()].verdict < Verdict::Waived,
            _ => !is_empty_or_verified(&sets[id.index()], assessment),
        };
        model.entities().filter(is_off).map(|(id, _)| id).collect::<Vec<_>>()
    };
    let mut on_course = vec![true; model.len()];
    assessment
        .views
        .par_iter()
        .flat_map_iter(off_course)
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|id| on_course[id.index()] = false);
    let nowhere = model.of_kind(Kind::Requirement).filter(|(id, _)| assessment.is_nowhere(*id));
    nowhere.for_each(|(id, _)| on_course[id.index()] = false);
    on_course
}

impl Assessment<'_> {
    /// The cases that are waived for each of their owners.
    pub(super) fn waived_cases(&self) -> HashSet<CaseId> {
        let taken = |id: EntityId| {
            let cover = self.cover_of(id).unwrap_or_default();
            let taken = self.open_members(id).filter(move |member| self.is_taken(&cover, member));
            taken.filter_map(move |member| Some((member.case?, id)))
        };
        let waived: HashSet<_> = self.waivers_in_force().flat_map(|waiver| taken(waiver.requirement)).collect();
        let for_all =
            |case: &CaseId| self.attribution.decision(*case).holders().all(|id| waived.contains(&(*case, id)));
        waived.iter().map(|(case, _)| *case).filter(for_all).collect()
    }
}
