use super::Finding;
use crate::model::{Entity, Field, Lifecycle, Model, Relation};
use crate::selector::Matcher;
use crate::suggest::one_of;

rule! {
    /// ## What it does
    /// Reports what breaks the rules of `requirements.yaml` and its definition files, and of sources, quotes and
    /// runners in any model.
    ///
    /// ## Why it matters
    /// An item that is malformed could claim a unit, or escape its tests.
    ///
    /// ## Example
    /// An item is `unsupported` and has no `reason`. Say why.
    "bad-definition", Shape, Fixed(Error), model: check
}

fn check(model: &Model, found: &mut Vec<Finding>) {
    let setup = &model.setup;
    let ids = || setup.sources.iter().map(|source| &source.id.value);
    for (_, source) in setup
        .sources
        .iter()
        .enumerate()
        .filter(|(at, it)| !it.id.value.is_empty() && setup.source(&it.id.value) != Some(*at))
    {
        found.push(
            RULE.raise(format!("two sources are called {}", source.id.value), "give each an id of its own")
                .at(model.place(source.id.span)),
        );
    }
    for (id, (_, place)) in setup.thresholds.sources.iter().filter(|(id, _)| setup.source(id).is_none()) {
        found.push(RULE.raise(format!("there is no source {id}"), one_of(id, ids())).at(place.clone()));
    }
    for (_, entity) in model.entities() {
        for quote in entity.quotes().iter().filter(|quote| setup.source(&quote.source).is_none() && !entity.is_item()) {
            let message = match quote.source.as_str() {
                "" => format!("a quote of {} does not say which `source` it is from", entity.id),
                id => format!("there is no source {id}"),
            };
            found.push(RULE.raise(message, one_of(&quote.source, ids())).on(model, entity, quote.selector.span));
        }
        check_tests(model, entity, found);
        if entity.is_item() {
            check_item(model, entity, found);
        } else if entity.follows_conventions
            && entity.lifecycle() == Some(Lifecycle::Unsupported)
            && entity.field(Field::Rationale).is_none()
        {
            found.push(RULE.raise(format!("{} is unsupported, but gives no `rationale`", entity.id), "say why").on(
                model,
                entity,
                entity.span,
            ));
        }
    }
}

/// `spec` must be able to run what is claimed of a runner.
fn check_tests(model: &Model, entity: &Entity, found: &mut Vec<Finding>) {
    for (group, target) in entity.claims.iter().filter_map(|group| Some((group, group.target.as_ref()?))) {
        let Some(name) = target.value.strip_prefix(crate::label::RUN) else { continue };
        if model.setup.runner(name).is_none() {
            let fix = one_of(name, model.setup.runners.iter().map(|runner| &runner.name));
            found.push(RULE.raise(format!("{} names `{name}`, which is not under `runners`", entity.id), fix).on(
                model,
                entity,
                target.span,
            ));
        }
        for vague in group.matchers.iter().filter(|it| !matches!(it.value, Matcher::Literal(_))) {
            let message = format!("{} does not say which tests {name} is to run", entity.id);
            found.push(RULE.raise(message, "name each target in full under `cases`").on(model, entity, vague.span));
        }
    }
}

fn check_item(model: &Model, item: &Entity, found: &mut Vec<Finding>) {
    let is_sourced = |it: &Entity| it.is_heading() && !it.quotes().is_empty();
    for link in item
        .links(Relation::Refines)
        .filter(|link| link.resolved.is_some_and(|to| model[to].is_item() && !is_sourced(&model[to])))
    {
        let message = format!("{} has {} under `requirements`, which is no sourced requirement", item.id, link.to);
        found.push(
            RULE.raise(message, "name one of `kind: requirement`, or move it to `related`").on(model, item, link.span),
        );
    }
}
