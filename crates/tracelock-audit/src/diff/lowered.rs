//! A lowered bar: something that stood in the way is gone, though no test has passed in its place.

use foldhash::HashMap;
use tracelock_core::evidence::Status;
use tracelock_core::members::{State, Via};
use tracelock_core::model::{Kind, Lifecycle};
use tracelock_core::named_enum;
use tracelock_core::text::listed;
use tracelock_core::verdict::Verdict;
use tracelock_core::waiver::WaiverState;
use tracelock_history::{EntityChange, Value};
use tracelock_report::json::wire::MemberRow;
use tracelock_report::waivers::WaiverRow;

use super::sets::{Members, Pair, demanded, is_open, members, standing};
use super::side::{Indexed, Judged};

named_enum! {
    pub enum Lowering {
        /// A case or a child that had not passed no longer counts.
        Unlinked = "unlinked",
        /// A case that failed is now skipped.
        Skipped = "skipped",
        /// Less is demanded, or the same results are said to provide more.
        Level = "level",
        /// What is not proven is now a draft, gone, or no part of a configuration.
        Scope = "scope",
        /// A risk that is not mitigated no longer counts as high.
        Risk = "risk",
        /// A waiver is new, covers more or lasts longer.
        Waiver = "waiver",
        /// A rule is off or weaker, or a setting lets more pass.
        Policy = "policy",
        /// The baseline accepts another shortfall.
        Baseline = "baseline",
    }
}

type Found = Vec<(Lowering, String)>;

/// For each new id that stands for an entity with the same words, the entity that it was.
pub fn renamed<'s>(old: &'s Indexed, new: &'s Indexed) -> HashMap<&'s str, &'s Judged<'s>> {
    let only_in = |one: &'s Indexed, other: &'s Indexed| {
        one.side.entities.iter().filter(move |it| !other.entities.contains_key(&*it.row.id))
    };
    let words = |it: &'s Judged| (it.kind, &*it.row.title, it.row.description.as_deref());
    let mut gone = HashMap::<_, Vec<_>>::default();
    only_in(old, new).rev().for_each(|was| gone.entry(words(was)).or_default().push(was));
    only_in(new, old).filter_map(|is| Some((&*is.row.id, gone.get_mut(&words(is))?.pop()?))).collect()
}

pub fn by_removal(was: &Judged) -> Option<(Lowering, String)> {
    let was_in_the_way = was.is_in_scope && was.verdict < Verdict::Verified && was.kind != Kind::TestMethod;
    was_in_the_way.then(|| (Lowering::Scope, format!("it was {}, and is gone", was.row.status)))
}

pub fn by_addition(is: &Judged) -> Option<(Lowering, String)> {
    let is_unsupported = is.row.lifecycle.as_deref() == Some(Lifecycle::Unsupported.name());
    is_unsupported.then(|| (Lowering::Scope, "it is new and unsupported, so what it quotes needs no test".into()))
}

/// A failure stands in the gate's way even if it counts for nobody.
pub fn lost_failures<'s>(old: &'s Indexed, new: &'s Indexed) -> impl Iterator<Item = (Lowering, String)> {
    let failures =
        old.side.cases.iter().filter(|it| it.status.is_failure() && it.owner.is_none() && it.owners.is_empty());
    failures.filter_map(|was| match new.cases.get(&*was.case).map(|is| is.status) {
        // What stands for a whole run has done its job once the run goes well.
        None if was.synthetic => None,
        None => Some((Lowering::Unlinked, format!("{} ({}) is gone", was.case, was.status))),
        Some(Status::Skipped) => Some((Lowering::Skipped, format!("{} failed, and is now skipped", was.case))),
        Some(_) => None,
    })
}

/// A plan is gated by itself, so no verdict here shows that it asks for less.
pub fn of_plan(change: &EntityChange) -> impl Iterator<Item = (Lowering, String)> {
    let items = |value: &Option<Value>| match value {
        Some(Value::List(items)) => items.clone(),
        _ => Vec::new(),
    };
    let fields = ["runs_on", "test_cases", "configurations"].into_iter().filter(|_| change.kind == Kind::Plan.name());
    fields.filter_map(move |name| {
        let field = change.fields.get(name)?;
        let (mut lost, kept) = (items(&field.old), items(&field.new));
        lost.retain(|it| !kept.contains(it));
        (!lost.is_empty()).then(|| (Lowering::Scope, format!("its `{name}` has lost {}", listed(lost))))
    })
}

impl Pair<'_> {
    pub fn lowerings(&self) -> Found {
        let (was, is, mut found) = (&self.was.row, &self.is.row, Found::new());
        if !self.was.is_in_scope {
            return found;
        }
        let worst = self.was.verdict.min(self.is.verdict);
        if !self.is.is_in_scope && worst < Verdict::Verified {
            let now = is.lifecycle.as_deref().unwrap_or("another project's");
            found.push((Lowering::Scope, format!("it is {worst}, and now out of scope as {now}")));
        }
        for (name, verdict) in was.verdicts.iter().filter(|it| *it.1 < Verdict::Verified) {
            if !is.verdicts.contains_key(name) {
                found.push((Lowering::Scope, format!("it was {verdict} in {name}, and is no longer judged there")));
            }
        }
        if self.was.verdict < Verdict::Verified {
            let (before, after) = (members(was), members(is));
            self.add_unlinked(&before, &after, &mut found);
            found.extend(self.relabelled(&before, &after));
            found.extend(self.lost_children().chain(self.lesser_risk()));
        }
        found.extend(self.lesser_demand());
        found
    }

    fn add_unlinked(&self, before: &Members, after: &Members, found: &mut Found) {
        let entered = after.iter().filter(|(name, _)| !before.contains_key(*name));
        let mut entered: Vec<&MemberRow> = entered.map(|(_, member)| *member).collect();
        for (name, member) in before.iter().filter(|(_, it)| is_open(it, self.old.side.flaky)) {
            let has_failed = matches!(member.state, State::Failed | State::Error);
            match after.get(name) {
                Some(now) if has_failed && now.state == State::Skipped => {
                    found.push((Lowering::Skipped, format!("{name} failed, and is now skipped")));
                }
                Some(_) => {}
                None if self.is_made_good(member, &mut entered) => {}
                None => {
                    found.push((Lowering::Unlinked, format!("{name} ({}) no longer counts for it", standing(member))))
                }
            }
        }
    }

    /// Whether a member that has left has passed after all, or one of those that have `entered` stands in for it.
    fn is_made_good(&self, member: &MemberRow, entered: &mut Vec<&MemberRow>) -> bool {
        let case = member.case.as_deref().and_then(|key| self.new.cases.get(key));
        if let Some(rig) = &member.rig {
            let is_of_rig = |key: &str| {
                self.new
                    .cases
                    .get(key)
                    .is_some_and(|it| it.results.iter().any(|it| it.environment.as_ref() == Some(rig)))
            };
            let now = members(&self.is.row);
            return now.values().any(|it| it.test == member.test && it.case.as_deref().is_some_and(is_of_rig));
        }
        if let Some(case) = case {
            // It may have passed all along, in a run that went wrong or on another build.
            let was_passing =
                self.old.cases.get(&*case.case).is_some_and(|it| it.status == Status::Passed && !it.flaky);
            let was_disputed = matches!(member.state, State::Quarantined | State::Moved);
            return case.status == Status::Passed && !case.flaky && (!was_passing || was_disputed);
        }
        if member.case.is_none() {
            let is_its_claim = |it: &&MemberRow| {
                (&it.target, &it.selector, &it.test) == (&member.target, &member.selector, &member.test)
                    || (member.test.is_some() && it.test == member.test && it.owned)
            };
            return entered.iter().any(is_its_claim);
        }
        // An absent case may have been renamed, or its target. Each newcomer stands in for one.
        let path = |it: &MemberRow| it.case.as_deref().and_then(tracelock_core::key::split).map(|it| it.1.to_owned());
        let is_absent = member.state.is_absent();
        let successor =
            entered.iter().position(|it| is_absent && (it.target == member.target || path(it) == path(member)));
        successor.map(|at| entered.swap_remove(at)).is_some()
    }

    /// Whether `level` meets the old demand, on the old scale.
    fn met_old_demand(&self, level: Option<&str>) -> bool {
        demanded(self.was).is_none_or(|demand| match self.old.side.rank(demand) {
            None => level == Some(demand),
            rank => level.and_then(|level| self.old.side.rank(level)) >= rank,
        })
    }

    fn lesser_demand(&self) -> Option<(Lowering, String)> {
        let (before, after) = (demanded(self.was)?, demanded(self.is));
        let provided = self.is.row.provided_level.as_ref().and_then(|level| level.as_deref());
        let message = match after {
            _ if self.met_old_demand(provided) => return None,
            Some(after)
                if after == before && self.was.verdict < Verdict::Verified && self.is.verdict == Verdict::Verified =>
            {
                format!("{} did not meet {before} before the order of levels changed", provided?)
            }
            _ if self.met_old_demand(after) => return None,
            _ => format!("it demands {}, and demanded {before}", after.unwrap_or("any level")),
        };
        Some((Lowering::Level, message))
    }

    /// The same result at a higher level, by the word of a claim or of the default.
    fn relabelled(&self, before: &Members, after: &Members) -> Option<(Lowering, String)> {
        let meets = |it: &MemberRow| it.state == State::Passed && self.met_old_demand(it.level.as_deref());
        let [old_default, new_default] = [self.old, self.new].map(|it| it.side.policy.get("default_provided_level"));
        let is_relabelled = |(name, now): &(&String, &&MemberRow)| {
            let [old, new] =
                [self.old, self.new].map(|it| it.cases.get(name.as_str()).map(|it| (&it.artifacts, &it.results)));
            before.get(*name).is_some_and(|was| was.state == State::Passed)
                && old == new
                && (now.via != Via::Tag || old_default != new_default)
        };
        let (name, member) = after.iter().filter(|(_, it)| meets(it)).find(is_relabelled)?;
        (!before.values().any(|it| meets(it))).then(|| {
            let [now, was] = [member, before[name]].map(|it| it.level.as_deref().unwrap_or_default());
            (Lowering::Level, format!("{name} is now said to be {now}, and was {was}"))
        })
    }

    /// One that is gone is called out by itself.
    fn lost_children(&self) -> impl Iterator<Item = (Lowering, String)> {
        let kept: foldhash::HashSet<_> = self.is.row.derived_from.iter().collect();
        let lost =
            self.was.row.derived_from.iter().filter(move |id| self.is.kind != Kind::TestMethod && !kept.contains(id));
        let open = lost.filter_map(|id| self.new.entities.get(&**id)).filter(|it| it.verdict < Verdict::Verified);
        open.map(|it| (Lowering::Unlinked, format!("{} ({}) no longer counts for it", it.row.id, it.row.status)))
    }

    fn lesser_risk(&self) -> Option<(Lowering, String)> {
        let [before, after] = [self.was, self.is].map(|it| it.row.severity.as_ref().and_then(|it| it.as_deref()));
        let is_high = |severity: Option<&str>| {
            self.old
                .side
                .policy
                .get("high_severities")
                .is_some_and(|high| high.split(", ").any(|it| Some(it) == severity))
        };
        (self.is.verdict < Verdict::Verified && is_high(before) && !is_high(after)).then(|| {
            (
                Lowering::Risk,
                format!("its severity is {}, and was {}", after.unwrap_or("not set"), before.unwrap_or_default()),
            )
        })
    }
}

/// A waiver that is not needed today, or is for another build, is still there when a test fails.
pub fn wider_waivers<'s>(id: &'s str, old: &'s Indexed, new: &'s Indexed) -> impl Iterator<Item = (Lowering, String)> {
    let may_hold = move |it: &&WaiverRow| it.requirement == id && !it.reworded && it.state != WaiverState::Expired;
    let is_within = |now: &WaiverRow, was: &WaiverRow| {
        (was.cases.is_empty() || (!now.cases.is_empty() && now.cases.iter().all(|case| was.cases.contains(case))))
            && was.expires.as_ref().is_none_or(|last| now.expires.as_ref().is_some_and(|it| it <= last))
            && (was.build.is_none() || was.build == now.build)
            && (&was.requirement, &was.fingerprint) == (&now.requirement, &now.fingerprint)
    };
    let is_new = move |now: &&WaiverRow| !old.side.waivers.iter().any(|was| !was.reworded && is_within(now, was));
    new.side.waivers.iter().filter(may_hold).filter(is_new).map(|it| {
        let end = listed(it.expires.iter().chain(&it.build));
        (Lowering::Waiver, format!("{} waives it ({}; {end})", it.id, it.approver))
    })
}
