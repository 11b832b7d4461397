//! What changes when the gate is for one plan or one configuration.

use foldhash::HashSet;

use super::{Explanation, Gate, ShortfallKind, Subject};
use crate::Assessment;
use crate::attribute::Stake;
use crate::evidence::CaseId;
use crate::members::State;
use crate::model::{Entity, EntityId, Kind};
use crate::text::listed;
use crate::views::outcome::Outcome;
use crate::views::plan::{PlanStanding, PlanVerdict};
use crate::waiver::WaiverState;

impl Gate<'_> {
    /// Every member of the plan must pass, also one that verifies nothing in its scope.
    pub(super) fn check_plan(&mut self) {
        let assessment = self.assessment;
        let model = assessment.model;
        let Some(plan) = model.lens.plan else { return };
        let members = model.plan_members(plan);
        if members.is_empty() {
            self.add(ShortfallKind::Plan, Subject::Project);
        }
        let named = self.shortfalls.iter().filter_map(|shortfall| match &shortfall.subject {
            Subject::Member(_, member) | Subject::MemberIn(_, member, _) => member.test,
            _ => None,
        });
        let named: HashSet<EntityId> = named.collect();
        let is_waived = |test| {
            let members = assessment.members_of_test(test, test, &model.lens);
            let is_carried = |id| {
                let (cover, mut open) =
                    (assessment.cover_of(id), members.iter().filter(|it| it.is_open(&model.policy)));
                assessment.waivers_of(id).any(|waiver| waiver.state == WaiverState::InForce)
                    && cover.is_some_and(|cover| open.all(|member| assessment.is_taken(&cover, member)))
            };
            let mut verified = model.beneficiaries(test).peekable();
            verified.peek().is_some() && verified.all(is_carried)
        };
        for test in members.iter().map(|member| member.test).filter(|test| !named.contains(test)) {
            match assessment.outcome(test, test, &model.lens) {
                Outcome::Pass => {}
                _ if is_waived(test) => {}
                outcome => self.add(ShortfallKind::Plan, Subject::Test(test, outcome)),
            }
        }
    }

    /// The approved plans that have not passed, although a gate that is for none of them has.
    pub fn unmet_plans(&self) -> Vec<(EntityId, PlanVerdict)> {
        let model = self.assessment.model;
        let is_due =
            |plan: &Entity| self.passes() && model.lens.plan.is_none() && plan.has_status(&["approved", "active"]);
        let plans = model.of_kind(Kind::Plan).filter(|(_, plan)| is_due(plan));
        let verdicts = plans.map(|(id, _)| (id, PlanStanding::new(self.assessment, id).verdict()));
        verdicts.filter(|(_, verdict)| *verdict != PlanVerdict::Pass).collect()
    }

    pub(super) fn explain_plan_member(&self, test: EntityId, outcome: Outcome) -> Explanation {
        let (assessment, model) = (self.assessment, self.assessment.model);
        if model.is_in_none(test, &model.lens.columns) {
            return Explanation::new("it is part of none of the plan's configurations", "take it out of the plan");
        }
        if !model[test].counts_as_test() {
            let cause = format!("its status is {}, so it proves nothing", model[test].test_status());
            return Explanation::new(cause, "approve it, or take it out of the plan");
        }
        let members = assessment.members_of_test(test, test, &model.lens);
        let open = members.iter().filter(|member| member.state != State::Passed || member.stale || member.flaky);
        let mut open: Vec<_> = open
            .map(|member| {
                let state = [(member.stale, "stale"), (member.flaky, "flaky")]
                    .into_iter()
                    .find(|it| it.0)
                    .map_or(member.state.name(), |it| it.1);
                format!("{} ({state})", member.describe(model))
            })
            .collect();
        open.sort();
        open.dedup();
        Explanation::new(format!("it is [{outcome}]: {}", listed(open)), "make it pass, and pass or ingest its results")
    }
}

/// The failing cases that lie outside the lens: those that failed only in other configurations or on other rigs, and
/// those that belong only to what it hides. A failure that belongs to nobody could be anybody's.
pub(super) fn excused_failures(assessment: &Assessment) -> HashSet<CaseId> {
    let (model, attribution) = (assessment.model, &assessment.attribution);
    if !model.lens.is_set() {
        return HashSet::default();
    }
    let is_in_view = |id: EntityId| model.lens.columns.iter().any(|&column| model.is_present(id, column));
    let (mut in_view, mut out_of_view) = (HashSet::default(), HashSet::default());
    for (test, _) in model.entities().filter(|(_, entity)| entity.kind == Kind::Test) {
        let cases = attribution.picked_by(test).iter().map(|(case, _)| *case);
        if is_in_view(test) { in_view.extend(cases) } else { out_of_view.extend(cases) }
    }
    let failing = assessment.evidence.cases().filter(|(_, case)| case.status().is_failure());
    let excused = failing.filter(|(id, case)| {
        let failed_here = case.results().iter().filter(|result| result.status.is_failure()).any(|result| {
            assessment.is_in_view(result.facts.configuration.as_deref())
                && result
                    .facts
                    .rig
                    .as_ref()
                    .is_none_or(|rig| model.lens.rigs.is_empty() || model.lens.rigs.contains(rig))
        });
        let stakes = attribution.decision(*id).stakes.iter();
        let is_somebodys = stakes.len() > 0 || out_of_view.contains(id);
        // A test outside the plan still speaks against a requirement in it.
        let tells = |stake: &Stake| {
            let holder = &model[stake.claim.map_or(stake.entity, |claim| model.claim(claim).entity)];
            model.lens.columns.iter().any(|&it| model.is_present(stake.entity, it) && holder.presence.includes(it))
        };
        !failed_here || (is_somebodys && !in_view.contains(id) && !stakes.clone().any(tells))
    });
    excused.map(|(id, _)| id).collect()
}
