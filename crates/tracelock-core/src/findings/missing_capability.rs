use super::Finding;
use crate::model::{Field, Model, Relation};

rule! {
    /// ## What it does
    /// Reports a capability that a test case or plan requires, and that none of the rigs that it runs on has.
    ///
    /// ## Why it matters
    /// The test cannot be carried out as it is written.
    ///
    /// ## Example
    /// It requires `can-fd`, and its rig lists only `can`. Add a rig that has it.
    "missing-capability" = "W891", Coverage, Default(Warning), advice: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, entity) in model.shown().filter(|(_, entity)| entity.has_link(Relation::RunsOn)) {
        let offered = || entity.linked(Relation::RunsOn).flat_map(|rig| model[rig].texts(Field::Capability));
        for needed in entity.items(Field::NeededCapability) {
            if !offered().any(|offered| offered.to_lowercase() == needed.value.to_lowercase()) {
                let message = format!("{} requires `{}`, which none of its rigs has", entity.id, needed.value);
                found.push(RULE.raise(message, "add a rig that has it, or list it for the rig").on(
                    model,
                    entity,
                    needed.span,
                ));
            }
        }
    }
}
