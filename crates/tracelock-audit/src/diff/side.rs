//! One side of a diff. A project and a JSON report both come down to the report's rows, so there is one comparison.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;
use serde_json::{Value, json};
use tracelock_core::Assessment;
use tracelock_core::model::{Kind, Lifecycle};
use tracelock_core::policy::Flaky;
use tracelock_core::verdict::Verdict;
use tracelock_report::json::wire::{CaseRow, EntityRow, LevelRow, Report};
use tracelock_report::json::{self, CaseRows};
use tracelock_report::waivers::{self, WaiverRow};

/// Values by name, as they are shown.
pub type Facts = BTreeMap<String, String>;

pub struct Judged<'a> {
    pub kind: Kind,
    pub verdict: Verdict,
    pub is_in_scope: bool,
    pub row: EntityRow<'a>,
}

pub struct Side<'a> {
    pub entities: Vec<Judged<'a>>,
    pub cases: Vec<CaseRow<'a>>,
    pub waivers: Vec<WaiverRow<'a>>,
    pub flaky: Flaky,
    pub levels: Vec<LevelRow<'a>>,
    /// Empty for a report in a format that does not state it.
    pub policy: Facts,
    /// What the locks and the baseline hold. A report does not say.
    pub locks: Facts,
}

impl<'a> Side<'a> {
    pub fn of_report(report: Report<'a>) -> Self {
        let head = json!({"policy": report.policy, "attribution": report.attribution, "inputs": report.inputs});
        let policy = report.policy.as_ref().map(|_| policy(&head, &report.levels, json!(report.scope)));
        let lists = [report.user_needs, report.requirements, report.mitigations, report.risks, report.test_methods];
        let judged = |kind: Kind, row: EntityRow<'a>| {
            let verdict = Verdict::ALL.iter().copied().find(|it| it.name_for(kind) == row.status);
            let is_in_scope = kind != Kind::Requirement
                || row.lifecycle.as_deref().and_then(Lifecycle::from_name).is_none_or(Lifecycle::is_in_scope);
            Judged { kind, verdict: verdict.unwrap_or(Verdict::Invalid), is_in_scope, row }
        };
        let entities = json::KINDS
            .into_iter()
            .zip(lists)
            .flat_map(|(kind, rows)| rows.into_iter().map(move |row| judged(kind, row)));
        Self {
            entities: entities.collect(),
            cases: report.cases,
            waivers: report.waivers,
            flaky: report.policy.map_or(Flaky::UnderVerify, |it| it.flaky),
            levels: report.levels,
            policy: policy.unwrap_or_default(),
            locks: Facts::new(),
        }
    }

    pub fn of_assessment(assessment: &'a Assessment<'a>) -> Self {
        let (model, case_rows) = (assessment.model, CaseRows::new(&assessment.attribution));
        let ids: Vec<_> = json::KINDS.into_iter().flat_map(|kind| model.of_kind(kind)).collect();
        let entities = ids.into_par_iter().map(|(id, entity)| Judged {
            kind: entity.kind,
            verdict: assessment.verdict(id),
            is_in_scope: entity.is_in_scope(),
            row: json::lean_row(assessment, id),
        });
        let head = json!({
            "policy": json::policy(assessment),
            "attribution": json::attribution_section(assessment),
            "inputs": json::inputs(assessment),
        });
        let levels = json::levels(model);
        let mut policy = policy(&head, &levels, Value::Null);
        policy.extend(unreported_policy(assessment));
        Self {
            entities: entities.collect(),
            cases: assessment.evidence.par_cases().map(|(id, _)| case_rows.row(id)).collect(),
            waivers: waivers::rows(assessment),
            flaky: model.policy.flaky,
            levels,
            policy,
            locks: Facts::new(),
        }
    }

    pub fn rank(&self, level: &str) -> Option<u32> {
        self.levels.iter().find(|it| it.name == level)?.rank
    }
}

/// A side, with its rows found by id and by key.
pub struct Indexed<'s> {
    pub side: &'s Side<'s>,
    pub entities: HashMap<&'s str, &'s Judged<'s>>,
    pub cases: HashMap<&'s str, &'s CaseRow<'s>>,
}

impl<'s> Indexed<'s> {
    pub fn new(side: &'s Side<'s>) -> Self {
        let entities = side.entities.iter().map(|it| (&*it.row.id, it)).collect();
        Self { side, entities, cases: side.cases.iter().map(|it| (&*it.case, it)).collect() }
    }
}

/// `head` has the report's `policy`, `attribution` and `inputs`.
fn policy(head: &Value, levels: &[LevelRow], scope: Value) -> Facts {
    let mut facts = Facts::new();
    add(&mut facts, "", &head["policy"]);
    add(&mut facts, "attribution", &head["attribution"]["mode"]);
    for key in ["main_repo", "variants", "lock", "coverage_locks", "lane"] {
        add(&mut facts, key, &head["attribution"][key]);
    }
    add(&mut facts, "levels", &levels.iter().map(|level| &*level.name).collect());
    add(&mut facts, "texts_locked", &head["inputs"]["texts_locked"]);
    ["configuration", "plan"].iter().for_each(|key| add(&mut facts, &format!("scope.{key}"), &scope[key]));
    for feed in head["inputs"]["feeds"].as_array().into_iter().flatten() {
        let lane = feed["lane"].as_str().map_or("in no lane".into(), |lane| format!("in the lane {lane}"));
        facts.insert(format!("feeds.{}", shown(&feed["name"])), lane);
    }
    facts
}

/// What is empty, null or false is as if it were not set.
fn add(facts: &mut Facts, name: &str, value: &Value) {
    match value {
        Value::Object(map) => {
            map.iter().for_each(|(key, it)| add(facts, format!("{name}.{key}").trim_start_matches('.'), it))
        }
        Value::Null | Value::Bool(false) => {}
        value => facts.extend(Some((name.into(), shown(value))).filter(|(_, text)| !text.is_empty())),
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().map(shown).collect::<Vec<_>>().join(", "),
        value => value.as_str().map_or_else(|| value.to_string(), Into::into),
    }
}

fn unreported_policy(assessment: &Assessment) -> Facts {
    let (mut facts, least) = (Facts::new(), &assessment.model.setup.thresholds);
    for feed in &assessment.evidence.feeds {
        add(
            &mut facts,
            &format!("max_age_hours.{}", feed.name),
            &json!(feed.max_age.map(|age| age.as_secs_f64() / 3600.)),
        );
        add(&mut facts, &format!("skips_run_elsewhere.{}", feed.name), &json!(feed.skips_run_elsewhere));
    }
    for source in &assessment.model.setup.sources {
        facts.insert(format!("source_scope.{}", source.id.value), source.selector.value.to_string());
        facts.insert(format!("source_uri.{}", source.id.value), source.uri.clone());
    }
    let keywords = tracelock_core::documents::Keyword::NAMES.iter().copied().zip(&least.keywords);
    let named = [("all", &least.minimum), ("changed", &least.diff_minimum)].into_iter().chain(keywords);
    let of_sources = least.sources.iter().map(|(id, it)| (id.as_str(), it));
    for (name, (percent, _)) in named.filter_map(|(name, it)| Some((name, it.as_ref()?))).chain(of_sources) {
        facts.insert(format!("coverage.{name}"), percent.to_string());
    }
    facts
}
