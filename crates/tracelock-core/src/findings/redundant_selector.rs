use rayon::prelude::*;

use super::Finding;
use crate::model::{ClaimSet, Model};

rule! {
    /// ## What it does
    /// Reports two claims of one entity that could pick the same case.
    ///
    /// ## Why it matters
    /// Only the first one counts for such a case, so the other's `level` may not apply where it seems to.
    ///
    /// ## Example
    /// `cases: ["Pump::*", "Pump::stops"]`. Keep one; the lock notices when a case that a pattern picked goes
    /// missing.
    "redundant-selector", Claims, Default(Warning), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    let overlaps = model.claim_index().targets().par_iter().flat_map_iter(|(_, claims)| {
        let of_entity = claims.all().chunk_by(|&a, &b| model.claim(a).entity == model.claim(b).entity);
        let several = of_entity.filter(|claims| claims.len() > 1);
        several.flat_map(|claims| ClaimSet::new(model, claims.to_vec()).overlaps(model, |_, _| true))
    });
    found.par_extend(overlaps.filter(|overlap| model[overlap.later.entity].follows_conventions).map(|overlap| {
        let (entity, earlier, later) = (&model[overlap.later.entity], overlap.earlier, overlap.later);
        let message =
            format!("{} claims {} and {}; {}", entity.id, earlier.describe(), later.describe(), overlap.both_pick());
        RULE.raise(message, "remove or narrow one of them").on(model, entity, later.span)
    }));
}
