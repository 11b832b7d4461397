//! The report's entities.

use tracelock_core::members::{Member, State};
use tracelock_core::model::{EntityId, Field, Kind, Link, Relation};
use tracelock_core::text::first_line;
use tracelock_core::{Assessment, annotation};

use super::wire::{EntityRow, EvidenceRow, MemberRow, NoteRow, Str};
use super::{OUT_OF_LANE, strs};
use crate::annotations;

const MESSAGE_LENGTH: usize = 300;

pub fn row<'a>(assessment: &Assessment<'a>, id: EntityId) -> EntityRow<'a> {
    build(assessment, id, true)
}

/// Without `evidence`, which only repeats the members.
pub fn lean_row<'a>(assessment: &Assessment<'a>, id: EntityId) -> EntityRow<'a> {
    build(assessment, id, false)
}

fn build<'a>(assessment: &Assessment<'a>, id: EntityId, with_evidence: bool) -> EntityRow<'a> {
    let model = assessment.model;
    let entity = &model[id];
    let text = |field| entity.text(field).map(Str::from);
    let is_shown = |link: &&Link| link.resolved.is_none_or(|to| model.lens.shows(to));
    let links = |relation| Some(strs(entity.links(relation).filter(is_shown).map(|link| &link.to)));
    let children = || strs(model.ids_of(model.children(id)));
    let mut row = EntityRow {
        id: entity.id.as_str().into(),
        title: entity.title().into(),
        status: assessment.status(id).into(),
        description: text(Field::Description),
        lifecycle: text(Field::Status),
        owner: text(Field::Owner),
        category: text(Field::Category),
        rationale: text(Field::Rationale),
        tags: strs(&entity.tags),
        open_notes: entity
            .open_notes()
            .map(|note| NoteRow { kind: note.kind, text: note.text.as_str().into() })
            .collect(),
        basis: Some(assessment.basis(id)),
        derived_from: children(),
        suspect: assessment.is_suspect(id),
        shared: entity.kind.is_verifiable() && !entity.is_exclusive(),
        custom: entity.custom.iter().map(|(name, value)| (name.as_str().into(), value.clone())).collect(),
        qualified_name: text(Field::QualifiedName),
        version: text(Field::Version),
        location: model.place(entity.span).map(|place| format!("{}:{}", place.file, place.line).into()),
        assumes: links(Relation::Assumes).unwrap_or_default(),
        coverage_locked: assessment.attribution.is_covered(id),
        sil: text(Field::Sil),
        asil: text(Field::Asil),
        serves: links(Relation::Serves).unwrap_or_default(),
        any_level: entity.kind == Kind::Requirement && !entity.demands_default_level,
        verdicts: assessment.verdicts(id).map(|(it, verdict)| (model[it].name.as_str().into(), verdict)).collect(),
        ..EntityRow::default()
    };
    if entity.kind.is_verifiable() {
        let members = assessment.members(id);
        row.set = Some(assessment.tally(id).into());
        let rows =
            |members: &[Member<'a>]| members.iter().map(|member| member_row(assessment, member)).collect::<Vec<_>>();
        let deciding = rows(&members);
        let others = assessment.other_sets(id).map(|(it, members)| (model[it].name.as_str().into(), rows(&members)));
        row.members_in = others.filter(|(_, members)| *members != deciding).collect();
        row.members = Some(deciding);
        let owned = members.iter().filter(|member| with_evidence && member.owned);
        row.evidence = owned.map(|member| evidence_row(assessment, member)).collect();
        row.evidence.sort_by(|a, b| (&a.target, &a.name).cmp(&(&b.target, &b.name)));
    }
    if let Some(annotated) = &assessment.attribution.options.annotated {
        let is_built = matches!(entity.kind, Kind::Requirement | Kind::Mitigation);
        [row.implemented_in, row.verified_in] =
            [annotation::Relation::Implements, annotation::Relation::Verifies].map(|relation| {
                Some(annotated.of(id, relation).map(annotations::row).collect::<Vec<_>>())
                    .filter(|rows| is_built || !rows.is_empty())
            });
    }
    match entity.kind {
        Kind::Need => row.requirements = Some(children()),
        Kind::TestMethod => (row.level, row.used_by) = (text(Field::Level), Some(children())),
        Kind::Requirement => {
            let standing = assessment.standing(id);
            row.demanded_level = Some(model.demand(entity).map(|level| level.name.into()));
            row.provided_level = Some(standing.provided.map(|level| level.name.into()));
            (row.satisfies, row.refines) = (links(Relation::Satisfies), links(Relation::Refines));
            row.implements = Some(strs(model.ids_of(model.implements(id))));
            (row.method, row.modules) = (text(Field::Method), strs(&entity.modules));
            (row.stale, row.pyramid_violation) = (assessment.tally(id).stale, standing.pyramid_violation);
        }
        Kind::Mitigation => {
            row.r#type = Some(text(Field::Type));
            (row.mitigates, row.implemented_by) = (links(Relation::Mitigates), links(Relation::ImplementedBy));
        }
        Kind::Risk => {
            (row.hazard, row.hazardous_situation) = (text(Field::Hazard), text(Field::HazardousSituation));
            (row.harm, row.residual) = (text(Field::Harm), text(Field::Residual));
            (row.severity, row.likelihood) = (Some(text(Field::Severity)), Some(text(Field::Likelihood)));
            row.residual_severity = Some(text(Field::ResidualSeverity));
            row.residual_likelihood = Some(text(Field::ResidualLikelihood));
            (row.mitigations, row.score) = (Some(children()), entity.initial_score(&model.policy));
            row.residual_score = entity.residual_score(&model.policy).filter(|_| entity.has_residual_estimate());
        }
        _ => {}
    }
    row
}

pub fn member_row<'a>(assessment: &Assessment<'a>, member: &Member<'a>) -> MemberRow<'a> {
    let reason = match member.state {
        State::Quarantined => {
            member.case.and_then(|id| assessment.attribution.decision(id).quarantine).map(|code| code.name())
        }
        State::Skipped => member.result.and_then(|result| result.reason()).map(|reason| reason.name()),
        _ => None,
    };
    MemberRow {
        case: member.key().map(Into::into),
        target: member.target.into(),
        selector: member.selector(assessment.model),
        via: member.via,
        state: member.state,
        owned: member.owned,
        level: Some(member.level.name.into()),
        level_is_claimed: member.level_is_claimed,
        stale: member.stale,
        flaky: member.flaky,
        reason: reason.map(Into::into),
        lane_hint: member.out_of_lane.then_some(OUT_OF_LANE.into()),
        test: member.test.map(|test| assessment.model[test].id.as_str().into()),
        rig: member.rig.map(Into::into),
        reworded: member.reworded,
        version: member.version.map(Into::into),
    }
}

fn evidence_row<'a>(assessment: &Assessment<'a>, member: &Member<'a>) -> EvidenceRow<'a> {
    let taint = || assessment.evidence.target(member.target)?.taints().next().map(|taint| taint.worst());
    let failure = member
        .result
        .filter(|result| result.status.is_failure())
        .or_else(|| (member.state == State::Error).then(taint)?);
    let message =
        failure.map(|result| first_line(result.message(), MESSAGE_LENGTH)).filter(|message| !message.is_empty());
    EvidenceRow {
        name: member.path.unwrap_or_default().into(),
        status: member.state,
        level: member.level.name.into(),
        target: member.target.into(),
        stale: member.stale,
        message: message.map(Into::into),
    }
}
