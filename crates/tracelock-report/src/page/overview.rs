//! The answer, what is in its way, and what it was reached from.

use std::collections::BTreeMap;

use tracelock_core::gate::ShortfallKind;
use tracelock_core::model::Kind;

use super::{CASES_IN_A_PART, ENTITIES_IN_A_PART, Page};
use crate::findings::{self, FindingRow};
use crate::gate::{Deferral, ShortfallRow, shortfall_row};
use crate::json::objects::objects;
use crate::json::wire::{self, Str};
use crate::json::{self, strs};
use crate::{descriptions, terminal};

/// Of each kind, on the first view.
const SHORTFALLS_SHOWN: usize = 5;

objects! {
    pub struct Overview<'a> {
        title: Str<'a>,
        project: BTreeMap<String, serde_json::Value>,
        tool_version: Str<'a>,
        source_url?: Option<Str<'a>>,
        /// What `gate` says.
        passed: bool,
        in_scope: usize,
        verified: usize,
        deferred: usize,
        /// How many waivers are in force, and how many shortfalls the baseline lists.
        waivers: usize,
        accepted: usize,
        /// How many requirements in scope could be reworded unnoticed, although there is a lock.
        unlocked_texts: usize,
        as_of?: Option<Str<'a>>,
        out_of_scope: usize,
        /// Set if `--config`, `--plan` or a lane makes this the answer for only a part of the product.
        scope?: Option<Str<'a>>,
        lane?: Option<Str<'a>>,
        /// `--no-lock`: a deleted test or a rewording would go unnoticed.
        unlocked?: bool,
        /// The sets lock and the coverage locks.
        locks: Vec<Str<'a>>,
        obstacles: Vec<Obstacle<'a>>,
        warnings: usize,
        summary: wire::Summary,
        /// `key=value`, for each stamp that a result has.
        builds: Vec<Str<'a>>,
        /// The first and the last day on which results were written.
        dates: Vec<Str<'a>>,
        configurations: Vec<Str<'a>>,
        /// The parts among the optional ones that hold anything.
        views: Vec<Str<'a>>,
        entities_in_a_part: usize,
        cases_in_a_part: usize,
    }

    /// The shortfalls of one kind.
    pub struct Obstacle<'a> {
        kind: ShortfallKind,
        code?: Option<Str<'a>>,
        meaning: Str<'a>,
        count: usize,
        first: Vec<ShortfallRow<'a>>,
    }

    pub struct Shortfalls<'a> {
        shortfalls: Vec<ShortfallRow<'a>>,
        accepted: Vec<ShortfallRow<'a>>,
        deferred: Vec<Deferral<'a>>,
        waivers: Vec<crate::waivers::WaiverRow<'a>>,
        out_of_scope: Vec<Str<'a>>,
        warnings: Vec<FindingRow<'a>>,
    }

    pub struct Inputs<'a> {
        /// As `gate` prints it.
        text: Str<'a>,
        model_files: Vec<Str<'a>>,
        result_files: Vec<ResultFile<'a>>,
        passed_over: Vec<Str<'a>>,
        counts: wire::Inputs<'a>,
        policy: wire::PolicySection<'a>,
        attribution: wire::AttributionSection<'a>,
        levels: Vec<wire::LevelRow<'a>>,
    }

    pub struct ResultFile<'a> {
        path: Str<'a>,
        format: Str<'a>,
        date?: Option<Str<'a>>,
        feed?: Option<Str<'a>>,
        stored?: bool,
        expired?: bool,
        remarks?: Vec<Str<'a>>,
    }
}

impl<'a> Page<'a> {
    pub(super) fn overview(&self) -> Overview<'a> {
        let (gate, assessment) = (self.gate, self.assessment);
        let (model, evidence, lane) = (assessment.model, assessment.evidence, &assessment.attribution.options.lane);
        let obstacles =
            gate.shortfalls.chunk_by(|a, b| (a.kind, a.code()) == (b.kind, b.code())).map(|alike| Obstacle {
                kind: alike[0].kind,
                code: alike[0].code().map(Into::into),
                meaning: alike[0].kind.meaning().into(),
                count: alike.len(),
                first: alike.iter().take(SHORTFALLS_SHOWN).map(|it| shortfall_row(gate, it)).collect(),
            });
        let dates = || evidence.files.iter().filter_map(|file| file.date);
        Overview {
            title: self.settings.title.as_str().into(),
            project: model.project.clone(),
            tool_version: env!("CARGO_PKG_VERSION").into(),
            source_url: self.settings.source_url.as_deref().map(Into::into),
            passed: gate.passes(),
            in_scope: gate.in_scope,
            verified: gate.verified,
            deferred: gate.deferred.len(),
            waivers: assessment.waivers_in_force().count(),
            accepted: gate.accepted.len(),
            unlocked_texts: self.unlocked_texts(),
            as_of: evidence.as_of.map(|time| terminal::day(time).into()),
            out_of_scope: gate.out_of_scope.len(),
            scope: terminal::scope_line(model).map(Into::into),
            lane: lane.is_set().then(|| lane.name.as_deref().unwrap_or("unnamed").into()),
            unlocked: !gate.demands_lock,
            locks: strs(
                assessment
                    .attribution
                    .lock
                    .iter()
                    .map(|it| &it.source)
                    .chain(assessment.attribution.options.components.iter().map(|it| &it.source))
                    .map(|it| &*it.path),
            ),
            obstacles: obstacles.collect(),
            warnings: gate.warnings(self.of_model).count(),
            summary: json::summary(assessment, self.gaps.len()),
            builds: evidence.stamps().into_iter().map(|(key, value)| format!("{key}={value}").into()).collect(),
            dates: dates().min().into_iter().chain(dates().max()).map(|time| terminal::day(time).into()).collect(),
            configurations: strs(model.lens.columns.iter().filter_map(|&it| model.configuration_name(it))),
            views: [
                ("plans", model.of_kind(Kind::Plan).next().is_some()),
                ("risks", model.of_kind(Kind::Risk).next().is_some()),
                ("safety", model.goals_in_view().next().is_some()),
                ("sources", !assessment.attribution.options.tracing.scopes.is_empty()),
                (
                    "unit-tests",
                    !assessment.attribution.coverage.is_empty()
                        || evidence
                            .cases()
                            .any(|(_, case)| case.stated().is_some() || descriptions::of(case)[0].is_some()),
                ),
                ("coverage", !assessment.attribution.coverage.is_empty()),
                ("annotations", assessment.attribution.options.annotated.is_some()),
            ]
            .into_iter()
            .filter_map(|(name, is_there)| is_there.then_some(name.into()))
            .collect(),
            entities_in_a_part: ENTITIES_IN_A_PART,
            cases_in_a_part: CASES_IN_A_PART,
        }
    }

    fn unlocked_texts(&self) -> usize {
        let attribution = &self.assessment.attribution;
        let has_texts = attribution.lock.is_some_and(|lock| lock.content.texts.is_some());
        let requirements = self.assessment.model.of_kind(Kind::Requirement);
        requirements.filter(|(id, it)| !has_texts && it.is_in_scope() && !attribution.is_covered(*id)).count()
    }

    pub(super) fn shortfalls(&self) -> Shortfalls<'a> {
        let (gate, model) = (self.gate, self.assessment.model);
        Shortfalls {
            shortfalls: gate.shortfalls.iter().map(|it| shortfall_row(gate, it)).collect(),
            accepted: gate.accepted.iter().map(|it| shortfall_row(gate, it)).collect(),
            waivers: crate::waivers::rows(self.assessment),
            deferred: gate.deferred.iter().map(|&id| Deferral::of(gate, id)).collect(),
            out_of_scope: strs(model.ids_of(&gate.out_of_scope)),
            warnings: gate.warnings(self.of_model).map(findings::row).collect(),
        }
    }

    pub(super) fn inputs(&self) -> Inputs<'a> {
        let assessment = self.assessment;
        let (model, evidence) = (assessment.model, assessment.evidence);
        let mut text = Vec::new();
        _ = terminal::write_reading(&mut text, assessment, self.gate.demands_lock, 0);
        let result_files = evidence.files.iter().map(|file| ResultFile {
            path: file.path.as_str().into(),
            format: file.format.into(),
            date: file.date.map(|time| terminal::day(time).into()),
            feed: file.feed.as_deref().map(Into::into),
            stored: file.stored.is_some(),
            expired: file.expired,
            remarks: strs(&file.remarks),
        });
        Inputs {
            text: anstream::adapter::strip_str(&String::from_utf8_lossy(&text)).to_string().into(),
            model_files: strs(model.sources.iter().map(|source| &*source.path)),
            result_files: result_files.collect(),
            passed_over: strs(&evidence.passed_over),
            counts: json::inputs(assessment),
            policy: json::policy(assessment),
            attribution: json::attribution::section(assessment),
            levels: json::levels(model),
        }
    }
}
