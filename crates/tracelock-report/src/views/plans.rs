//! Test plans: all in a list, or one in full.

use std::io::{self, Write};

use indexmap::IndexMap;
use tracelock_core::Assessment;
use tracelock_core::model::{Field, Model, Relation};
use tracelock_core::views::outcome::Outcome;
use tracelock_core::views::plan::{PlanStanding, PlanVerdict};

use super::matrix::{Coverage, Totals};
use super::{SCHEMA_VERSION, column_names, or_dash};
use crate::json::objects::objects;
use crate::json::strs;
use crate::json::wire::Str;
use crate::markdown::{escape, escaped_grid, grid};

objects! {
    #[serde(rename_all = "camelCase")]
    pub struct PlanList<'a> {
        schema_version: Str<'a>,
        test_plans: Vec<PlanRow<'a>>,
    }

    #[serde(rename_all = "camelCase")]
    pub struct PlanRow<'a> {
        configurations: Vec<Str<'a>>,
        coverage_pct: Option<f64>,
        effective_test_case_count: usize,
        id: Str<'a>,
        scope: Option<Str<'a>>,
        title: Str<'a>,
        verdict: PlanVerdict,
    }

    #[serde(rename_all = "camelCase")]
    pub struct PlanDetail<'a> {
        configurations: Vec<Str<'a>>,
        /// Of the requirements in scope, by the members alone: for each configuration, and `overall`.
        coverage: IndexMap<Str<'a>, Coverage>,
        demonstrates: Vec<Str<'a>>,
        effective_test_cases: Vec<MemberRow<'a>>,
        id: Str<'a>,
        in_scope_requirements: Vec<Str<'a>>,
        /// How each member fared.
        outcomes: IndexMap<Str<'a>, Outcome>,
        runs_on?: Vec<Str<'a>>,
        schema_version: Str<'a>,
        scope: Option<Str<'a>>,
        status: Str<'a>,
        title: Str<'a>,
        verdict: PlanVerdict,
    }

    pub struct MemberRow<'a> {
        /// It is part of none of the plan's configurations.
        escaping: bool,
        id: Str<'a>,
        /// `explicit` or `selection`.
        via: Str<'a>,
    }
}

pub fn row<'a>(model: &'a Model, standing: &PlanStanding) -> PlanRow<'a> {
    let plan = &model[standing.plan];
    let named = || strs(plan.links(Relation::BoundTo).map(|link| &link.to));
    PlanRow {
        configurations: if model.configurations.is_empty() {
            named()
        } else {
            column_names(model, &standing.lens.columns)
        },
        coverage_pct: Totals::of(model, &standing.matrix).overall.pct,
        effective_test_case_count: standing.members.len(),
        id: plan.id.as_str().into(),
        scope: plan.text(Field::Scope).map(Into::into),
        title: plan.title().into(),
        verdict: standing.verdict(),
    }
}

pub fn list<'a>(model: &'a Model, plans: &[PlanStanding]) -> PlanList<'a> {
    PlanList { schema_version: SCHEMA_VERSION.into(), test_plans: plans.iter().map(|plan| row(model, plan)).collect() }
}

pub fn detail<'a>(model: &'a Model, standing: &PlanStanding) -> PlanDetail<'a> {
    let PlanRow { configurations, id, scope, title, verdict, .. } = row(model, standing);
    let (plan, Totals { overall, per_config }) = (&model[standing.plan], Totals::of(model, &standing.matrix));
    let links = |relation| strs(plan.links(relation).map(|link| &link.to));
    let members = standing.members.iter().map(|(member, _)| MemberRow {
        escaping: model.is_in_none(member.test, &standing.lens.columns),
        id: model[member.test].id.as_str().into(),
        via: if member.is_explicit { "explicit" } else { "selection" }.into(),
    });
    PlanDetail {
        configurations,
        coverage: per_config.into_iter().chain([("overall".into(), overall)]).collect(),
        demonstrates: links(Relation::Demonstrates),
        effective_test_cases: members.collect(),
        id,
        in_scope_requirements: standing.lens.scope.iter().map(|&id| model[id].id.as_str().into()).collect(),
        outcomes: standing.members.iter().map(|(it, outcome)| (model[it.test].id.as_str().into(), *outcome)).collect(),
        runs_on: links(Relation::RunsOn),
        schema_version: SCHEMA_VERSION.into(),
        scope,
        status: plan.test_status().name().into(),
        title,
        verdict,
    }
}

pub(crate) const COLUMNS: [&str; 7] = ["Plan", "Title", "Scope", "Configurations", "Tests", "Coverage", "Verdict"];

impl<'a> PlanRow<'a> {
    pub(crate) fn cells(self) -> [Str<'a>; 7] {
        let coverage = or_dash(self.coverage_pct.map(|pct| format!("{pct:.1}%")));
        let (configurations, tests) =
            (or_dash(Some(self.configurations.join(", "))), self.effective_test_case_count.to_string());
        [self.id, self.title, or_dash(self.scope), configurations, tests.into(), coverage, self.verdict.name().into()]
    }
}

pub fn write_list(out: &mut dyn Write, list: PlanList) -> io::Result<()> {
    writeln!(out, "# Test plans ({})\n", list.test_plans.len())?;
    escaped_grid(out, COLUMNS, list.test_plans.into_iter().map(PlanRow::cells))
}

pub fn write_detail(out: &mut dyn Write, assessment: &Assessment, standing: &PlanStanding) -> io::Result<()> {
    let model = assessment.model;
    let plan = detail(model, standing);
    writeln!(out, "# Test plan: {}\n", escape(&plan.id))?;
    for (name, value) in [
        ("Title", &*plan.title),
        ("Status", &plan.status),
        ("Scope", plan.scope.as_deref().unwrap_or_default()),
        ("Configurations", &plan.configurations.join(", ")),
        ("Runs on", &plan.runs_on.join(", ")),
        ("Demonstrates", &plan.demonstrates.join(", ")),
        ("Requirements in scope", &plan.in_scope_requirements.join(", ")),
        ("Verdict", plan.verdict.name()),
    ] {
        if !value.is_empty() {
            writeln!(out, "- {name}: {}", escape(value))?;
        }
    }
    writeln!(out, "\n## Test cases ({})\n", standing.members.len())?;
    let rows = standing.members.iter().zip(&plan.effective_test_cases).map(|((member, _), row)| {
        let mut cells = super::trace::test_row(assessment, member.test, member.test, &standing.lens, true).cells();
        cells.push(format!("{}{}", row.via, if row.escaping { ", in none of its configurations" } else { "" }).into());
        cells
    });
    grid(out, super::trace::TEST_COLUMNS.into_iter().chain(["Via"]).map(Into::into), rows)?;
    Totals::of(model, &standing.matrix).write(out, standing.matrix.has_results)
}
