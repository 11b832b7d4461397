use rayon::prelude::*;

use super::Finding;
use crate::attribute::Attribution;
use crate::lock::{Expected, Lock, LockCommand, LockEntry};
use crate::model::Model;
use crate::policy::Mode;
use crate::text::listed;
use crate::{Text, key};

rule! {
    /// ## What it does
    /// Reports a case that the lock gives to one entity, but that now counts for another or for nobody.
    ///
    /// ## Why it matters
    /// The entity has lost evidence that was reviewed as its own.
    ///
    /// ## Example
    /// A test's tag changed from REQ-1 to REQ-2. If that is intended, run `tracelock sets lock --write` and review
    /// the diff.
    "lock-owner-changed", Lock, Fixed(Error), lock: check, evidence: check_in_use
}

fn check(model: &Model, lock: &Lock, command: &LockCommand, found: &mut Vec<Finding>) {
    let targets = lock.content.targets.par_iter().filter(|_| model.policy.attribution == Mode::Model);
    found.par_extend(targets.flat_map_iter(|target| {
        target.entries.iter().filter_map(|entry| claimed_by_another(model, lock, command, &target.label, entry))
    }));
}

fn check_in_use(attribution: &Attribution, found: &mut Vec<Finding>) {
    let (model, command) = (attribution.model, &attribution.options.lock_command);
    let Some(lock) = attribution.lock else { return };
    for (Expected { target, case, .. }, entry) in attribution.pins.unmet_entries() {
        found.extend(match case {
            Some(case) if attribution.has_lost_its_tag(target, &entry.path) => {
                let (key, status) = (key::join(target, &entry.path), attribution.evidence[case].status());
                let message =
                    format!("{key} is locked to {}, but ended as {status} without its tag", listed(&entry.owners));
                let fix = format!(
                    "make the test run and pass; only if it is meant to go, run {}",
                    command.edit(&["--remove", &key])
                );
                Some(RULE.raise(message, fix).on_entry(lock, target, entry))
            }
            Some(case) => {
                Some(raise(lock, command, target, entry, attribution.ids(attribution.decision(case).owners())))
            }
            None if model.policy.attribution == Mode::Model => claimed_by_another(model, lock, command, target, entry),
            None => None,
        });
    }
}

fn claimed_by_another(
    model: &Model,
    lock: &Lock,
    command: &LockCommand,
    target: &str,
    entry: &LockEntry,
) -> Option<Finding> {
    let claimants = model.claimants_of_locked(model.claim_index().on(target), &entry.path);
    let lost = |owner: &Text| !model.ids_of(&claimants).any(|id| id == owner) && model.find_verifiable(owner).is_some();
    (!claimants.is_empty() && entry.owners.iter().any(lost))
        .then(|| raise(lock, command, target, entry, model.ids_of(&claimants).map(Text::from).collect()))
}

fn raise(lock: &Lock, command: &LockCommand, target: &str, entry: &LockEntry, now: Vec<Text>) -> Finding {
    let owners = if now.is_empty() { "nobody".into() } else { listed(&now) };
    let message = format!(
        "{} is locked to {}, but now counts for {owners}",
        key::join(target, &entry.path),
        listed(&entry.owners)
    );
    let relock = command.relock(if now.is_empty() { &["--allow-removals"] } else { &[] });
    let mut finding = RULE.raise(message, format!("if that is intended, run {relock}")).on_entry(lock, target, entry);
    finding.entities.extend(now.into_iter().filter(|id| !entry.owners.contains(id)));
    finding
}
