use super::Finding;
use crate::model::{Kind, Lifecycle, Model};

rule! {
    /// ## What it does
    /// Reports a requirement whose `description`, or else its title, is not in the Easy Approach to Requirements
    /// Syntax: `[Where FEATURE,] [While STATE,]… [When TRIGGER,] the SYSTEM shall RESPONSE`, or `… If TRIGGER, then the
    /// SYSTEM shall RESPONSE`. Drafts are left out. Definition files are always held to it.
    ///
    /// ## Why it matters
    /// A sentence of this form says when it applies and what must happen, so it can be tested.
    ///
    /// ## Example
    /// `Stop quickly` becomes `When the button is pressed, the pump shall stop within 1 s`. Turn the rule on with
    /// `ears: error` under `config.rules`.
    "ears", Shape, OffByDefault, model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    if model.policy.rules.get(RULE.name).is_none_or(Option::is_none) {
        return;
    }
    for (_, entity) in model.conventional(Kind::Requirement).filter(|(_, it)| it.lifecycle() != Some(Lifecycle::Draft))
    {
        if let Err(why) = crate::ears::check(entity.statement()) {
            found.push(
                RULE.raise(format!("{}: EARS: {why}", entity.id), "write `[When TRIGGER,] the SYSTEM shall RESPONSE`")
                    .on(model, entity, entity.span),
            );
        }
    }
}
