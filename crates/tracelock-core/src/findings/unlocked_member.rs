use rayon::prelude::*;

use super::Finding;
use crate::attribute::Attribution;
use crate::text::listed;

rule! {
    /// ## What it does
    /// Reports a case that counts for an entity but is not in the lock, and an entity in scope that has no
    /// fingerprint there. It fails `gate` and `sets check`.
    ///
    /// ## Why it matters
    /// What is not locked could vanish, or be reworded, unnoticed.
    ///
    /// ## Example
    /// You added a test. Run `tracelock sets lock --write` and commit the lock with it.
    "unlocked-member", Lock, Fixed(Warning), evidence: check
}

fn check(attribution: &Attribution, found: &mut Vec<Finding>) {
    let (model, evidence) = (attribution.model, attribution.evidence);
    let Some(lock) = attribution.lock else { return };
    let fix = format!("run {}", attribution.options.lock_command.relock(&[]));
    found.par_extend(evidence.par_cases().filter_map(|(id, case)| {
        let decision = attribution.decision(id);
        let locked = attribution.pins.entry(id).map_or(&[][..], |entry| &entry.owners);
        // A case that has left a locked owner is reported as that.
        let has_moved = || locked.iter().any(|owner| !decision.owners().any(|id| model[id].id == *owner));
        (decision.owners().any(|owner| !locked.contains(&model[owner].id)) && !has_moved()).then(|| {
            let owners = listed(attribution.ids(decision.owners()));
            let message = format!("{} counts for {owners}, but the lock does not say so", evidence.key(case));
            RULE.raise(message, &fix).on_case(attribution, attribution.decided(id))
        })
    }));

    let Some(texts) = &lock.content.texts else { return };
    let mut has_fingerprint = vec![false; model.len()];
    texts.iter().filter_map(|text| model.find(&text.id)).for_each(|id| has_fingerprint[id.index()] = true);
    for (_, entity) in model.entities().filter(|(id, _)| !has_fingerprint[id.index()]) {
        if entity.kind.is_verifiable() && entity.is_in_scope() {
            found.push(RULE.raise(format!("the text of {} is not locked", entity.id), &fix).on(
                model,
                entity,
                entity.span,
            ));
        }
    }
}
