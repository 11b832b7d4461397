//! The rules that tie members to cases.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use tracelock_core::attribute::Quarantine;
use tracelock_core::key;
use tracelock_core::members::{State, Via};
use tracelock_core::selector::{Matcher, WHOLE};

use super::settings::members_in;
use super::{Audit, members, owners, require};
use crate::json::wire::{CaseRow, EntityRow, Granularity, MemberRow};

/// `None` for a member that no claim picked, and for a selector that is none.
pub(super) fn matcher(member: &MemberRow) -> Option<Matcher> {
    match &*member.selector {
        _ if member.via != Via::Model => None,
        name if member.test.is_some() => Matcher::function(name).ok(),
        WHOLE => Some(Matcher::Whole),
        selector => Matcher::parse(selector).ok(),
    }
}

impl<'r> Audit<'r> {
    pub(super) fn check_sets(&mut self) {
        let attribution = &self.report.attribution;
        let mut granularity =
            Granularity { coarse_claims: attribution.granularity.coarse_claims, ..Granularity::default() };
        let (configurations, mut held) = (self.configurations(), HashSet::default());
        held.reserve(self.cases.len());
        let mut quarantined: HashMap<&str, BTreeSet<&str>> = HashMap::default();
        for (kind, entity) in self.rows() {
            let id = &*entity.id;
            require!(
                self,
                kind.is_verifiable() == entity.members.is_some(),
                "{id} has `members` unlike its kind, or lacks them"
            );
            let is_one = self.has_one_set(entity);
            let sets = configurations.iter().filter_map(|&it| Some((it, members_in(entity, it)?)));
            let sets = sets.take(if is_one { 1 } else { usize::MAX });
            for (configuration, member) in sets.flat_map(|(it, members)| members.iter().map(move |member| (it, member)))
            {
                if let Some(case) = member.case.as_deref().filter(|_| member.rig.is_none()) {
                    require!(
                        self,
                        held.insert((configuration.filter(|_| !is_one), case, id)),
                        "{id} holds {case} twice"
                    );
                }
                let case = member.case.as_deref().and_then(|case| self.cases.get(case)).copied();
                match case {
                    Some(case) if member.owned => self.check_owned(id, member, case, configuration, &mut granularity),
                    Some(case) if member.state == State::Quarantined => {
                        quarantined.entry(&case.case).or_default().insert(id);
                    }
                    _ => self.check_absent(id, member, case, configuration),
                }
            }
            self.check_evidence(entity);
        }
        self.check_membership(&held);
        // Otherwise a case may be owned without being a member, or be one several times over.
        let report = self.report;
        if report.configurations.is_empty()
            && report.scope.is_none()
            && report.test_cases.is_empty()
            && report.unfit_environments.is_empty()
        {
            self.compare(|| "granularity".into(), &attribution.granularity, &granularity);
        }
        self.check_quarantines(quarantined);
    }

    fn check_owned(
        &mut self,
        id: &str,
        member: &MemberRow,
        row: &CaseRow,
        configuration: Option<&str>,
        granularity: &mut Granularity,
    ) {
        let case = &row.case;
        let what = |field: &'static str| move || format!("the {field} of {case} in {id}");
        require!(self, owners(row).any(|owner| owner == id), "{id} counts {case}, which it does not own");
        let Some(outcome) = self.outcome(row, configuration) else {
            return self.violations.push(format!("{id} counts {case}, which has no result that counts there"));
        };
        let state = if self.is_tainted(&row.target) { State::Error } else { outcome.status.into() };
        self.compare(what("state"), &member.state, &state);
        self.compare(what("target"), &member.target, &row.target);
        if state == State::Passed {
            self.compare(what("flaky mark"), &member.flaky, &outcome.flaky);
        }
        if row.owner.is_some() && row.tests.is_empty() && (configuration.is_none() || row.results.is_empty()) {
            self.compare(what("level"), &member.level, &row.level);
            self.compare(what("via"), &Some(member.via), &row.via);
        }
        let matcher = matcher(member);
        let picks = |matcher: &Matcher| {
            [Some(&*row.path), key::without_ordinal(&row.path)].into_iter().flatten().any(|path| matcher.matches(path))
        };
        require!(
            self,
            member.via == Via::Tag
                || member.test.as_ref().is_some_and(|test| row.declared.contains(test))
                || matcher.as_ref().is_some_and(picks),
            "the selector by which {id} holds {case} does not pick it"
        );
        *match matcher {
            None => &mut granularity.owned_by_tag,
            Some(Matcher::Whole) => &mut granularity.owned_by_whole,
            Some(Matcher::Pattern(_)) => &mut granularity.owned_by_pattern,
            Some(_) => &mut granularity.owned_by_literal,
        } += 1;
    }

    /// A member that is neither an owned nor a quarantined case.
    fn check_absent(&mut self, id: &str, member: &MemberRow, row: Option<&CaseRow>, configuration: Option<&str>) {
        let (name, state) = (member.case.as_deref().unwrap_or(&member.selector), member.state);
        let target = self.report.attribution.targets.get(&member.target);
        let ran = target.is_some_and(|target| target.ran);
        let fits = match (state, row) {
            _ if member.owned => false,
            (State::Moved, Some(row)) => owners(row).all(|owner| owner != id),
            // A test case and a coverage lock name no target.
            (State::Missing | State::NotRun, None)
                if member.target.is_empty() || member.test.is_some() || member.rig.is_some() =>
            {
                true
            }
            (State::NotRun, Some(row)) => member.rig.is_some() || self.outcome(row, configuration).is_none(),
            (State::Missing, None) => ran,
            (State::NotRun, None) => !ran || (member.case.is_none() && configuration.is_some()),
            (State::Error, None) => target.is_some_and(|target| target.tainted.is_some() || target.synthetic),
            _ => false,
        };
        require!(self, fits, "{id} has {name} as {state}, which the cases and targets do not bear out");
        let is_of_target = member.target.is_empty()
            || member.case.as_deref().is_none_or(|case| key::split(case).is_some_and(|key| key.0 == member.target));
        require!(self, is_of_target, "{id} has {name} under another target");
    }

    fn check_evidence(&mut self, entity: &EntityRow) {
        let owned = members(entity).iter().filter(|member| member.owned);
        let mut derived: Vec<_> = owned
            .map(|member| {
                let path = member.case.as_deref().and_then(key::split).map_or("", |(_, path)| path);
                (&*member.target, path, member.state, member.level.as_deref().unwrap_or_default(), member.stale)
            })
            .collect();
        let mut stated: Vec<_> =
            entity.evidence.iter().map(|row| (&*row.target, &*row.name, row.status, &*row.level, row.stale)).collect();
        derived.sort_unstable();
        stated.sort_unstable();
        require!(self, stated == derived, "the `evidence` of {} does not mirror its owned members", entity.id);
    }

    /// `holders` has, by case, the entities with a `quarantined` member for it.
    fn check_quarantines(&mut self, mut holders: HashMap<&'r str, BTreeSet<&'r str>>) {
        let mut listed = HashSet::default();
        for row in &self.report.attribution.quarantined {
            let (name, case) = (&row.case, self.cases.get(&*row.case).copied());
            require!(self, listed.insert(&**name), "{name} is quarantined twice");
            require!(
                self,
                case.is_some_and(|case| case.quarantine == Some(row.code)),
                "{name} is listed as {}, but its case is not",
                row.code
            );
            let named: BTreeSet<&str> = row.entities.iter().map(|id| &**id).collect();
            let declared =
                || case.into_iter().flat_map(|case| &case.declared).map(|id| &**id).filter(|id| self.is_verifiable(id));
            let claimants = || row.claims.iter().map(|claim| &*claim.entity);
            let is_implied = match row.code {
                Quarantine::MultiTag => named == declared().chain(claimants()).collect(),
                Quarantine::Conflict => named.len() > 1 && claimants().all(|id| named.contains(id)),
                Quarantine::SameCode => named.len() == 1 || named.iter().all(|id| self.is_shared(id)),
            };
            require!(self, is_implied, "{name} names other entities than {} implies", row.code);
            self.compare(
                || format!("who holds the quarantined {name}"),
                &holders.remove(&**name).unwrap_or_default(),
                &named.into_iter().filter(|id| !self.left_out.contains(id)).collect(),
            );
        }
        for row in self.report.cases.iter().filter(|row| !listed.contains(&*row.case)) {
            let is_quarantined = row.quarantine.is_some() || holders.contains_key(&*row.case);
            require!(self, !is_quarantined, "{} is quarantined, but not listed as such", row.case);
        }
    }
}
