//! The report's test cases, plans and goals, and what it is narrowed to.

use tracelock_core::Assessment;
use tracelock_core::model::{EntityId, Field, Kind, Relation};
use tracelock_core::views::plan::PlanStanding;
use tracelock_core::views::safety_case;

use super::strs;
use super::wire::{GoalRow, PlanRow, Scope, Str, TestCaseRow};
use crate::views::safety_case::goal_verdict;

pub(super) fn scope<'a>(assessment: &Assessment<'a>) -> Option<Scope<'a>> {
    let (model, lens) = (assessment.model, &assessment.model.lens);
    let hidden = model
        .entities()
        .filter(|(id, entity)| !lens.shows(*id) && (entity.kind.is_judged() || entity.kind == Kind::Test));
    lens.is_set().then(|| Scope {
        configuration: model.configuration_name(lens.configuration).map(Into::into),
        plan: lens.plan.map(|plan| model[plan].id.as_str().into()),
        environments: strs(&lens.rigs),
        left_out: strs(hidden.map(|(_, entity)| &entity.id)),
    })
}

pub(super) fn test_row<'a>(assessment: &Assessment<'a>, id: EntityId) -> TestCaseRow<'a> {
    let (model, test) = (assessment.model, &assessment.model[id]);
    let links = |relation| strs(test.links(relation).map(|link| &link.to));
    let absent = model.lens.columns.iter().filter(|&&column| !test.presence.includes(column));
    TestCaseRow {
        id: test.id.as_str().into(),
        title: test.title().into(),
        lifecycle: test.test_status(),
        outcome: assessment.outcome(id, id, &model.lens),
        level: test.text(Field::Level).map(Into::into),
        verifies: links(Relation::Verifies),
        exercises: links(Relation::Exercises),
        runs_on: links(Relation::RunsOn),
        absent_from: strs(absent.filter_map(|&column| model.configuration_name(column))),
        scenarios: strs(test.texts(Field::Scenario)),
        procedure: test.text(Field::Procedure).map(Into::into),
        tags: strs(&test.tags),
    }
}

pub(super) fn plan_row<'a>(assessment: &Assessment<'a>, standing: &PlanStanding) -> PlanRow<'a> {
    let model = assessment.model;
    let name = |id: EntityId| Str::from(model[id].id.as_str());
    PlanRow {
        id: name(standing.plan),
        title: model[standing.plan].title().into(),
        verdict: standing.verdict(),
        members: standing.members.iter().map(|(member, outcome)| (name(member.test), *outcome)).collect(),
        requirements: standing.lens.scope.iter().copied().map(name).collect(),
    }
}

pub(crate) fn goals<'a>(assessment: &Assessment<'a>) -> Vec<GoalRow<'a>> {
    let model = assessment.model;
    let rows = model.goals_in_view().map(|id| (id, &model[id])).map(|(id, goal)| GoalRow {
        id: goal.id.as_str().into(),
        title: goal.title().into(),
        verdict: goal_verdict(safety_case::of(assessment, id, true).support).into(),
        requirements: model.referrers(id, Relation::Serves).map(|id| model[id].id.as_str().into()).collect(),
    });
    rows.collect()
}
