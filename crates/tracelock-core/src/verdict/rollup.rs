//! Verdicts of entities, from their own sets and their children.

use std::ops::Index;

use foldhash::HashMap;

use super::{Tally, Verdict};
use crate::model::{EntityId, Kind, Model};
use crate::order::natural;
use crate::policy::{Level, Policy};

/// An entity's verdict in one configuration.
#[derive(Clone, Copy, Debug)]
pub struct Standing<'a> {
    pub verdict: Verdict,
    pub provided: Option<Level<'a>>,
    pub pyramid_violation: bool,
    /// Its own set and its children both fall short of the demanded level.
    pub level_too_low: bool,
    /// It is WAIVED through a waiver of its own.
    pub is_excused: bool,
    /// The level that its parents count on: what it provides, or would if all that is waived had passed.
    credited: Option<Level<'a>>,
}

impl Standing<'_> {
    /// Of an entity that is part of no configuration.
    pub const NOWHERE: Self = Self::plain(Verdict::Unverified);

    const fn plain(verdict: Verdict) -> Self {
        Self {
            verdict,
            provided: None,
            pyramid_violation: false,
            level_too_low: false,
            is_excused: false,
            credited: None,
        }
    }
}

/// The standing of every entity. `sets` and `suspect` are by entity; only children that `count` roll up.
pub fn roll_up<'a>(
    model: &'a Model,
    sets: &(impl Index<usize, Output = Tally<'a>> + ?Sized),
    suspect: &[bool],
    counts: impl Fn(EntityId) -> bool,
) -> Vec<Standing<'a>> {
    let mut standings = vec![Standing::plain(Verdict::Unverified); model.len()];
    let mut children = Vec::new();
    for id in children_first(model) {
        let (entity, own) = (&model[id], &sets[id.index()]);
        children.clear();
        children
            .extend(model.children(id).iter().filter(|&&child| counts(child)).map(|child| standings[child.index()]));
        let mut standing = match entity.kind {
            Kind::Requirement => with_waivers(own, &children, model.demand(entity), &model.policy),
            _ => Standing::plain(other_kind(own, &children, &model.policy)),
        };
        if suspect[id.index()] {
            standing.verdict = standing.verdict.min(Verdict::UnderVerified);
        }
        standings[id.index()] = standing;
    }
    standings
}

/// Each module with the roll-up of the requirements that name it, in natural order.
pub fn modules(model: &Model, verdict: impl Fn(EntityId) -> Verdict) -> Vec<(&str, Verdict)> {
    let mut verdicts: HashMap<&str, Vec<Verdict>> = HashMap::default();
    for (id, entity) in model.shown() {
        entity.modules.iter().for_each(|module| verdicts.entry(module).or_default().push(verdict(id)));
    }
    let mut modules: Vec<_> = verdicts.into_iter().map(|(module, all)| (module, combine(all.into_iter()))).collect();
    modules.sort_unstable_by(|a, b| natural(a.0, b.0));
    modules
}

/// Without recursion, since chains of refinement can be long. A cycle is cut where it closes.
fn children_first(model: &Model) -> Vec<EntityId> {
    let mut order = Vec::with_capacity(model.len());
    let mut seen = vec![false; model.len()];
    let mut stack = Vec::new();
    for (root, _) in model.entities() {
        if !std::mem::replace(&mut seen[root.index()], true) {
            stack.push((root, model.children(root).iter()));
        }
        while let Some((id, children)) = stack.last_mut() {
            match children.find(|child| !std::mem::replace(&mut seen[child.index()], true)) {
                Some(&child) => stack.push((child, model.children(child).iter())),
                None => {
                    order.push(*id);
                    stack.pop();
                }
            }
        }
    }
    order
}

fn combine(verdicts: impl Iterator<Item = Verdict> + Clone) -> Verdict {
    match (verdicts.clone().min(), verdicts.max()) {
        (Some(worst), _) if worst.is_failure() => Verdict::Failed,
        (Some(worst), _) if worst >= Verdict::Waived => worst,
        (_, Some(best)) if best > Verdict::Unverified => Verdict::Partial,
        _ => Verdict::Unverified,
    }
}

fn other_kind(own: &Tally, children: &[Standing], policy: &Policy) -> Verdict {
    match (own.members > 0).then(|| own.verdict(policy)) {
        Some(Verdict::Invalid) => Verdict::Invalid,
        own => combine(children.iter().map(|child| child.verdict).chain(own)),
    }
}

fn with_waivers<'a>(
    set: &Tally<'a>,
    children: &[Standing<'a>],
    demand: Option<Level<'a>>,
    policy: &Policy,
) -> Standing<'a> {
    let plain = requirement(set, children, demand, policy);
    let excused = set.excused.as_ref().filter(|_| plain.verdict < Verdict::Waived);
    match excused.map(|set| requirement(set, children, demand, policy)).filter(|it| it.verdict >= Verdict::Waived) {
        Some(Standing { credited, .. }) => {
            Standing { verdict: Verdict::Waived, is_excused: true, level_too_low: false, credited, ..plain }
        }
        None => plain,
    }
}

fn requirement<'a>(
    set: &Tally<'a>,
    children: &[Standing<'a>],
    demand: Option<Level<'a>>,
    policy: &Policy,
) -> Standing<'a> {
    use Verdict::*;
    let own = set.verdict(policy);
    let provided = set.provided(own, demand);
    let alone = Standing {
        verdict: own,
        provided,
        credited: provided,
        is_excused: false,
        pyramid_violation: set.pyramid_violation,
        level_too_low: own == UnderVerified && !set.meets_demand,
    };
    if children.is_empty() {
        return alone;
    }
    let verdict = match (own, combine(children.iter().map(|child| child.verdict))) {
        (Invalid, _) => Invalid,
        (Failed, _) | (_, Failed) => Failed,
        (Unverified, Unverified) => Unverified,
        (Incomplete | Unverified, _) if set.members > 0 => Incomplete,
        (Verified, below @ (Verified | Waived)) => below,
        (_, below @ (Verified | Waived)) => {
            let least = |of: fn(&Standing<'a>) -> Option<Level<'a>>| {
                children.iter().map(of).min_by_key(|level| level.map(|l| l.rank)).flatten()
            };
            let (weakest, credited) = (least(|child| child.provided), least(|child| child.credited));
            let reach =
                demand.is_none_or(|demand| demand.rank.is_some() && credited.and_then(|l| l.rank) >= demand.rank);
            return if reach && !set.stale && !set.is_weakened_by_flakiness(policy) {
                Standing { provided: weakest, credited, ..Standing::plain(below) }
            } else {
                let level_too_low = !reach && (set.members == 0 || !set.meets_demand);
                Standing { verdict: UnderVerified, provided: alone.provided.or(weakest), level_too_low, ..alone }
            };
        }
        _ => Partial,
    };
    Standing { verdict, ..alone }
}
