//! Finds the cases that count for several entities under the union rule: every tag and every claim counts.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use smallvec::SmallVec;
use tracelock_core::attribute::Attribution;
use tracelock_core::evidence::{self, CaseId, Evidence};
use tracelock_core::model::{EntityId, Model, Relation};
use tracelock_core::order::natural;
use tracelock_core::selector::Matcher;
use tracelock_core::text::{counted, listed};
use tracelock_input::files::as_argument;
use tracelock_project::{Error, Loaded, Need, Project, Request};

use crate::worksheet::{Case, Entry, Group, Inputs, NOBODY, OPEN, RunResult, SCHEMA, Summary, Target, Worksheet};

pub struct Plan {
    pub loaded: Loaded,
    pub worksheet: Worksheet,
    /// The claimed targets that have no result, each with its claimants.
    pub without_evidence: Vec<(String, Vec<String>)>,
    /// Of paths without results, and of earlier decisions that are not kept although their case is not settled.
    pub warnings: Vec<String>,
    /// The targets whose results are absent or broken, and whose earlier decisions only the earlier worksheet has.
    pub unseen_targets: Vec<String>,
}

/// `earlier` holds the decisions to keep.
pub fn plan(project: &Project, request: &Request, earlier: Option<&Worksheet>) -> Result<Plan, Error> {
    let load = |request: &Request| crate::load_despite_sharing(project, request, Need::Evidence);
    let (loaded, mut warnings) = crate::despite_empty_paths(request, load)?;
    let (model, evidence) = (&loaded.model, &loaded.evidence);
    let attribution = Attribution::new(model, evidence, None, &loaded.options);
    let units: Vec<_> = evidence.par_cases().map(|(id, _)| Unit::of(&attribution, id)).collect();
    let units_of = |target: &evidence::Target| target.case_ids().map(|id| &units[id.index()]);

    let (mut targets, mut without_evidence) = (Vec::new(), Vec::new());
    for (label, claims) in model.claim_index().targets() {
        let claimed_by = names(model, union(claims.all().iter().map(|&id| model.claim(id).entity)));
        let ran = evidence.target(label).filter(|target| target.case_ids().len() > 0);
        let own = || ran.into_iter().flat_map(units_of);
        let shared = claimed_by.len() > 1 && !claims.overlaps(model, |a, b| a.entity != b.entity).is_empty();
        without_evidence.extend(ran.is_none().then(|| (label.to_string(), claimed_by.clone())));
        if shared || own().any(Unit::is_contested) {
            let mut alone: Vec<_> =
                own().filter(|unit| !unit.is_contested()).flat_map(|unit| &unit.claimants).collect();
            alone.sort_unstable();
            targets.push(Target {
                target: label.to_string(),
                claimed_by,
                shared,
                cases: own().count(),
                per_case_output: ran.is_some_and(|target| !target.synthetic_only),
                uncontested: alone.chunk_by(|a, b| a == b).map(|it| (model[*it[0]].id.to_string(), it.len())).collect(),
            });
        }
    }
    let groups = evidence.targets().par_iter().flat_map_iter(|target| {
        let mut contested: Vec<_> = units_of(target).filter(|unit| unit.is_contested()).collect();
        contested.sort_by(|a, b| natural(a.group(), b.group()));
        let groups = contested.chunk_by(|a, b| a.group() == b.group());
        groups.map(|units| group(model, &target.label, units)).collect::<Vec<_>>()
    });
    let of_runs = evidence.targets().iter().flat_map(|target| &target.scoped).map(|result| RunResult {
        case: evidence.key(result),
        status: Some(result.status().name().into()),
        counts_toward: names(model, union(result.tags().iter().filter_map(|tag| model.find_verifiable(tag)))),
    });
    let shown = |paths: &[std::path::PathBuf]| paths.iter().map(|path| as_argument(path)).collect();
    let mut worksheet = Worksheet {
        schema: SCHEMA.into(),
        inputs: Inputs { model: shown(&project.model_paths(request)), evidence: shown(&request.evidence) },
        summary: Summary {
            units: units.len(),
            attributed: units.iter().filter(|unit| !unit.counts_toward.is_empty()).count(),
            contested_units: units.iter().filter(|unit| unit.is_contested()).count(),
            shared_targets: targets.iter().filter(|target| target.shared).count(),
            ..Summary::default()
        },
        targets,
        groups: groups.collect(),
        target_scope: of_runs.filter(|result| result.counts_toward.len() > 1).collect(),
    };
    warnings.extend(earlier.into_iter().flat_map(|earlier| keep_decisions(&mut worksheet, earlier)));
    let mut unseen_targets = Vec::new();
    for (label, count) in earlier.map(|earlier| decided_without_result(earlier, evidence)).unwrap_or_default() {
        warnings
            .push(format!("{label} has no result for {}, which this plan leaves out", counted(count, "decided case")));
        let has_run = |it: &evidence::Target| it.case_ids().len() > 0 && it.lacks.is_none() && !evidence.broke_down(it);
        unseen_targets.extend((!evidence.target(label).is_some_and(has_run)).then(|| label.to_string()));
    }
    worksheet.count_decisions();
    drop(units);
    Ok(Plan { loaded, worksheet, without_evidence, warnings, unseen_targets })
}

impl Plan {
    pub fn summary_line(&self) -> String {
        let Summary { attributed, contested_units, shared_targets, decided, open, .. } = self.worksheet.summary;
        let (attributed, shared) = (counted(attributed, "attributed case"), counted(shared_targets, "target"));
        format!(
            "{contested_units} of {attributed} count toward two or more entities; {shared} shared; {decided} decided, {open} open"
        )
    }
}

type Entities = SmallVec<[EntityId; 2]>;

fn union(ids: impl Iterator<Item = EntityId>) -> Entities {
    let mut ids: Entities = ids.collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

fn names(model: &Model, ids: impl IntoIterator<Item = EntityId>) -> Vec<String> {
    ids.into_iter().map(|id| model[id].id.to_string()).collect()
}

struct Unit<'a> {
    case: &'a evidence::Case,
    tagged: Entities,
    claimants: Entities,
    counts_toward: Entities,
    is_claimed_whole: bool,
}

impl<'a> Unit<'a> {
    fn of(attribution: &Attribution<'a>, id: CaseId) -> Self {
        let (model, case) = (attribution.model, &attribution.evidence[id]);
        let claims = || attribution.decision(id).stakes.iter().filter_map(|stake| Some((stake.entity, stake.claim?)));
        let tagged = union(case.tags().iter().filter_map(|tag| model.find_verifiable(tag)));
        let claimants = union(claims().map(|(entity, _)| entity));
        let is_claimed_whole = claims().all(|(_, claim)| *model.claim(claim).matcher == Matcher::Whole);
        Self {
            case,
            counts_toward: union(tagged.iter().chain(&claimants).copied()),
            tagged,
            claimants,
            is_claimed_whole,
        }
    }

    fn is_contested(&self) -> bool {
        self.counts_toward.len() > 1
    }

    fn group(&self) -> &'a str {
        self.case.path.split_once("::").map_or("", |(group, _)| group)
    }

    /// An owner that the model or the evidence points to, and why.
    fn proposal(&self, model: &Model) -> Option<(String, String)> {
        let others =
            |id| listed(self.counts_toward.iter().filter(|&&other| other != id).map(|&other| &model[other].id));
        if let ([id], true) = (&self.tagged[..], self.is_claimed_whole) {
            let why =
                format!("the case's own tag is more specific than the whole-target verified_by of {}", others(*id));
            return Some((model[*id].id.to_string(), why));
        }
        let is_lowest = |&&id: &&EntityId| self.counts_toward.iter().all(|&other| is_or_refines(model, id, other));
        let &id = self.counts_toward.iter().find(is_lowest)?;
        Some((
            model[id].id.to_string(),
            format!("{} refines {}, whose verdict rolls up from it", model[id].id, others(id)),
        ))
    }
}

fn is_or_refines(model: &Model, id: EntityId, ancestor: EntityId) -> bool {
    let (mut open, mut seen) = (Entities::from_elem(id, 1), HashSet::default());
    while let Some(next) = open.pop() {
        if next == ancestor {
            return true;
        }
        open.extend(model[next].linked(Relation::Refines).filter(|&parent| seen.insert(parent)));
    }
    false
}

fn group(model: &Model, target: &str, units: &[&Unit]) -> Group {
    let all = |of: for<'u> fn(&'u Unit) -> &'u Entities| union(units.iter().flat_map(|unit| of(unit)).copied());
    let counts_toward = all(|unit| &unit.counts_toward);
    let proposals: Vec<_> = units.iter().map(|unit| unit.proposal(model)).collect();
    let is_agreed = proposals.iter().all(|proposal| *proposal == proposals[0]);
    let (proposed, reason) = proposals[0].clone().filter(|_| is_agreed).unzip();
    let case = |(unit, proposal): (&&Unit, Option<_>)| {
        let (proposed, reason) = proposal.filter(|_| !is_agreed).unzip();
        let is_ignored = |tag: &&_| model.find_verifiable(tag).is_none() && model.test_named(tag).is_none();
        let tags = unit.case.tags().iter().map(|tag| tag.as_str());
        Case {
            path: unit.case.path.to_string(),
            status: Some(unit.case.status().name().into()),
            counts_toward: names(
                model,
                unit.counts_toward.iter().copied().filter(|_| unit.counts_toward != counts_toward),
            ),
            ignored_tags: tags.filter(|tag| is_ignored(tag)).map(Into::into).collect(),
            file: unit.case.file().map(Into::into),
            proposed,
            reason,
            ..Case::default()
        }
    };
    Group {
        target: target.into(),
        group: units[0].group().into(),
        cases: units.iter().zip(proposals).map(case).collect(),
        counts_toward: names(model, counts_toward.iter().copied()),
        tags: names(model, all(|unit| &unit.tagged)),
        target_claims: names(model, all(|unit| &unit.claimants)),
        proposed,
        reason,
        owner: OPEN.into(),
    }
}

/// How many there are in each target.
fn decided_without_result<'w>(earlier: &'w Worksheet, evidence: &Evidence) -> BTreeMap<&'w str, usize> {
    let mut counts = BTreeMap::new();
    for Entry { group, case } in earlier.entries().filter(|entry| entry.owner() != OPEN) {
        if evidence.find(&group.target, &case.path).is_none() {
            *counts.entry(group.target.as_str()).or_default() += 1;
        }
    }
    counts
}

/// A case that is new in a decided group stays open, since nobody has looked at it.
fn keep_decisions(worksheet: &mut Worksheet, earlier: &Worksheet) -> Vec<String> {
    let known: HashMap<(&str, &str), Entry> =
        earlier.entries().map(|it| ((&*it.group.target, &*it.case.path), it)).collect();
    let can_own = |owner: &str, ids: &[String]| [OPEN, NOBODY].contains(&owner) || ids.iter().any(|id| id == owner);
    let mut reopened = Vec::new();
    for Group { target, counts_toward, owner, cases, .. } in &mut worksheet.groups {
        let before = |case: &Case| known.get(&(target.as_str(), case.path.as_str())).copied();
        if let Some(old) = cases.iter().find_map(before).filter(|old| can_own(&old.group.owner, counts_toward)) {
            owner.clone_from(&old.group.owner);
        }
        for case in cases {
            let old = before(case);
            let mut decided = old.map_or(OPEN, Entry::owner);
            if !can_own(decided, if case.counts_toward.is_empty() { counts_toward } else { &case.counts_toward }) {
                reopened.push(format!("{target}#{} no longer counts toward {decided}, so it is open again", case.path));
                decided = OPEN;
            }
            let was_its_own = old.is_some_and(|old| old.case.owner.is_some());
            case.owner = (decided != owner || was_its_own).then(|| decided.into());
            if let Some(old) = old.map(|old| old.case.clone()).filter(|old| old.proposed_by.is_some()) {
                (case.proposed, case.reason, case.proposed_by) = (old.proposed, old.reason, old.proposed_by);
            }
        }
    }
    reopened
}
