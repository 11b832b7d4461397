//! What a change did: to the model, to the verdicts and why, to the cases, to the locks and to the policy.

mod locks;
mod lowered;
pub mod markdown;
mod policy;
mod rebuilt;
mod sets;
mod side;
mod sources;
pub mod text;

use foldhash::{HashMap, HashSet};
pub use lowered::Lowering;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use sets::Pair;
use side::{Facts, Indexed, Judged, Side};
pub use sources::{of_reports, of_revisions, read_report};
use tracelock_core::order::natural;
use tracelock_history::EntityChange;
use tracelock_report::json::wire::CaseRow;

pub const SCHEMA: &str = "tracelock/diff/v1";

#[derive(Debug, Default, Serialize, JsonSchema)]
#[schemars(title = "tracelock/diff/v1")]
pub struct Diff {
    pub schema: &'static str,
    pub old: Origin,
    pub new: Origin,
    pub lowered: Vec<Lowered>,
    pub verdicts: Vec<Move>,
    pub entities: Vec<EntityChange>,
    pub cases: Vec<CaseChange>,
    /// What the locks and the baseline hold. Two reports do not tell.
    pub locks: Vec<FactChange>,
    pub policy: Vec<FactChange>,
}

/// What one side was read from.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Origin {
    /// A revision, `WORKTREE` or a report's path.
    pub name: String,
    pub requirements: usize,
    pub cases: usize,
    /// What is to be known before its verdicts are relied on.
    pub remarks: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Lowered {
    pub kind: Lowering,
    /// Null where the bar is lowered for all.
    pub entity: Option<String>,
    pub message: String,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Move {
    pub id: String,
    pub title: String,
    /// Null if that side does not have the entity.
    pub old: Option<String>,
    pub new: Option<String>,
    pub improved: bool,
    /// It would not have improved so without a lowered bar: its own, that of something below it, or the policy.
    pub lowered: bool,
    pub reasons: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct CaseChange {
    pub case: String,
    /// The entities that it counts for; null if that side does not have the case.
    pub old: Option<Vec<String>>,
    pub new: Option<Vec<String>>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct FactChange {
    pub name: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

impl FactChange {
    pub fn describe(&self) -> String {
        let [old, new] = [&self.old, &self.new].map(|it| it.as_deref().unwrap_or("none"));
        format!("{}: {old} -> {new}", self.name)
    }
}

impl Diff {
    pub fn is_empty(&self) -> bool {
        let Self { lowered, verdicts, entities, cases, locks, policy, .. } = self;
        lowered.len() + verdicts.len() + entities.len() + cases.len() + locks.len() + policy.len() == 0
    }

    /// All but the origins' names.
    fn between(old: &Side, new: &Side, entities: Vec<EntityChange>) -> Self {
        let (old, new) = &rayon::join(|| Indexed::new(old), || Indexed::new(new));
        let states_policy = !old.side.policy.is_empty() && !new.side.policy.is_empty();
        let policy = if states_policy { fact_changes(&old.side.policy, &new.side.policy) } else { Vec::new() };
        let locks = fact_changes(&old.side.locks, &new.side.locks);
        let looser =
            policy.iter().filter(|it| policy::is_looser(it, old.side)).map(|it| (Lowering::Policy, it.describe()));
        let accepted =
            locks.iter().filter(|it| it.old.is_none()).filter_map(|it| it.name.strip_prefix(locks::BASELINE));
        let for_all =
            looser.chain(accepted.map(|line| (Lowering::Baseline, format!("the baseline now accepts {line}"))));
        let for_all = for_all.chain(lowered::lost_failures(old, new));
        let for_all: Vec<_> = for_all.map(|(kind, message)| Lowered { kind, entity: None, message }).collect();

        let mut lowered = lowered_for_entities(old, new);
        let verdicts = moves(old, new, &lowered, &policy, &for_all);
        for change in &entities {
            let about = |(kind, message)| Lowered { kind, entity: Some(change.id.clone()), message };
            lowered.extend(lowered::of_plan(change).map(about));
        }
        lowered.extend(for_all);
        let origin = |it: &Indexed| Origin {
            requirements: it
                .side
                .entities
                .iter()
                .filter(|it| it.kind == tracelock_core::model::Kind::Requirement)
                .count(),
            cases: it.cases.len(),
            ..Origin::default()
        };
        let cases = case_changes(old, new);
        Self { schema: SCHEMA, old: origin(old), new: origin(new), lowered, verdicts, entities, cases, locks, policy }
    }
}

fn pair<'s>(old: &'s Indexed, new: &'s Indexed, is: &'s Judged) -> Option<Pair<'s>> {
    old.entities.get(&*is.row.id).map(|was| Pair { old, new, was, is })
}

fn lowered_for_entities(old: &Indexed, new: &Indexed) -> Vec<Lowered> {
    let about = |id: &str, (kind, message)| Lowered { kind, entity: Some(id.into()), message };
    let renamed = lowered::renamed(old, new);
    let kept = new.side.entities.par_iter().flat_map_iter(|is| {
        let pair = pair(old, new, is).or_else(|| renamed.get(&*is.row.id).map(|was| Pair { old, new, was, is }));
        let found = pair.map_or_else(|| Vec::from_iter(lowered::by_addition(is)), |pair| pair.lowerings());
        found.into_iter().chain(lowered::wider_waivers(&is.row.id, old, new)).map(move |it| about(&is.row.id, it))
    });
    let former: HashSet<&str> = renamed.values().map(|was| &*was.row.id).collect();
    let is_gone = |id: &str| !new.entities.contains_key(id) && !former.contains(id);
    let gone = old.side.entities.par_iter().filter(|was| is_gone(&was.row.id));
    kept.chain(gone.filter_map(|was| Some(about(&was.row.id, lowered::by_removal(was)?)))).collect()
}

fn moves(old: &Indexed, new: &Indexed, lowered: &[Lowered], policy: &[FactChange], for_all: &[Lowered]) -> Vec<Move> {
    let own: HashSet<&str> = lowered.iter().filter_map(|it| it.entity.as_deref()).collect();
    let is_looser = for_all.iter().any(|it| it.kind == Lowering::Policy);
    let row = |was: Option<&Judged>, is: Option<&Judged>, shown: &Judged| Move {
        id: shown.row.id.to_string(),
        title: shown.row.title.to_string(),
        old: was.map(|it| it.row.status.to_string()),
        new: is.map(|it| it.row.status.to_string()),
        improved: was.zip(is).is_some_and(|(was, is)| is.verdict > was.verdict),
        lowered: false,
        reasons: Vec::new(),
    };
    let of_new = new.side.entities.par_iter().filter_map(|is| {
        let Some(pair) = pair(old, new, is) else { return Some(row(None, Some(is), is)) };
        let differs = |(name, verdict)| pair.was.row.verdicts.get(name).is_some_and(|was| was != verdict);
        (pair.was.verdict != is.verdict
            || (is.row.verdicts.as_slice() != pair.was.row.verdicts.as_slice() && is.row.verdicts.iter().any(differs)))
        .then(|| {
            let (mut moved, reasons) = (row(Some(pair.was), Some(is), is), pair.reasons());
            let by_policy = reasons.is_empty() || pair.may_owe_to_policy();
            moved.lowered = moved.improved && (own.contains(&*is.row.id) || (by_policy && is_looser));
            let of_policy = policy.iter().filter(|_| by_policy).map(|it| format!("the policy's {}", it.describe()));
            Move { reasons: reasons.into_iter().chain(of_policy).collect(), ..moved }
        })
    });
    let gone = old.side.entities.par_iter().filter(|was| !new.entities.contains_key(&*was.row.id));
    let mut moves: Vec<_> = of_new.chain(gone.map(|was| row(Some(was), None, was))).collect();
    pass_upwards(&mut moves, old, own);
    moves
}

/// What has improved over a child whose bar was lowered owes that to the same.
fn pass_upwards<'s>(moves: &mut [Move], old: &'s Indexed, own: HashSet<&'s str>) {
    let mut parents: HashMap<&str, Vec<usize>> = HashMap::default();
    for (at, moved) in moves.iter().enumerate().filter(|(_, it)| it.improved) {
        let children = old.entities.get(&*moved.id).into_iter().flat_map(|it| &it.row.derived_from);
        children.for_each(|child| parents.entry(child).or_default().push(at));
    }
    let lowered = moves.iter().filter(|it| it.lowered || (it.new.is_none() && own.contains(&*it.id)));
    let mut open: Vec<String> = lowered.map(|it| it.id.clone()).collect();
    while let Some(child) = open.pop() {
        for at in parents.remove(&*child).unwrap_or_default() {
            moves[at].lowered = true;
            open.push(moves[at].id.clone());
        }
    }
}

fn case_changes(old: &Indexed, new: &Indexed) -> Vec<CaseChange> {
    let owners = |row: &CaseRow| row.owner.iter().chain(&row.owners).map(|id| id.to_string()).collect();
    let change = |was: Option<&CaseRow>, is: Option<&CaseRow>, key: &str| CaseChange {
        case: key.into(),
        old: was.map(owners),
        new: is.map(owners),
    };
    let of_new = new.side.cases.par_iter().filter_map(|is| {
        let was = old.cases.get(&*is.case).copied();
        was.is_none_or(|was| (&was.owner, &was.owners) != (&is.owner, &is.owners))
            .then(|| change(was, Some(is), &is.case))
    });
    let gone = old.side.cases.par_iter().filter(|was| !new.cases.contains_key(&*was.case));
    let mut changes: Vec<_> = of_new.chain(gone.map(|was| change(Some(was), None, &was.case))).collect();
    changes.sort_by(|a, b| natural(&a.case, &b.case));
    changes
}

fn fact_changes(old: &Facts, new: &Facts) -> Vec<FactChange> {
    let names = old.keys().chain(new.keys().filter(|name| !old.contains_key(*name)));
    let differing = names.filter(|name| old.get(*name) != new.get(*name));
    let change =
        |name: &String| FactChange { name: name.clone(), old: old.get(name).cloned(), new: new.get(name).cloned() };
    let mut changes: Vec<_> = differing.map(change).collect();
    changes.sort_by(|a, b| natural(&a.name, &b.name));
    changes
}
