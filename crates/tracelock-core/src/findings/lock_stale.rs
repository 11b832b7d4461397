use rayon::prelude::*;

use super::Finding;
use crate::attribute::Attribution;
use crate::key;
use crate::lock::{Expected, Lock, LockCommand, LockEntry};
use crate::model::Model;
use crate::policy::Mode;
use crate::text::listed;

rule! {
    /// ## What it does
    /// Reports a line of the lock that nothing backs any more: under `attribution: model`, a case that no claim
    /// matches; a case of a `suite:` or `record:` target that did not run, while its owner has the same path on a
    /// target that did; or the fingerprint of an entity that is gone.
    ///
    /// ## Why it matters
    /// The line would keep its set incomplete for ever, or hide that something was taken away.
    ///
    /// ## Example
    /// A claim was deleted, and its case is still locked. If that is intended, run `tracelock sets lock --write
    /// --remove CASE`.
    "lock-stale", Lock, Default(Error), lock: check, evidence: check_in_use
}

fn check(model: &Model, lock: &Lock, command: &LockCommand, found: &mut Vec<Finding>) {
    let targets = lock.content.targets.par_iter().filter(|_| model.policy.attribution == Mode::Model);
    found.par_extend(targets.flat_map_iter(|target| {
        let claims = model.claim_index().on(&target.label);
        let unclaimed = target.entries.iter().filter(move |entry| {
            model.claimants_of_locked(claims, &entry.path).is_empty() && !may_be_a_scenario(model, entry)
        });
        unclaimed.map(|entry| raise(lock, command, &target.label, entry, "no claim matches it"))
    }));
}

fn check_in_use(attribution: &Attribution, found: &mut Vec<Finding>) {
    let (model, command) = (attribution.model, &attribution.options.lock_command);
    let Some(lock) = attribution.lock else { return };
    for (Expected { entity, target, .. }, entry) in attribution.pins.unmet_entries() {
        if model.claimants_of_locked(model.claim_index().on(target), &entry.path).contains(&entity) {
            continue;
        }
        if model.policy.attribution == Mode::Model && !may_be_a_scenario(model, entry) {
            found.push(raise(lock, command, target, entry, "its owner's claims do not match it"));
        } else if crate::label::is_pseudo(target)
            && attribution.evidence.target(target).is_none()
            && attribution.in_lane(target) != Some(false)
            && let Some(new) = attribution.now_elsewhere(entity, &entry.path)
        {
            found.push(raise(
                lock,
                command,
                target,
                entry,
                &format!("that target did not run, and the case is on {new}"),
            ));
        }
    }
    for text in lock.content.texts.iter().flatten().filter(|text| model.find_verifiable(&text.id).is_none()) {
        let message = format!("{} is locked, but no longer in the model", text.id);
        let fix = format!("if that is intended, run {}", command.relock(&[]));
        found.push(RULE.raise(message, fix).at(lock.source.place(text.offset)).about(&text.id));
    }
}

/// A test holds the cases that are tagged with it, which their paths do not show.
fn may_be_a_scenario(model: &Model, entry: &LockEntry) -> bool {
    entry.owners.iter().filter_map(|owner| model.find(owner)).any(|id| model.claim_holders(id).nth(1).is_some())
}

fn raise(lock: &Lock, command: &LockCommand, target: &str, entry: &LockEntry, why: &str) -> Finding {
    let key = key::join(target, &entry.path);
    let fix = format!("if that is intended, run {}", command.edit(&["--remove", &key]));
    RULE.raise(format!("{key} is locked to {}, but {why}", listed(&entry.owners)), fix).on_entry(lock, target, entry)
}
