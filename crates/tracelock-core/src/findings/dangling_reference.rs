use super::{Finding, Rule};
use crate::model::{Entity, Link, Model, Relation};
use crate::text::listed;

rule! {
    /// ## What it does
    /// Reports a link to an id or a name that no model file defines, or that several entities go by.
    ///
    /// ## Why it matters
    /// The entity that was meant gets no credit for the link, and no blame for a failure behind it.
    ///
    /// ## Example
    /// `refines: [REQ-21]` after REQ-21 was deleted. Point the link at an id that exists, or remove it.
    "dangling-reference" ["E102", "E103", "E601", "E603", "E606", "E894"], References, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    for (_, entity) in model.entities() {
        let open = entity.links.iter().filter(|link| link.resolved.is_none() && link.relation.must_resolve());
        for link in open.filter(|link| model.candidates(&link.to).len() != 1) {
            found.push(raise(&RULE, model, entity, link).known_for(entity, alias(link.relation)));
        }
    }
}

pub(super) fn alias(relation: Relation) -> Option<&'static str> {
    match relation {
        Relation::Verifies | Relation::Exercises => Some("E102"),
        Relation::Refines => Some("E103"),
        Relation::Includes => Some("E601"),
        Relation::Demonstrates => Some("E603"),
        Relation::BoundTo => Some("E606"),
        Relation::RunsOn => Some("E894"),
        _ => None,
    }
}

pub(super) fn raise(rule: &'static Rule, model: &Model, entity: &Entity, link: &Link) -> Finding {
    let (kinds, candidates) = (link.relation.points_to(), model.candidates(&link.to));
    let define = match entity.follows_conventions {
        true => format!("define {} under `{}`", link.to, kinds[0].section()),
        false => format!("define {}", link.to),
    };
    let (why, fix) = match model.similar_id(&link.to, |kind| kinds.contains(&kind)) {
        _ if !candidates.is_empty() => (
            format!("that is the name of {}", listed(model.ids_of(candidates))),
            "name the one that is meant by its id".into(),
        ),
        Some(similar) => ("that id is not defined".into(), format!("did you mean {similar}? If not, {define}")),
        None => ("that id is not defined".into(), format!("{define}, or remove the link")),
    };
    rule.raise(format!("{}, but {why}", entity.describe_link(link)), fix).on(model, entity, link.span)
}
