//! The JSON report and the work queue.

pub(crate) mod attribution;
mod counts;
mod entity;
pub(crate) mod objects;
mod serializer;
pub(crate) mod testing;
pub mod wire;
mod writer;

use std::borrow::Cow;
use std::io;

pub use attribution::{CaseRows, section as attribution_section};
pub use entity::{lean_row, member_row, row as entity_row};
use indexmap::IndexMap;
use tracelock_core::Assessment;
use tracelock_core::evidence::Feed;
use tracelock_core::findings::unknown_id;
use tracelock_core::gaps::Gap;
use tracelock_core::model::{EntityId, Kind, Model};
use tracelock_core::views::plan::PlanStanding;
use wire::{FeedRow, GapRow, Inputs, LevelRow, LossRow, PolicySection, Str, Summary};
pub use writer::{Object, write, write_rows};

use crate::Sink;

pub const SCHEMA: &str = "tracelock/report/v1";
/// The format that [`SCHEMA`] extends.
pub const ORIGINAL_SCHEMA: &str = "rules_requirements/report/v2";
const OUT_OF_LANE: &str = "out of lane";

/// The kinds in the order in which reports list them.
pub const KINDS: [Kind; 5] = [Kind::Need, Kind::Requirement, Kind::Mitigation, Kind::Risk, Kind::TestMethod];

pub(crate) fn strs<'a, S: AsRef<str> + ?Sized + 'a>(items: impl IntoIterator<Item = &'a S>) -> Vec<Str<'a>> {
    items.into_iter().map(|item| Cow::Borrowed(item.as_ref())).collect()
}

/// Writes a [`wire::Report`], without ever holding it in memory.
pub fn write_report(out: &mut Sink, assessment: &Assessment, gaps: &[Gap], title: &str) -> io::Result<()> {
    let model = assessment.model;
    let ids = |ids: Vec<EntityId>| ids.into_iter().map(|id| model[id].id.as_str()).collect::<Vec<_>>();
    let cases: Vec<_> = assessment.evidence.cases().map(|(id, _)| id).collect();
    let case_rows = CaseRows::new(&assessment.attribution);

    let mut report = Object::new(out);
    report.field("schema", &SCHEMA)?;
    report.field("title", &title)?;
    report.field("project", &model.project)?;
    report.field("summary", &summary(assessment, gaps.len()))?;
    report.field("attribution", &attribution::section(assessment))?;
    report.rows("cases", &cases, |&id| case_rows.row(id))?;
    report.field("levels", &levels(model))?;
    for kind in KINDS {
        let entities: Vec<_> = model.of_kind(kind).map(|(id, _)| id).collect();
        report.rows(kind.section(), &entities, |&id| entity::row(assessment, id))?;
    }
    report.field("modules", &IndexMap::<_, _>::from_iter(assessment.modules()))?;
    report.field("high_open_risks", &ids(assessment.high_open_risks().collect()))?;
    report.field("pyramid_violations", &ids(assessment.pyramid_violations().collect()))?;
    report
        .field("unknown_evidence", &IndexMap::<_, _>::from_iter(assessment.cases_by_declared_id(&unknown_id::RULE)))?;
    report.rows("gaps", &gaps.iter().collect::<Vec<_>>(), |gap| gap_row(gap))?;
    report.field("policy", &policy(assessment))?;
    report.field("inputs", &inputs(assessment))?;
    report.list("configurations", &strs(model.lens.columns.iter().filter_map(|&it| model.configuration_name(it))))?;
    testing::scope(assessment).map_or(Ok(()), |scope| report.field("scope", &scope))?;
    let unfit = model.entities().filter(|(_, it)| it.kind == Kind::Environment && it.unfitness().is_some());
    report.list("unfit_environments", &strs(unfit.map(|(_, rig)| &rig.id)))?;
    let tests: Vec<_> = model.of_kind(Kind::Test).map(|(id, _)| id).collect();
    if !tests.is_empty() {
        report.rows("test_cases", &tests, |&id| testing::test_row(assessment, id))?;
    }
    let plans = PlanStanding::all(assessment);
    report.list("test_plans", &plans.iter().map(|plan| testing::plan_row(assessment, plan)).collect::<Vec<_>>())?;
    report.list("goals", &testing::goals(assessment))?;
    report.list("sources", &crate::documents::source_rows(assessment))?;
    report.list("waivers", &crate::waivers::rows(assessment))?;
    let specifications = crate::descriptions::specifications(&assessment.attribution);
    if !specifications.is_empty() {
        report.field("specifications", &specifications)?;
    }
    report.finish()
}

pub fn queue<'a>(gaps: &'a [Gap]) -> wire::Queue<'a> {
    wire::Queue { queue: gaps.iter().filter(|gap| !gap.out_of_lane).map(gap_row).collect() }
}

pub fn summary(assessment: &Assessment, gaps: usize) -> Summary {
    let mut summary = Summary { gaps, ..Summary::default() };
    assessment.model.shown().for_each(|(id, entity)| summary.count_entity(entity.kind, assessment.verdict(id)));
    for decision in assessment.evidence.cases().map(|(id, _)| assessment.attribution.decision(id)) {
        summary.count_case(decision.owners().count(), decision.quarantine.is_some());
    }
    summary
}

pub(crate) fn gap_row<'a>(gap: &'a Gap) -> GapRow<'a> {
    GapRow {
        kind: gap.kind.into(),
        entity: gap.entity.as_str().into(),
        message: gap.message.as_str().into(),
        route: gap.route,
        demanded_level: gap.demanded.map(Into::into),
        provided_level: gap.provided.map(Into::into),
        lane_hint: gap.out_of_lane.then_some(OUT_OF_LANE.into()),
    }
}

pub fn levels(model: &Model) -> Vec<LevelRow<'_>> {
    model.policy.levels.iter().map(|level| LevelRow { name: level.name.as_str().into(), rank: level.rank }).collect()
}

pub fn policy<'a>(assessment: &Assessment<'a>) -> PolicySection<'a> {
    let (policy, options) = (&assessment.model.policy, assessment.attribution.options);
    let rules = policy.rules.iter().map(|(&rule, severity)| (rule.into(), severity.map_or("off", |s| s.name()).into()));
    PolicySection {
        flaky: policy.flaky,
        set_consistency: policy.set_consistency,
        sharing: policy.sharing,
        default_level: policy.default_level.as_str().into(),
        default_provided_level: policy.default_provided_level.as_str().into(),
        autonomous_max_level: policy.autonomous_max_level.as_str().into(),
        pyramid_min_level: policy.pyramid_min_level.as_str().into(),
        pyramid_cheap_levels: strs(&policy.pyramid_cheap_levels),
        severities: strs(&policy.severities),
        likelihoods: strs(&policy.likelihoods),
        high_severities: strs(&policy.high_severities),
        acceptable_risk_score: policy.acceptable_risk_score,
        rules: rules.collect(),
        fingerprint_ignore: strs(&policy.fingerprint_ignore),
        current_build: options
            .current_build
            .iter()
            .map(|(key, value)| (key.as_str().into(), value.as_str().into()))
            .collect(),
        strict: options.strict,
    }
}

pub fn inputs<'a>(assessment: &Assessment<'a>) -> Inputs<'a> {
    let evidence = assessment.evidence;
    let losses = evidence.targets().iter().flat_map(|target| target.losses());
    let feed = |feed: &'a Feed| FeedRow {
        name: feed.name.as_str().into(),
        lane: feed.lane.as_deref().map(Into::into),
        files: evidence.files_of(feed).count(),
        problems: feed.problems.iter().map(|problem| problem.describe(feed).into()).collect(),
    };
    Inputs {
        model_files: assessment.model.file_count,
        evidence_files: evidence.file_count(),
        feeds: evidence.feeds.iter().map(feed).collect(),
        as_of: evidence.as_of.map(|time| crate::terminal::day(time).into()),
        passed_over: evidence.passed_over.len(),
        stored: evidence.stored().count(),
        source_files: assessment.attribution.options.annotated.as_ref().map(|it| it.files_read),
        texts_locked: assessment.attribution.lock.is_some_and(|lock| lock.content.texts.is_some()),
        losses: losses
            .map(|loss| LossRow { target: evidence.label(loss).into(), message: loss.summary().into() })
            .collect(),
    }
}
