use rayon::prelude::*;

use super::Finding;
use crate::attribute::Attribution;
use crate::key;
use crate::lock::{Lock, LockCommand};
use crate::model::Model;
use crate::text::listed;

rule! {
    /// ## What it does
    /// Reports a lock that is absent, blank, holds git conflict markers, or is malformed: other keys, another schema,
    /// a bad label or path, a case listed twice, or an owner that is not a requirement, need or mitigation.
    ///
    /// ## Why it matters
    /// Without a sound lock, a deleted test would shrink its set unnoticed.
    ///
    /// ## Example
    /// After a merge the lock holds `<<<<<<<`. Run `tracelock sets lock --write`, which joins both sides.
    "lock-invalid", Lock, Fixed(Error), lock: check, evidence: check_in_use
}

fn check(model: &Model, lock: &Lock, command: &LockCommand, found: &mut Vec<Finding>) {
    found.par_extend(lock.content.targets.par_iter().flat_map_iter(|target| {
        target.entries.iter().filter_map(|entry| {
            let key = || key::join(&target.label, &entry.path);
            let finding = if let Some(owner) = entry.owners.iter().find(|owner| model.find_verifiable(owner).is_none())
            {
                RULE.raise(
                    format!("{} is locked to {owner}, which is not a requirement, need or mitigation", key()),
                    format!(
                        "if it was renamed, run {}; if it is gone, run {}",
                        command.edit(&["--rename", owner, "NEW-ID"]),
                        command.relock(&["--allow-removals"])
                    ),
                )
            } else if entry.owners.len() > 1
                && entry.owners.iter().filter_map(|owner| model.find(owner)).any(|id| model[id].is_exclusive())
            {
                let message = format!("{} is locked to {}, which do not share cases", key(), listed(&entry.owners));
                RULE.raise(message, format!("give it one owner, and run {}", command.relock(&[])))
            } else {
                return None;
            };
            Some(finding.on_entry(lock, &target.label, entry))
        })
    }));
}

fn check_in_use(attribution: &Attribution, found: &mut Vec<Finding>) {
    if let Some(lock) = attribution.lock {
        check(attribution.model, lock, &attribution.options.lock_command, found);
    }
}
