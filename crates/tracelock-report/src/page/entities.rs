//! The entities: a line for each, and all about a few.

use indexmap::IndexMap;
use rayon::prelude::*;
use tracelock_core::annotation;
use tracelock_core::members::{Member, State, Via};
use tracelock_core::model::{EntityId, Field, Kind, NoteKind, Relation};
use tracelock_core::verdict::{Basis, Verdict};

use super::Page;
use crate::annotations::{self, AnnotationRow};
use crate::json::objects::objects;
use crate::json::wire::Str;
use crate::json::{member_row, strs};

objects! {
    pub struct Line<'a> {
        id: Str<'a>,
        kind: Kind,
        title: Str<'a>,
        /// The verdict, in the words of its kind; for a test case, its outcome. Other kinds have none.
        status?: Option<Str<'a>>,
        lifecycle?: Option<Str<'a>>,
        /// The gate does not hold the project to it.
        out_of_scope?: bool,
        owner?: Option<Str<'a>>,
        tags?: Vec<Str<'a>>,
        /// The level that it demands.
        level?: Option<Str<'a>>,
        /// Of its set.
        passed?: u32,
        members?: u32,
        suspect?: bool,
        open_notes?: usize,
        /// The entities that its verdict rolls up into, or that it verifies, serves or supports.
        up?: Vec<Str<'a>>,
        /// In each configuration that it is part of.
        verdicts?: IndexMap<Str<'a>, Verdict>,
    }

    pub struct Detail<'a> {
        id: Str<'a>,
        /// Every field but the title. One that holds a list is repeated.
        fields: Vec<(Field, Str<'a>)>,
        custom?: IndexMap<Str<'a>, serde_json::Value>,
        modules?: Vec<Str<'a>>,
        file: Str<'a>,
        line: u32,
        basis?: Option<Basis>,
        provided_level?: Option<Str<'a>>,
        links?: Vec<Link<'a>>,
        /// The links of others that lead here.
        referrers?: Vec<Link<'a>>,
        /// Its set, in the configuration in which it stands worst.
        members?: Vec<MemberLine<'a>>,
        /// Its sets in the other configurations.
        members_in?: IndexMap<Str<'a>, Vec<MemberLine<'a>>>,
        /// Of a test case: the positions of the cases that it picks.
        picks?: Vec<usize>,
        notes?: Vec<Note<'a>>,
        annotations?: Vec<AnnotationRow<'a>>,
        /// The source and the text of each quote.
        quotes?: Vec<(Str<'a>, Str<'a>)>,
    }

    pub struct Link<'a> {
        relation: Relation,
        /// The words between the two ids.
        meaning: Str<'a>,
        id: Str<'a>,
    }


    pub struct MemberLine<'a> {
        /// Its position among the cases. If it has no result, `name` says what is expected.
        case?: Option<usize>,
        name?: Option<Str<'a>>,
        state: State,
        level: Str<'a>,
        via: Via,
        /// Left out where it is a tag, or the case's own path.
        selector?: Option<Str<'a>>,
        test?: Option<Str<'a>>,
        /// The rig on which it has no result.
        rig?: Option<Str<'a>>,
        /// Such as `stale`, `flaky`, `out of lane` or `blocked`.
        marks?: Vec<Str<'a>>,
        /// Why its target's results cannot be trusted.
        taint?: Option<Str<'a>>,
    }

    pub struct Note<'a> {
        id: Str<'a>,
        kind: NoteKind,
        text: Str<'a>,
        open: bool,
    }
}

impl<'a> Page<'a> {
    pub(super) fn index(&self) -> Vec<Line<'a>> {
        let (assessment, model) = (self.assessment, self.assessment.model);
        let line = |&id: &EntityId| {
            let (entity, set) = (&model[id], assessment.tally(id));
            let status = match entity.kind {
                Kind::Test => Some(assessment.outcome(id, id, &model.lens).name()),
                Kind::Waiver => {
                    let mut alike = entity.linked(Relation::Waives).flat_map(|it| assessment.waivers_of(it));
                    alike.find(|it| it.entity.id == entity.id).map(|it| it.state.name())
                }
                kind => kind.is_judged().then(|| assessment.status(id)),
            };
            use Relation::*;
            let upwards = entity
                .links
                .iter()
                .filter(|it| matches!(it.relation, Satisfies | Refines | Mitigates | Serves | Verifies | Supports));
            let up = upwards.filter_map(|link| link.resolved).chain(model.implements(id).iter().copied());
            Line {
                id: entity.id.as_str().into(),
                kind: entity.kind,
                title: entity.title().into(),
                status: status.map(Into::into),
                lifecycle: entity.text(Field::Status).map(Into::into),
                out_of_scope: !entity.is_in_scope(),
                owner: entity.text(Field::Owner).map(Into::into),
                tags: strs(&entity.tags),
                level: model.demand(entity).map(|level| level.name.into()),
                passed: set.count(State::Passed),
                members: set.members,
                suspect: assessment.is_suspect(id),
                open_notes: entity.open_notes().count(),
                up: strs(up.filter(|&it| model.lens.shows(it)).map(|it| &model[it].id)),
                verdicts: assessment
                    .verdicts(id)
                    .filter(|_| entity.kind.is_judged())
                    .map(|(it, verdict)| (model[it].name.as_str().into(), verdict))
                    .collect(),
            }
        };
        self.shown.par_iter().map(line).collect()
    }

    /// For searching, in the order of the index.
    pub(super) fn texts(&self) -> Vec<&'a str> {
        self.shown.iter().map(|&id| self.assessment.model[id].text(Field::Description).unwrap_or_default()).collect()
    }

    pub(super) fn details(&self, ids: &[EntityId]) -> Vec<Detail<'a>> {
        ids.iter().map(|&id| self.detail(id)).collect()
    }

    fn detail(&self, id: EntityId) -> Detail<'a> {
        let (assessment, model) = (self.assessment, self.assessment.model);
        let (entity, place) = (&model[id], model.place(model[id].span));
        let link =
            |relation: Relation, id: &'a str| Link { relation, meaning: relation.meaning().into(), id: id.into() };
        let referrers = Relation::ALL.iter().flat_map(|&it| model.referrers(id, it).map(move |from| (it, from)));
        let lines = |members: Vec<Member<'a>>| members.iter().map(|member| self.member(member)).collect::<Vec<_>>();
        let members = lines(assessment.members(id));
        let others = assessment
            .other_sets(id)
            .filter(|_| entity.kind.is_verifiable())
            .map(|(it, set)| (model[it].name.as_str().into(), lines(set)));
        let annotated = assessment.attribution.options.annotated.iter().flat_map(|annotated| {
            [annotation::Relation::Implements, annotation::Relation::Verifies]
                .into_iter()
                .flat_map(move |it| annotated.of(id, it))
                .map(|it| annotations::placed_row(annotated, it))
        });
        let picks = if entity.kind == Kind::Test { assessment.attribution.picked_by(id) } else { &[] };
        Detail {
            id: entity.id.as_str().into(),
            fields: entity
                .fields
                .iter()
                .filter(|it| it.0 != Field::Title)
                .map(|(field, text)| (*field, text.value.as_str().into()))
                .collect(),
            custom: entity.custom.iter().map(|(name, value)| (name.as_str().into(), value.clone())).collect(),
            modules: strs(&entity.modules),
            line: place.as_ref().map_or(0, |place| place.line),
            file: place.map(|place| place.file.to_string()).unwrap_or_default().into(),
            basis: entity.kind.is_judged().then(|| assessment.basis(id)),
            provided_level: assessment.standing(id).provided.map(|level| level.name.into()),
            links: entity.links.iter().map(|it| link(it.relation, &it.to)).collect(),
            referrers: referrers.map(|(relation, from)| link(relation, &model[from].id)).collect(),
            members_in: others.filter(|(_, set)| *set != members).collect(),
            members,
            picks: picks.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0.index()).collect(),
            notes: entity
                .notes
                .iter()
                .map(|it| Note {
                    id: it.id.as_str().into(),
                    kind: it.kind,
                    text: it.text.as_str().into(),
                    open: it.open,
                })
                .collect(),
            annotations: annotated.collect(),
            quotes: entity.quotes().iter().map(|it| (it.source.as_str().into(), it.text.as_str().into())).collect(),
        }
    }

    fn member(&self, member: &Member<'a>) -> MemberLine<'a> {
        let row = member_row(self.assessment, member);
        let flags = [(row.stale, "stale"), (row.reworded, "stored under other text"), (row.flaky, "flaky")];
        let version = row.version.map(|version| format!("tagged with version {version}").into());
        let marks = flags
            .into_iter()
            .filter(|it| it.0)
            .map(|it| it.1.into())
            .chain(version)
            .chain(row.reason)
            .chain(row.lane_hint);
        let taint = self.assessment.evidence.target(member.target).filter(|_| member.state == State::Error);
        MemberLine {
            case: member.case.map(|id| id.index()),
            name: member.case.is_none().then(|| member.describe(self.assessment.model).into()),
            state: member.state,
            level: member.level.name.into(),
            via: member.via,
            selector: Some(row.selector).filter(|it| member.via == Via::Model && member.path != Some(it)),
            test: row.test,
            rig: row.rig,
            marks: marks.collect(),
            taint: taint.and_then(|target| target.taints().next()).map(|taint| taint.summary().into()),
        }
    }
}
