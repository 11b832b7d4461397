//! How the set of one entity differs, and why its verdict has moved.

use std::collections::BTreeMap;

use tracelock_core::members::State;
use tracelock_core::policy::Flaky;
use tracelock_report::json::wire::{EntityRow, MemberRow};

use super::side::{Indexed, Judged};

/// An entity that both sides have.
#[derive(Clone, Copy)]
pub struct Pair<'s> {
    pub old: &'s Indexed<'s>,
    pub new: &'s Indexed<'s>,
    pub was: &'s Judged<'s>,
    pub is: &'s Judged<'s>,
}

/// By name, each as it is in its worst configuration.
pub type Members<'s> = BTreeMap<String, &'s MemberRow<'s>>;

pub fn members<'s>(row: &'s EntityRow<'s>) -> Members<'s> {
    let mut members = Members::new();
    let badness = |member: &MemberRow| (member.state, member.stale, member.flaky);
    for member in row.members.iter().chain(row.members_in.values()).flatten() {
        let worst = members.entry(name(member)).or_insert(member);
        *worst = if badness(member) > badness(worst) { member } else { *worst };
    }
    members
}

fn name(member: &MemberRow) -> String {
    let what = match (&member.case, &member.test) {
        (Some(case), _) => case.to_string(),
        (None, Some(test)) => format!("{} of {test}", member.selector),
        (None, None) => format!("{}#{}", member.target, member.selector),
    };
    member.rig.as_ref().map_or_else(|| what.clone(), |rig| format!("{what} on {rig}"))
}

/// `failed`, `missing`, `stale` and so on.
pub fn standing(member: &MemberRow) -> &'static str {
    match member.state {
        State::Passed if member.stale => "stale",
        State::Passed if member.flaky => "flaky",
        state => state.name(),
    }
}

pub fn is_open(member: &MemberRow, flaky: Flaky) -> bool {
    member.state != State::Passed || member.stale || (member.flaky && flaky >= Flaky::UnderVerify)
}

pub fn demanded<'s>(judged: &'s Judged) -> Option<&'s str> {
    judged.row.demanded_level.as_ref()?.as_deref()
}

impl Pair<'_> {
    /// What has changed in the evidence for it.
    fn set_changes(&self) -> Vec<String> {
        let (before, after) = (members(&self.was.row), members(&self.is.row));
        let left = before.iter().filter(|(name, _)| !after.contains_key(*name));
        let mut changes: Vec<_> = left.map(|(name, it)| format!("{name} ({}) left its set", standing(it))).collect();
        for (name, member) in &after {
            let level = |it: &MemberRow| it.level.as_deref().unwrap_or("no level").to_owned();
            changes.extend(match before.get(name) {
                None => Some(format!("{name} ({}) entered its set", standing(member))),
                Some(was) if standing(was) != standing(member) => {
                    Some(format!("{name}: {} -> {}", standing(was), standing(member)))
                }
                Some(was) => {
                    (was.level != member.level).then(|| format!("{name}: {} -> {}", level(was), level(member)))
                }
            });
        }
        changes
    }

    /// It has a flaky pass, or is no longer stale or suspect.
    pub fn may_owe_to_policy(&self) -> bool {
        let (was, is) = (&self.was.row, &self.is.row);
        is.members.iter().flatten().any(|it| it.flaky) || (was.stale && !is.stale) || (was.suspect && !is.suspect)
    }

    /// All that has changed and that a verdict depends on, but for the policy.
    pub fn reasons(&self) -> Vec<String> {
        let (was, is, mut reasons) = (&self.was.row, &self.is.row, self.set_changes());
        if demanded(self.was) != demanded(self.is) {
            let [before, after] = [self.was, self.is].map(|it| demanded(it).unwrap_or("any level"));
            reasons.push(format!("it demands {after}, and demanded {before}"));
        }
        reasons.extend(match (was.suspect, is.suspect) {
            (false, true) => Some("its text is no longer the locked one".into()),
            (true, false) => Some("its text is no longer suspect".into()),
            _ => None,
        });
        let children = |side: &Indexed, row: &EntityRow| -> BTreeMap<String, String> {
            let status = |id: &str| side.entities.get(id).map_or(String::new(), |it| it.row.status.to_string());
            row.derived_from.iter().map(|id| (id.to_string(), status(id))).collect()
        };
        let waivers = |side: &Indexed| -> BTreeMap<String, String> {
            let own = side.side.waivers.iter().filter(|it| it.requirement == is.id);
            own.map(|it| (it.id.to_string(), it.state.name().into())).collect()
        };
        let configurations = |row: &EntityRow| -> BTreeMap<String, String> {
            row.verdicts.iter().map(|(name, verdict)| (name.to_string(), verdict.name().into())).collect()
        };
        for (lead, before, after) in [
            ("below it, ", children(self.old, was), children(self.new, is)),
            ("the waiver ", waivers(self.old), waivers(self.new)),
            ("in ", configurations(was), configurations(is)),
        ] {
            let changes = super::fact_changes(&before, &after).into_iter();
            reasons.extend(changes.map(|it| format!("{lead}{}", it.describe())));
        }
        reasons
    }
}
