use super::Finding;
use crate::attribute::Attribution;
use crate::lock::{Lock, LockCommand};
use crate::model::{Entity, Model};

rule! {
    /// ## What it does
    /// Reports a requirement, need or mitigation whose title, text, method, links or `custom:` fields have changed
    /// since it was locked. Its verdict is at best UNDER-VERIFIED, and `gate` fails.
    ///
    /// ## Why it matters
    /// The tests were written for the old words. That they still pass says nothing about the new ones.
    ///
    /// ## Example
    /// "within 500 ms" became "within 200 ms". Check the tests against the new text, then run `tracelock sets lock
    /// --write --reviewed REQ-3`.
    "suspect", Lock, Fixed(Warning), lock: check, evidence: check_in_use
}

fn check(model: &Model, lock: &Lock, command: &LockCommand, found: &mut Vec<Finding>) {
    found.extend(lock.content.reworded(model).into_iter().map(|(id, _)| raise(model, &model[id], command)));
}

fn check_in_use(attribution: &Attribution, found: &mut Vec<Finding>) {
    let (model, command) = (attribution.model, &attribution.options.lock_command);
    found.extend(attribution.pins.reworded.iter().map(|(id, _)| raise(model, &model[*id], command)));
}

fn raise(model: &Model, entity: &Entity, command: &LockCommand) -> Finding {
    let fix =
        format!("check that its tests prove the new text, then run {}", command.edit(&["--reviewed", &entity.id]));
    RULE.raise(format!("{} has been reworded since it was locked", entity.id), fix).on(model, entity, entity.span)
}
