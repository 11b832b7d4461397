//! Listings of cases: as the evidence has them, with their owners, and as one entity's set.

use std::collections::BTreeMap;
use std::io;

use tracelock_core::attribute::Attribution;
use tracelock_core::evidence::{Case, CaseId, Evidence, SkipReason, Status, Target};
use tracelock_core::model::EntityId;
use tracelock_core::order::natural;
use tracelock_core::text::quoted;
use tracelock_core::{Assessment, selector};

use crate::json::objects::objects;
use crate::json::wire::{MemberRow, SetRow, Str};
use crate::json::{self, CaseRows, strs};
use crate::{Sink, tsv};

objects! {
    /// A case, or a result about a whole run.
    pub struct ListedCase<'a> {
        case: Str<'a>,
        target: Str<'a>,
        path: Str<'a>,
        status: Status,
        declared: Vec<Str<'a>>,
        file: Option<Str<'a>>,
        flaky: bool,
        duplicate: bool,
        synthetic: bool,
        /// It is about the whole run. An unreadable file is such a result, with the status `error`.
        target_scope: bool,
        /// Why it was skipped, if the evidence says blocked, not-run, inconclusive or waived.
        reason?: Option<SkipReason>,
        /// Why a target-scope result failed.
        message?: Option<Str<'a>>,
        /// From the test's properties, or else from its name.
        given?: Option<Str<'a>>,
        when?: Option<Str<'a>>,
        then?: Option<Str<'a>>,
        /// The label of its formal specification.
        test_spec?: Option<Str<'a>>,
        /// Its line in `file`.
        line?: u32,
    }

    pub struct ShownSet<'a> {
        id: Str<'a>,
        status: Str<'a>,
        set: SetRow,
        members: Vec<MemberRow<'a>>,
    }
}

/// The cases and target-scope results of `targets`.
pub fn write_cases(out: &mut Sink, evidence: &Evidence, targets: &[&Target], as_json: bool) -> io::Result<()> {
    let mut listed: Vec<(&Case, bool)> = Vec::new();
    for target in targets {
        let start = listed.len();
        listed.extend(evidence.cases_of(target).iter().map(|case| (case, false)));
        if !target.scoped.is_empty() {
            listed.extend(target.scoped.iter().map(|case| (case, true)));
            listed[start..].sort_by(|a, b| natural(&a.0.path, &b.0.path));
        }
    }
    let row = |&(case, target_scope): &_| listed_case(evidence, case, target_scope);
    if as_json {
        return json::write_rows(out, &listed, row);
    }
    listed.iter().map(row).try_for_each(|row| {
        let flags = [
            (row.synthetic, "synthetic"),
            (row.target_scope, "target_scope"),
            (row.flaky, "flaky"),
            (row.duplicate, "duplicate"),
        ];
        let flags: Vec<_> = flags.into_iter().filter_map(|(set, name)| set.then_some(name)).collect();
        tsv::row(
            out,
            &[
                &row.case,
                row.status.name(),
                &row.declared.join(","),
                &flags.join(","),
                row.file.as_deref().unwrap_or_default(),
            ],
        )
    })
}

fn listed_case<'a>(evidence: &'a Evidence, case: &'a Case, target_scope: bool) -> ListedCase<'a> {
    let [given, when, then, test_spec] = crate::descriptions::of(case);
    ListedCase {
        given,
        when,
        then,
        test_spec,
        line: case.line(),
        case: evidence.key(case).into(),
        target: evidence.label(case).into(),
        path: (&*case.path).into(),
        status: case.status(),
        declared: strs(case.tags()),
        file: case.file().map(Into::into),
        flaky: case.worst().is_flaky_pass(),
        duplicate: case.duplicate,
        synthetic: case.is_synthetic(),
        target_scope,
        reason: case.worst().reason(),
        message: Some(case.worst().message()).filter(|message| target_scope && !message.is_empty()).map(Into::into),
    }
}

/// Who owns each of `cases`.
pub fn write_owners(out: &mut Sink, attribution: &Attribution, cases: &[CaseId], as_json: bool) -> io::Result<()> {
    let rows = CaseRows::new(attribution);
    if as_json {
        return json::write_rows(out, cases, |&id| rows.row(id));
    }
    cases.iter().map(|&id| rows.row(id)).try_for_each(|row| {
        let owners = row.owner.unwrap_or_else(|| row.owners.join(",").into());
        let (via, quarantine) = (row.via.map_or("", |via| via.name()), row.quarantine.map_or("", |code| code.name()));
        tsv::row(out, &[&row.case, &owners, via, &row.declared.join(","), row.status.name(), quarantine])
    })
}

/// The claims that would pick those of `cases` that only a tag ties to an entity.
pub fn write_suggestions(out: &mut Sink, attribution: &Attribution, cases: &[CaseId], as_json: bool) -> io::Result<()> {
    let Attribution { model, evidence, .. } = attribution;
    let mut suggested: BTreeMap<EntityId, Vec<&Case>> = BTreeMap::new();
    for decided in
        cases.iter().map(|&id| attribution.decided(id)).filter(|decided| decided.decision.quarantine.is_none())
    {
        let (case, stakes) = (decided.case, &decided.decision.stakes);
        let unclaimed = case.tags().iter().filter(|_| stakes.is_empty()).filter_map(|tag| model.find_verifiable(tag));
        let by_tag = stakes.iter().filter(|stake| stake.claim.is_none()).map(|stake| stake.entity).chain(unclaimed);
        if !case.is_synthetic() || evidence[case.target].synthetic_only {
            by_tag.for_each(|entity| suggested.entry(entity).or_default().push(case));
        }
    }
    let claims = suggested.iter().map(|(&id, cases)| (&model[id], cases.chunk_by(|a, b| a.target == b.target)));
    let selectors =
        |cases: &[&Case]| cases.iter().map(|case| selector::escape(&case.path).into_owned()).collect::<Vec<_>>();
    if as_json {
        let rows = claims.flat_map(|(entity, targets)| targets.map(move |cases| (entity, cases))).map(|(entity, cases)| match cases[0].is_synthetic() {
            true => serde_json::json!({"entity": entity.id, "target": evidence.label(cases[0]), "whole": true}),
            false => serde_json::json!({"entity": entity.id, "target": evidence.label(cases[0]), "cases": selectors(cases)}),
        });
        return json::write(out, &rows.collect::<Vec<_>>());
    }
    for (entity, targets) in claims {
        let key = if entity.kind == tracelock_core::model::Kind::Need { "validated_by" } else { "verified_by" };
        writeln!(out, "- id: {}\n  {key}:", quoted(&entity.id))?;
        for cases in targets {
            writeln!(out, "    - target: {}", quoted(evidence.label(cases[0])))?;
            if cases[0].is_synthetic() {
                writeln!(out, "      whole: true\n      reason: the target reports no cases of its own")?;
            } else {
                writeln!(out, "      cases:")?;
                selectors(cases).iter().try_for_each(|selector| writeln!(out, "        - {}", quoted(selector)))?;
            }
        }
    }
    Ok(())
}

/// The members of one entity's set.
pub fn write_set(out: &mut Sink, assessment: &Assessment, id: EntityId, as_json: bool) -> io::Result<()> {
    let members: Vec<_> = assessment.members(id).iter().map(|member| json::member_row(assessment, member)).collect();
    if as_json {
        let (name, status) = (assessment.model[id].id.as_str().into(), assessment.status(id).into());
        return json::write(out, &ShownSet { id: name, status, set: assessment.tally(id).into(), members });
    }
    members.iter().try_for_each(|row| {
        let [case, level, reason] =
            [&row.case, &row.level, &row.reason].map(|text| text.as_deref().unwrap_or_default());
        tsv::row(out, &[row.state.name(), case, row.via.name(), &row.selector, level, reason])
    })
}
