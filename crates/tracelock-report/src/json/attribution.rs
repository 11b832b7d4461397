//! The report's `attribution` and `cases`.

use std::collections::BTreeMap;

use foldhash::HashSet;
use rayon::prelude::*;
use tracelock_core::Assessment;
use tracelock_core::attribute::{Attribution, Decided, Quarantine};
use tracelock_core::evidence::{Case, CaseId, Target, TestResult};
use tracelock_core::findings::{Finding, coarse_claim};
use tracelock_core::members::Via;
use tracelock_core::model::Kind;
use tracelock_core::order::natural;
use tracelock_core::selector::Matcher;
use tracelock_core::text::listed;

use super::strs;
use super::wire::{
    AttributionSection, CaseRow, ClaimRow, Granularity, IssueRow, QuarantineRow, ResultRow, Str, TargetRow,
};

pub struct CaseRows<'a> {
    attribution: &'a Attribution<'a>,
    distinct: HashSet<CaseId>,
}

impl<'a> CaseRows<'a> {
    pub fn new(attribution: &'a Attribution<'a>) -> Self {
        Self { attribution, distinct: attribution.distinct_by_suite().collect() }
    }

    pub fn row(&self, id: CaseId) -> CaseRow<'a> {
        let Attribution { model, evidence, .. } = self.attribution;
        let Decided { case, decision, .. } = self.attribution.decided(id);
        let result = case.worst();
        let is_shared = decision.owners().nth(1).is_some();
        let stake = decision.stakes.first().filter(|_| decision.is_owned() && !is_shared);
        let own_level = result.facts.level.as_deref();
        let level = stake.map(|stake| self.attribution.level(own_level, stake.claim.map(|id| model.claim(id))).name);
        let mut artifacts: BTreeMap<Str, Vec<Str>> = BTreeMap::new();
        for (key, value) in case.results().iter().flat_map(|result| &result.facts.stamps) {
            let values = artifacts.entry(key.as_str().into()).or_default();
            if let Err(position) = values.binary_search(&value.as_str().into()) {
                values.insert(position, value.as_str().into());
            }
        }
        let holders =
            decision.stakes.iter().filter_map(|stake| stake.claim).map(|claim| &model[model.claim(claim).entity]);
        let mut tests =
            strs(holders.filter(|holder| model.has_tests() && holder.kind == Kind::Test).map(|test| &test.id));
        tests.sort();
        tests.dedup();
        let [given, when, then, test_spec] = crate::descriptions::of(case);
        CaseRow {
            given,
            when,
            then,
            test_spec,
            line: case.line(),
            tests,
            stored: case.results().iter().any(|result| evidence[result.report].stored.is_some()),
            case: evidence.key(case).into(),
            target: evidence.label(case).into(),
            path: (&*case.path).into(),
            owner: stake.map(|stake| model[stake.entity].id.as_str().into()),
            via: decision
                .is_owned()
                .then(|| if decision.stakes.iter().any(|s| s.claim.is_some()) { Via::Model } else { Via::Tag }),
            status: result.status,
            level: level.or(own_level).map(Into::into),
            declared: strs(case.tags()),
            quarantine: decision.quarantine,
            file: case.file().map(Into::into),
            synthetic: case.is_synthetic(),
            flaky: result.is_flaky_pass(),
            duplicate: case.duplicate,
            owners: strs(decision.owners().filter(|_| is_shared).map(|owner| &model[owner].id)),
            artifacts,
            reason: result.reason(),
            distinct: self.distinct.contains(&id),
            expired: case.results().iter().any(|result| evidence[result.report].expired),
            yielded_to: result.yielded_to().map(Into::into),
            results: result_rows(case),
        }
    }
}

/// Empty unless some result has more to say than the case does.
pub(crate) fn result_rows(case: &Case) -> Vec<ResultRow<'_>> {
    let says_more = |result: &TestResult| {
        result.facts.setting().iter().any(|part| part.is_some())
            || result
                .detail
                .as_ref()
                .is_some_and(|d| !d.measurements.is_empty() || d.provenance.is_some() || d.reason.is_some())
    };
    let results = if case.results().iter().any(says_more) { case.results() } else { &[] };
    let rows = results.iter().map(|result| {
        let [configuration, environment, unit] = result.facts.setting().map(|part| part.as_deref().map(Str::from));
        ResultRow {
            status: result.status,
            flaky: result.is_flaky_pass(),
            reason: result.reason(),
            message: Some(result.message()).filter(|message| !message.is_empty()).map(Into::into),
            configuration,
            environment,
            unit,
            build: result
                .facts
                .stamps
                .iter()
                .map(|(key, value)| (key.as_str().into(), value.as_str().into()))
                .collect(),
            measurements: result.measurements().into(),
            provenance: result
                .detail
                .as_ref()
                .and_then(|detail| detail.provenance.as_deref())
                .map(std::borrow::Cow::Borrowed),
        }
    });
    rows.collect()
}

pub fn section<'a>(assessment: &'a Assessment<'a>) -> AttributionSection<'a> {
    let attribution = &assessment.attribution;
    let (policy, lane) = (&assessment.model.policy, &attribution.options.lane);
    let locked = attribution.lock.iter().flat_map(|lock| &lock.content.targets);
    let mut labels: Vec<&str> = (assessment.evidence.targets().iter().map(|target| target.label.as_str()))
        .chain(assessment.model.claim_index().targets().iter().map(|(label, _)| label.as_str()))
        .chain(locked.map(|target| target.label.as_str()))
        .collect();
    labels.sort_by(|a, b| natural(a, b));
    labels.dedup();
    let row = |label: &'a str| {
        let row = assessment.evidence.target(label).map(|target| target_row(attribution, target)).unwrap_or_default();
        (label.into(), TargetRow { in_lane: attribution.in_lane(label), ..row })
    };
    AttributionSection {
        mode: policy.attribution,
        main_repo: policy.main_repo.as_str().into(),
        variants: policy.variants.iter().map(|group| strs(group.iter().map(|label| &label.value))).collect(),
        lock: attribution.lock.map(|lock| (&*lock.source.path).into()),
        coverage_locks: strs(attribution.options.components.iter().map(|it| &*it.source.path)),
        lane: lane.name.as_deref().map(Into::into),
        targets: labels.into_par_iter().map(row).collect::<Vec<_>>().into_iter().collect(),
        quarantined: attribution
            .quarantined()
            .map(|(decided, code)| quarantine_row(attribution, decided, code))
            .collect(),
        issues: assessment.issues.iter().map(issue_row).collect(),
        granularity: granularity(attribution),
    }
}

fn target_row<'a>(attribution: &Attribution<'a>, target: &Target) -> TargetRow<'a> {
    let decisions = || target.case_ids().map(|id| attribution.decision(id));
    let mut owners: Vec<_> = decisions().flat_map(|decision| decision.owners()).collect();
    owners.sort_unstable();
    owners.dedup();
    TargetRow {
        cases: target.case_ids().len(),
        owned: decisions().filter(|decision| decision.is_owned()).count(),
        quarantined: decisions().filter(|decision| decision.quarantine.is_some()).count(),
        owners: strs(owners.into_iter().map(|id| &attribution.model[id].id)),
        synthetic: target.synthetic_only,
        ran: true,
        tainted: target.is_tainted().then(|| listed(target.taints().map(|taint| taint.summary())).into()),
        in_lane: None,
    }
}

fn quarantine_row<'a>(attribution: &Attribution<'a>, decided: Decided<'a>, code: Quarantine) -> QuarantineRow<'a> {
    let model = attribution.model;
    let claims = decided.decision.stakes.iter().filter_map(|stake| stake.claim).map(|id| model.claim(id));
    let claims = claims.map(|claim| ClaimRow {
        entity: model[claim.entity].id.as_str().into(),
        selector: claim.matcher.written(),
        location: model.place(claim.span).map(|place| format!("{}:{}", place.file, place.line).into()),
    });
    QuarantineRow {
        case: attribution.evidence.key(decided.case).into(),
        code,
        entities: strs(decided.decision.holders().map(|id| &model[id].id)),
        declared: strs(decided.case.tags()),
        claims: claims.collect(),
        detail: attribution.explain_quarantine(decided.id).0.into(),
    }
}

fn issue_row(issue: &Finding) -> IssueRow<'_> {
    IssueRow {
        code: issue.rule.name.into(),
        severity: issue.severity,
        message: issue.message.as_str().into(),
        case: issue.case.as_deref().map(Into::into),
        entities: strs(&issue.entities),
        declared: strs(&issue.declared),
        target: issue.target.as_deref().map(Into::into),
    }
}

fn granularity(attribution: &Attribution) -> Granularity {
    let mut counts =
        Granularity { coarse_claims: coarse_claim::coarse_claims(attribution).count(), ..Granularity::default() };
    for Decided { decision, .. } in attribution.cases_where(|decision| decision.is_owned()) {
        for of_owner in decision.stakes.chunk_by(|a, b| a.entity == b.entity) {
            *match of_owner[0].claim.map(|id| attribution.model.claim(id).matcher) {
                None | Some(Matcher::Tagged) => &mut counts.owned_by_tag,
                Some(Matcher::Whole) => &mut counts.owned_by_whole,
                Some(Matcher::Pattern(_)) => &mut counts.owned_by_pattern,
                Some(Matcher::Literal(_) | Matcher::Suffix(_) | Matcher::Scenario(_)) => &mut counts.owned_by_literal,
            } += 1;
        }
    }
    counts
}
