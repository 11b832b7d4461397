use super::Finding;
use super::Rule;
use crate::model::{Model, Relation};

rule! {
    /// ## What it does
    /// Under `--config`, reports a trace link from something in the configuration to something that is not.
    ///
    /// ## Why it matters
    /// The variant carries a test or a requirement that has lost its purpose there.
    ///
    /// ## Example
    /// A test of the radio has no condition, but its requirement does. Give the test the same `appliesWhen`.
    "escaping-link" = "W019", References, Default(Warning), advice: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    use Relation::*;
    escaping(&RULE, model, &[Verifies, Exercises, Satisfies, Realises, Refines, DecidedIn, Serves], found);
}

pub(super) fn escaping(rule: &'static Rule, model: &Model, relations: &[Relation], found: &mut Vec<Finding>) {
    let Some(name) = model.configuration_name(model.lens.configuration) else { return };
    let is_absent = |id: crate::model::EntityId| !model[id].presence.includes(model.lens.configuration);
    for (_, entity) in model.shown() {
        for link in entity
            .links
            .iter()
            .filter(|link| relations.contains(&link.relation) && link.resolved.is_some_and(is_absent))
        {
            let message = format!("{}, which is not part of {name}", entity.describe_link(link));
            found.push(
                rule.raise(message, format!("give it the condition of {}", link.to)).on(model, entity, link.span),
            );
        }
    }
}
