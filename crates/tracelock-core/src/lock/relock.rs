//! Brings a lock up to date with the model and the evidence.

use rayon::prelude::*;

use super::{LockContent, LockEntry, LockedTarget, LockedText, by_id, by_path, pair_up};
use crate::attribute::Attribution;
use crate::key::WHOLE_TARGET;
use crate::model::{ClaimsOn, EntityId, Model};
use crate::order::natural;
use crate::policy::Mode;
use crate::selector::Matcher;
use crate::{Text, label};

/// Which entries may leave the lock when the evidence no longer has them.
#[derive(Debug, Default)]
pub struct Removals {
    /// Those of targets that ran to the end.
    pub allowed: bool,
    /// And all those of these targets, whether or not they ran.
    pub targets: Vec<Text>,
}

/// An entry that no longer belongs in the lock, but stays until its removal is allowed.
#[derive(Debug)]
pub struct Kept {
    pub target: Text,
    pub entry: LockEntry,
    pub target_ran: bool,
}

impl LockContent {
    /// The cases that `attribution` gives each set. Fingerprints are left as they are.
    pub fn relocked(&self, attribution: &Attribution, removals: &Removals) -> (Self, Vec<Kept>) {
        let mut labels: Vec<&Text> = (self.targets.iter().map(|target| &target.label))
            .chain(attribution.evidence.targets().iter().map(|target| &target.label))
            .chain(attribution.model.claim_index().targets().iter().map(|(label, _)| label))
            .collect();
        labels.sort_by(|a, b| natural(a, b));
        labels.dedup();
        let (mut targets, kept): (Vec<LockedTarget>, Vec<Vec<Kept>>) = (labels.into_par_iter())
            .map(|label| {
                let old = self.target(label).map_or(&[][..], |target| &target.entries);
                Relock { attribution, label, claims: attribution.model.claim_index().on(label) }.target(old, removals)
            })
            .unzip();
        targets.retain(|target| !target.entries.is_empty());
        (Self { targets, texts: self.texts.clone() }, kept.into_iter().flatten().collect())
    }

    /// Gives every verifiable entity a fingerprint, and drops those of entities that are gone.
    /// A fingerprint that is there stays until its entity is among the `reviewed`.
    pub fn fingerprint_texts(&mut self, model: &Model, reviewed: &[EntityId]) {
        let entities = model.entities().filter(|(_, entity)| entity.kind.is_verifiable());
        let pairs = pair_up(entities.map(|(id, entity)| (entity.id.as_str(), id)), by_id(&self.texts));
        let texts = pairs.filter_map(|(name, id, old)| {
            let id = id?;
            let kept = old.filter(|_| !reviewed.contains(&id)).map(|old| old.fingerprint);
            let fingerprint = kept.unwrap_or_else(|| model.fingerprint(&model[id]));
            Some(LockedText { id: name.into(), fingerprint, offset: 0 })
        });
        self.texts = Some(texts.collect());
    }
}

struct Relock<'a> {
    attribution: &'a Attribution<'a>,
    label: &'a Text,
    claims: ClaimsOn<'a>,
}

impl Relock<'_> {
    fn target(&self, old: &[LockEntry], removals: &Removals) -> (LockedTarget, Vec<Kept>) {
        let evidence = self.attribution.evidence;
        let target = evidence.target(self.label);
        // A crashed or partial run lacks cases that still exist, so it is treated like a run that did not happen.
        let target_ran = target.is_some_and(|target| !evidence.broke_down(target) && evidence.is_whole(target));
        let named = removals.targets.contains(self.label);
        let may_remove = named || (target_ran && removals.allowed);
        let owned = target.into_iter().flat_map(|target| target.case_ids()).filter(|&id| {
            self.attribution.decision(id).is_owned() && (target_ran || old.is_empty() || !evidence[id].is_synthetic())
        });

        let (mut entries, mut kept) = (Vec::new(), Vec::new());
        for (path, old, case) in pair_up(by_path(old), owned.map(|id| (&*evidence[id].path, id))) {
            if let Some(case) = case {
                entries.push(self.entry(path, self.attribution.decision(case).owners()));
            } else if let Some(old) = old.filter(|_| !named && self.attribution.has_lost_its_tag(self.label, path)) {
                entries.push(old.clone());
            } else if let Some(old) = old.filter(|_| !may_remove) {
                let still_expected = if target_ran { None } else { self.without_evidence(old) };
                if still_expected.is_none() {
                    kept.push(Kept { target: self.label.clone(), entry: old.clone(), target_ran });
                }
                entries.push(still_expected.unwrap_or_else(|| old.clone()));
            }
        }
        if !target_ran {
            self.add_claimed(&mut entries);
        }
        (LockedTarget { label: self.label.clone(), offset: 0, entries }, kept)
    }

    fn entry(&self, path: &str, owners: impl Iterator<Item = EntityId>) -> LockEntry {
        LockEntry {
            path: path.into(),
            owners: owners.map(|id| self.attribution.model[id].id.clone()).collect(),
            offset: 0,
        }
    }

    /// What the model alone says about an entry of a target that did not run; `None` if it should go.
    fn without_evidence(&self, old: &LockEntry) -> Option<LockEntry> {
        let model = self.attribution.model;
        let owners: Option<Vec<EntityId>> = old.owners.iter().map(|owner| model.find_verifiable(owner)).collect();
        let claimants = model.claimants_of_locked(self.claims, &old.path);
        if owners.as_ref().is_some_and(|owners| owners.iter().any(|owner| claimants.contains(owner))) {
            return Some(old.clone());
        }
        if claimants.len() == 1 || (!claimants.is_empty() && claimants.iter().all(|&id| !model[id].is_exclusive())) {
            return Some(self.entry(&old.path, claimants.into_iter()));
        }
        let may_be_tagged = |&owner: &EntityId| {
            let mut claimed = model[owner].claims.iter().filter_map(|group| group.target.as_ref());
            let has_moved =
                || label::is_pseudo(self.label) && self.attribution.now_elsewhere(owner, &old.path).is_some();
            claimed.all(|target| target.value != *self.label) && !has_moved()
        };
        let stays =
            model.policy.attribution == Mode::Hybrid && claimants.is_empty() && owners?.iter().all(may_be_tagged);
        stays.then(|| old.clone())
    }

    /// Adds the cases that claims name by themselves.
    fn add_claimed(&self, entries: &mut Vec<LockEntry>) {
        let model = self.attribution.model;
        let claims = || self.claims.all().map(|id| model.claim(id)).filter(|claim| claim.target().is_some());
        let claimed = |path: &str| self.entry(path, model.claimants(self.claims, path).into_iter());
        for claim in claims() {
            if let Matcher::Literal(path) = claim.matcher {
                entries.push(claimed(path));
            }
        }
        let unlisted = |id: EntityId| !entries.iter().any(|entry| entry.owners.contains(&model[id].id));
        if claims().any(|claim| *claim.matcher == Matcher::Whole && unlisted(claim.entity)) {
            entries.push(claimed(WHOLE_TARGET));
        }
        entries.sort_by(|a, b| natural(&a.path, &b.path));
        entries.dedup_by(|later, first| later.path == first.path);
    }
}

impl<'a> Attribution<'a> {
    /// Many tests record their tag as they run, so one that is skipped or dies early has none. It has not left its
    /// set, and must not leave the lock along with the tests that were deleted.
    pub(crate) fn has_lost_its_tag(&self, target: &str, path: &str) -> bool {
        self.model.policy.attribution == Mode::Hybrid
            && self.evidence.find(target, path).is_some_and(|id| {
                let case = &self.evidence[id];
                case.status() != crate::evidence::Status::Passed
                    && case.tags().is_empty()
                    && self.decision(id).is_unowned()
            })
    }

    /// The target on which `entity` holds a case with this path.
    pub(crate) fn now_elsewhere(&self, entity: EntityId, path: &str) -> Option<&'a str> {
        let mut cases = self.held.get(entity.index()).iter().map(|&id| &self.evidence[id]);
        cases.find(|case| *case.path == *path).map(|case| self.evidence.label(case))
    }
}
