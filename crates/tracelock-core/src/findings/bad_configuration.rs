use super::Finding;
use crate::model::{Kind, Model, Relation};

rule! {
    /// ## What it does
    /// Reports configurations that extend one another in a circle, and one that turns a feature both on and off.
    ///
    /// ## Why it matters
    /// Which features it has, and so what must be proven in it, would be a matter of chance.
    ///
    /// ## Example
    /// `features: {FEAT-FAN: true, Features::Fan: false}` names one feature twice. Keep one.
    "bad-configuration", References, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (id, entity) in model.entities().filter(|(_, entity)| entity.kind == Kind::Configuration) {
        let mut bases = std::iter::successors(Some(id), |&it| model[it].linked(Relation::Extends).next()).skip(1);
        if let Some(link) =
            entity.links(Relation::Extends).next().filter(|_| bases.by_ref().take(model.len()).any(|it| it == id))
        {
            found.push(
                RULE.raise(
                    format!("{}, which leads back to it", entity.describe_link(link)),
                    "remove one of the links",
                )
                .on(model, entity, link.span),
            );
        }
        for link in entity
            .links(Relation::Disables)
            .filter(|off| entity.linked(Relation::Enables).any(|on| off.resolved == Some(on)))
        {
            found.push(
                RULE.raise(format!("{} turns {} both on and off", entity.id, link.to), "keep one")
                    .on(model, entity, link.span),
            );
        }
    }
}
