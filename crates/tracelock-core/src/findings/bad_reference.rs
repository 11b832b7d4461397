use super::Finding;
use crate::model::{Model, Relation};
use crate::text::with_article;

rule! {
    /// ## What it does
    /// Reports a link to an entity of the wrong kind, and a requirement that refines itself.
    ///
    /// ## Why it matters
    /// Verdicts roll up along links, and each relation joins two particular kinds.
    ///
    /// ## Example
    /// `satisfies: [REQ-1]`. A requirement satisfies a need; for a parent requirement write `refines`.
    "bad-reference" ["E104", "E105", "E129"], References, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (id, entity) in model.entities() {
        for link in entity.links.iter().filter(|link| link.resolved.is_none() && link.relation.must_resolve()) {
            let &[to] = model.candidates(&link.to) else { continue };
            let (relation, actual) = (link.relation, model[to].kind);
            let is_itself = to == id && relation.points_to().contains(&actual);
            let message = match entity.follows_conventions {
                true if is_itself => format!("{} refines itself", entity.id),
                true => format!("{} names the {} {} in `{relation}`", entity.id, actual.noun(), link.to),
                false if is_itself => format!("{} {} itself", entity.id, relation.meaning()),
                false => format!("{}, but that is {}", entity.describe_link(link), with_article(model[to].type_name())),
            };
            // The other tool does not tell all of these from a dangling reference, or from a cycle.
            let (rule, alias) = match relation {
                _ if entity.follows_conventions => (&RULE, None),
                Relation::Refines if is_itself => (&super::refines_cycle::RULE, Some("E017")),
                Relation::Refines => (&RULE, Some("E105")),
                Relation::Verifies => (&RULE, Some("E104")),
                Relation::Exercises => (&RULE, Some("E129")),
                _ => super::dangling_reference::alias(relation)
                    .map_or((&RULE, None), |it| (&super::dangling_reference::RULE, Some(it))),
            };
            let fix = format!("name another entity there; it must be {}", with_article(&relation.wanted()));
            found.push(rule.raise(message, fix).on(model, entity, link.span).known_as(alias));
        }
    }
}
