use super::Finding;
use crate::model::{Field, Kind, Model, Relation};
use foldhash::HashMap;

rule! {
    /// ## What it does
    /// Reports two plans with the same scope and the same configurations.
    ///
    /// ## Why it matters
    /// Nobody can tell which of them is the one to run.
    ///
    /// ## Example
    /// Join them, or give one another scope.
    "duplicate-plan" = "W616", Coverage, Default(Warning), advice: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    let mut first = HashMap::default();
    for (_, plan) in model.of_kind(Kind::Plan) {
        let mut configurations: Vec<_> = plan.linked(Relation::BoundTo).collect();
        if configurations.is_empty() {
            configurations.extend(model.of_kind(Kind::Configuration).map(|(id, _)| id));
        }
        configurations.sort_unstable();
        let other = *first.entry((plan.text(Field::Scope), configurations)).or_insert(&plan.id);
        if *other != plan.id {
            let message = format!("{} has the same scope and configurations as {other}", plan.id);
            found.push(RULE.raise(message, "join them, or give one another scope").on(model, plan, plan.span));
        }
    }
}
