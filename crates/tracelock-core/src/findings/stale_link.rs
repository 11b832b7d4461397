use super::Finding;
use crate::attribute::Attribution;
use crate::model::{Field, Model};

rule! {
    /// ## What it does
    /// Reports a link that is pinned to another version than its target has. It fails `gate`.
    ///
    /// ## Why it matters
    /// The target has changed since the link was checked, so what was derived from it may no longer fit.
    ///
    /// ## Example
    /// `derived_from = [Pump.STOP@1]`, and `Pump.STOP` is at version 2. Check the requirement against the new text,
    /// then write `@2`.
    "stale-link", References, Fixed(Warning), advice: check, evidence: check_in_use
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, entity) in model.shown() {
        for (link, pinned) in entity.links.iter().filter_map(|link| Some((link, link.version.as_deref()?))) {
            let Some(now) = link.resolved.map(|to| model[to].text(Field::Version)).filter(|now| *now != Some(pinned))
            else {
                continue;
            };
            let state = now.map_or("has no version".into(), |now| format!("is at version {now}"));
            let message = format!("{}@{pinned}, which {state}", entity.describe_link(link));
            found.push(
                RULE.raise(message, format!("check {} against the present text, and then correct the pin", entity.id))
                    .on(model, entity, link.span),
            );
        }
    }
}

fn check_in_use(attribution: &Attribution, found: &mut Vec<Finding>) {
    check(attribution.model, found);
}
