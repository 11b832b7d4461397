//! Recomputes every verdict from the report's members and links, with the code that reached them.

use foldhash::HashSet;
use indexmap::IndexMap;
use rayon::prelude::*;
use tracelock_core::evidence::Stamp;
use tracelock_core::findings::{coverage_drift, lock_owner_changed, suspect, unlocked_member};
use tracelock_core::members::{Member, State, Via, is_stale};
use tracelock_core::model::{Draft, Entity, EntityId, Field, Kind, Link, Model, Relation};
use tracelock_core::policy::{Consistency, Flaky, LevelDefinition, Policy};
use tracelock_core::source::{Located, Span};
use tracelock_core::verdict::{self, Basis, Doubt, Standing, Tally, Verdict};
use tracelock_core::{Text, key};

use super::sets::matcher;
use super::settings::members_in;
use super::{Audit, members, owners, require};
use crate::json::wire::{CaseRow, EntityRow, MemberRow, SetRow, Str, Summary};
use crate::json::{ORIGINAL_SCHEMA, strs};

/// What the issues say that the locks lack.
struct Unlocked<'r> {
    cases: HashSet<&'r str>,
    /// A requirement and a case of it that its coverage lock does not list.
    uncovered: HashSet<(&'r str, &'r str)>,
    /// The requirements that their coverage lock does not list at all.
    is_new: HashSet<&'r str>,
}

fn texts(list: &[Str]) -> Vec<Text> {
    list.iter().map(|text| Text::from(&**text)).collect()
}

impl<'r> Audit<'r> {
    pub(super) fn check_verdicts(&mut self) {
        let report = self.report;
        let is_original = report.schema == ORIGINAL_SCHEMA;
        require!(
            self,
            is_original || (report.policy.is_some() && report.inputs.is_some()),
            "`policy` or `inputs` is missing"
        );
        let entities = self.rows().map(|(kind, row)| entity(kind, row, is_original)).collect();
        let mut model = Model::new(Draft { entities, policy: self.policy(), ..Draft::default() });
        if report.policy.is_some() {
            return self.check_under(&model);
        }
        // The original format does not say which policy was in force, so the report holds if any explains it.
        let earlier = std::mem::take(&mut self.violations);
        let attempts = [Flaky::UnderVerify, Flaky::Accept, Flaky::Fail].map(|flaky| {
            model.policy.flaky = flaky;
            self.check_under(&model);
            std::mem::take(&mut self.violations)
        });
        self.violations =
            earlier.into_iter().chain(attempts.into_iter().min_by_key(Vec::len).unwrap_or_default()).collect();
    }

    fn policy(&self) -> Policy {
        let levels = self.report.levels.iter();
        let levels = levels.map(|level| LevelDefinition {
            name: (&*level.name).into(),
            rank: level.rank,
            description: String::new(),
        });
        let base = Policy { levels: levels.collect(), set_consistency: Consistency::Enforce, ..Policy::default() };
        let Some(stated) = &self.report.policy else { return base };
        Policy {
            flaky: stated.flaky,
            set_consistency: stated.set_consistency,
            default_level: (&*stated.default_level).into(),
            pyramid_min_level: (&*stated.pyramid_min_level).into(),
            pyramid_cheap_levels: texts(&stated.pyramid_cheap_levels),
            high_severities: texts(&stated.high_severities),
            ..base
        }
    }

    fn check_under(&mut self, model: &Model) {
        let rows: Vec<&EntityRow> = model.entities().map(|(_, entity)| self.entities[entity.id.as_str()].1).collect();
        let issues = |codes: [&'static str; 2]| {
            self.report.attribution.issues.iter().filter(move |issue| codes.contains(&&*issue.code))
        };
        let unlocked = issues([unlocked_member::RULE.name, lock_owner_changed::RULE.name])
            .filter_map(|issue| issue.case.as_deref())
            .collect();
        let uncovered = issues([coverage_drift::RULE.name; 2])
            .filter_map(|issue| Some((&**issue.entities.first()?, issue.case.as_deref()?)));
        let is_new: HashSet<&str> = issues([coverage_drift::RULE.name; 2])
            .filter(|issue| issue.message.starts_with('+') && issue.case.is_none())
            .flat_map(|issue| &issue.entities)
            .map(|id| &**id)
            .collect();
        let unlocked = Unlocked { cases: unlocked, uncovered: uncovered.collect(), is_new };
        let reworded: HashSet<&str> =
            issues([suspect::RULE.name; 2]).flat_map(|issue| &issue.entities).map(|id| &**id).collect();
        let tainted: HashSet<&str> = rows
            .iter()
            .flat_map(|row| members(row))
            .filter(|member| member.state == State::Error)
            .map(|member| &*member.target)
            .collect();
        let losses = self.report.inputs.iter().flat_map(|inputs| &inputs.losses);
        let doubt = Doubt::after(losses.map(|loss| tainted.contains(&*loss.target)));

        for row in &rows {
            let agree = row.suspect == reworded.contains(&*row.id);
            require!(self, agree, "{} and the issues disagree on whether it is suspect", row.id);
        }
        let covers = self.covers();
        let suspect: Vec<bool> = rows.iter().map(|row| row.suspect).collect();
        // By entity: its standing and its set where it stands worst.
        let mut deciding: Vec<Option<(Standing, Tally, &[MemberRow])>> = vec![None; rows.len()];
        // A set that is the same in all configurations stays from the first that has it.
        let (mut sets, mut is_settled) = (vec![Tally::default(); rows.len()], vec![false; rows.len()]);
        let is_one: Vec<_> = rows.iter().map(|row| self.has_one_set(row)).collect();
        // Row by row, since looking each up once for each configuration would miss the cache every time.
        let configurations = self.configurations();
        let stated_in = |row: &&EntityRow| configurations.iter().map(|it| row.verdicts.get((*it)?).copied()).collect();
        let stated: Vec<Vec<_>> = rows.par_iter().map(stated_in).collect();
        for (column, configuration) in configurations.into_iter().enumerate() {
            let members_here = |(row, stated): (&&'r EntityRow, &Vec<Option<_>>)| match row.members_in.is_empty() {
                true => (configuration.is_none() || stated[column].is_some()).then(|| members(row)),
                false => members_in(row, configuration),
            };
            let present: Vec<_> = rows.iter().zip(&stated).map(members_here).collect();
            for ((id, entity), row) in model.entities().zip(&rows) {
                let Some(listed) = present[id.index()].filter(|_| !is_settled[id.index()]) else { continue };
                let (listed, demand) = (listed.iter(), model.demand(entity));
                let members: Vec<_> =
                    listed.clone().map(|it| self.member(row, it, configuration, model, &unlocked)).collect();
                let mut set = match covers.get(&*row.id) {
                    None => Tally::of(&members, demand, &model.policy, doubt),
                    Some(cover) => {
                        let takes = |it: &MemberRow| {
                            let names = [it.case.as_deref(), Some(&*it.target), it.test.as_deref()];
                            cover.takes(it.state, names, self.is_tainted(&it.target))
                        };
                        let taken: Vec<_> = listed.map(takes).collect();
                        Tally::with_cover(&members, (cover, &taken), demand, &model.policy, doubt)
                    }
                };
                // Without stamps, mixed builds can only be taken on trust where they would lower a verdict.
                set.mixed_builds |= self.report.policy.is_none() && row.status == Verdict::Incomplete.name();
                (sets[id.index()], is_settled[id.index()]) = (set, is_one[id.index()]);
            }
            let standings = verdict::roll_up(model, &sets, &suspect, |id| present[id.index()].is_some());
            for (at, (row, standing)) in rows.iter().zip(standings).enumerate() {
                let (Some(members), worst) = (present[at], &mut deciding[at]) else { continue };
                if let Some(name) = configuration {
                    self.compare(
                        || format!("the verdict of {} in {name}", row.id),
                        &stated[at][column],
                        &Some(standing.verdict),
                    );
                }
                if worst.as_ref().is_none_or(|(worst, ..)| standing.verdict < worst.verdict) {
                    *worst = Some((standing, sets[at].clone(), members));
                }
            }
        }
        let mut standings = Vec::with_capacity(rows.len());
        for (((id, _), row), worst) in model.entities().zip(&rows).zip(deciding) {
            let (standing, set, listed) = worst.unwrap_or((Standing::NOWHERE, Tally::default(), &[]));
            require!(
                self,
                std::ptr::eq(listed, members(row)) || listed == members(row),
                "the members of {} are not those of its worst configuration",
                row.id
            );
            self.check_entity(model, id, row, &set, &standing);
            standings.push(standing);
        }
        self.check_totals(model, &standings);
    }

    fn member<'m>(
        &mut self,
        entity: &EntityRow,
        row: &'m MemberRow,
        configuration: Option<&str>,
        model: &'m Model,
        unlocked: &Unlocked,
    ) -> Member<'m> {
        let (id, case) = (&*entity.id, row.case.as_deref());
        require!(self, row.version.is_none() || row.version != entity.version, "{id} calls its own version stale");
        let listed = case.and_then(|case| self.cases.get(case)).copied();
        let stamps = listed.and_then(|case| self.outcome(case, configuration)).map(|it| it.stamps).unwrap_or_default();
        if let Some(policy) = &self.report.policy {
            let current: Vec<Stamp> =
                policy.current_build.iter().map(|(key, value)| ((&**key).into(), (&**value).into())).collect();
            // The report does not say which of a case's results is stored or expired, only whether any is.
            let is_old = |case: &CaseRow| {
                // Nor does it say which comes from a manual sheet, which must have the stamp too.
                let is_unstamped = (case.stored || row.stale) && current.iter().any(|stamp| !stamps.contains(stamp));
                if case.results.len() > 1 {
                    row.stale && (case.expired || case.stored)
                } else {
                    case.expired || is_unstamped
                }
            };
            let stale = row.state == State::Passed
                && (is_stale(&stamps, &current) || row.reworded || row.version.is_some() || listed.is_some_and(is_old));
            self.compare(|| format!("the stale mark of {} in {id}", case.unwrap_or_default()), &row.stale, &stale);
        }
        let is_locked = case.is_some_and(|case| {
            (self.report.attribution.lock.is_some() && !unlocked.cases.contains(case))
                || (entity.coverage_locked
                    && !unlocked.is_new.contains(id)
                    && !unlocked.uncovered.contains(&(id, case)))
        });
        let level = model.policy.level(row.level.as_deref().unwrap_or_default());
        Member {
            owned: row.owned,
            stale: row.stale,
            flaky: row.flaky,
            level_is_claimed: row.level_is_claimed,
            open_ended: row.test.is_some() && row.owned && !is_locked,
            pinned: row.via == Via::Lock
                || row.test.is_some()
                || is_locked
                || matcher(row).is_some_and(|matcher| matcher.named_case().is_some()),
            stamps: stamps.into(),
            ..Member::new(&row.target, case.and_then(key::split).map(|(_, path)| path), row.via, row.state, level)
        }
    }

    fn check_entity(&mut self, model: &Model, id: EntityId, row: &EntityRow, set: &Tally, standing: &Standing) {
        let (entity, children) = (&model[id], strs(model.ids_of(model.children(id))));
        let what = |field: &'static str| move || format!("the {field} of {}", entity.id);
        for link in entity.links.iter().filter(|link| link.resolved.is_none()) {
            self.violations.push(format!(
                "{} names {} in `{}`, which is no {}",
                entity.id,
                link.to,
                link.relation,
                link.relation.wanted()
            ));
        }
        self.compare(what("verdict"), &&*row.status, &standing.verdict.name_for(entity.kind));
        self.compare(what("basis"), &row.basis, &Some(Basis::of(entity.kind, set.members > 0, !children.is_empty())));
        self.compare(what("derived_from"), &row.derived_from, &children);
        for listed in [&row.requirements, &row.used_by, &row.mitigations].into_iter().flatten() {
            self.compare(what("list of children"), listed, &children);
        }
        self.compare(what("set"), &row.set, &entity.kind.is_verifiable().then(|| SetRow::from(set)));
        if entity.kind == Kind::Requirement {
            let name =
                |level: Option<tracelock_core::policy::Level>| level.map(|level| Str::from(level.name.to_owned()));
            self.compare(what("demanded level"), &row.demanded_level.clone().flatten(), &name(model.demand(entity)));
            self.compare(what("implements"), &row.implements, &Some(strs(model.ids_of(model.implements(id)))));
            if self.report.policy.is_some() {
                self.compare(what("provided level"), &row.provided_level.clone().flatten(), &name(standing.provided));
                self.compare(what("pyramid mark"), &row.pyramid_violation, &standing.pyramid_violation);
                self.compare(what("stale mark"), &row.stale, &set.stale);
            }
        }
    }

    fn check_totals(&mut self, model: &Model, standings: &[Standing]) {
        let report = self.report;
        let verdict = |id: EntityId| standings[id.index()].verdict;
        let mut summary = Summary { gaps: report.gaps.len(), ..Summary::default() };
        model.entities().for_each(|(id, entity)| summary.count_entity(entity.kind, verdict(id)));
        report.cases.iter().for_each(|row| summary.count_case(owners(row).count(), row.quarantine.is_some()));
        self.compare(|| "the summary".into(), &report.summary, &summary);
        let modules: IndexMap<Str, _> =
            verdict::modules(model, verdict).into_iter().map(|(name, verdict)| (name.into(), verdict)).collect();
        self.compare(|| "`modules`".into(), &report.modules, &modules);
        if report.policy.is_some() {
            let ids = |wanted: &dyn Fn(EntityId) -> bool| {
                strs(model.entities().filter(|(id, _)| wanted(*id)).map(|(_, entity)| &entity.id))
            };
            let open = ids(&|id| model[id].is_high_risk(&model.policy) && verdict(id) != Verdict::Verified);
            self.compare(|| "`high_open_risks`".into(), &report.high_open_risks, &open);
            self.compare(
                || "`pyramid_violations`".into(),
                &report.pyramid_violations,
                &ids(&|id| standings[id.index()].pyramid_violation),
            );
        }
    }
}

/// As much of an entity as its verdict depends on.
fn entity(kind: Kind, row: &EntityRow, is_original: bool) -> Entity {
    let mut entity = Entity::new(kind, (&*row.id).into(), Span::default());
    // The original format does not state the default level, only what came of it.
    let method = row.method.clone().or_else(|| row.demanded_level.clone().flatten().filter(|_| is_original));
    for (field, text) in
        [(Field::Method, method), (Field::Level, row.level.clone()), (Field::Severity, row.severity.clone().flatten())]
    {
        entity.fields.extend(text.map(|text| (field, Located { value: (&*text).into(), span: Span::default() })));
    }
    for (relation, ids) in [
        (Relation::Satisfies, &row.satisfies),
        (Relation::Refines, &row.refines),
        (Relation::Mitigates, &row.mitigates),
        (Relation::ImplementedBy, &row.implemented_by),
    ] {
        let ids = texts(ids.as_deref().unwrap_or_default()).into_iter();
        entity.links.extend(ids.map(|to| Link::new(relation, to, Span::default())));
    }
    let demands_default_level = entity.demands_default_level && !row.any_level;
    Entity { modules: texts(&row.modules), demands_default_level, ..entity }
}
