//! Holds all quotes of a model against its documents, and works out who accounts for each unit.

use foldhash::HashMap;
use rayon::prelude::*;
use tracelock_core::documents::{Move, Quote, Source, TracedUnit, Tracing, UnitStatus};
use tracelock_core::findings::{Finding, bad_source, broken_quote};
use tracelock_core::model::{EntityId, Lifecycle, Model, Relation};

use crate::formats::Document;
use crate::mend::{Advice, Mender};
use crate::scope::Scope;

/// The selector of the source at `position`, and then those of its quotes.
pub fn selectors_of(model: &Model, position: usize) -> Vec<&str> {
    let quotes = model
        .entities()
        .flat_map(|(_, entity)| entity.quotes())
        .filter(|quote| model.setup.source(&quote.source) == Some(position));
    let mut seen = foldhash::HashSet::default();
    let all = std::iter::once(&model.setup.sources[position].selector).chain(quotes.map(|quote| &quote.selector));
    all.map(|selector| selector.value.as_str()).filter(|selector| seen.insert(*selector)).collect()
}

/// There is a document for each source, or the reason why not.
pub fn trace(model: &Model, documents: &[Result<&dyn Document, String>]) -> Tracing {
    let sources = model.setup.sources.par_iter().zip(documents);
    let scopes: Vec<_> = sources.map(|(source, document)| Scope::new(source, document.clone()?)).collect();
    let mut tracing = Tracing { is_done: true, ..Tracing::default() };
    for (source, why) in
        model.setup.sources.iter().zip(&scopes).filter_map(|(source, it)| Some((source, it.as_ref().err()?)))
    {
        tracing.faults.push(fault(model, source, why));
    }

    let quotes: Vec<_> =
        model.entities().flat_map(|(id, entity)| entity.quotes().iter().map(move |quote| (id, quote))).collect();
    let find = |(_, quote): &(EntityId, &Quote)| {
        model.setup.source(&quote.source).and_then(|it| Some((it, scopes[it].as_ref().ok()?.find(quote))))
    };
    let found: Vec<_> = quotes.par_iter().map(find).collect();
    let menders: Vec<_> = (scopes.iter().enumerate())
        .map(|(position, scope)| {
            let held = found
                .iter()
                .flatten()
                .filter(|(source, _)| *source == position)
                .filter_map(|(_, unit)| unit.as_ref().ok().copied());
            Some(Mender::new(scope.as_ref().ok()?, held.collect()))
        })
        .collect();
    let mut hits = Vec::with_capacity(quotes.len());
    for (&(id, quote), found) in quotes.iter().zip(found) {
        hits.push(found.and_then(|(source, found)| match found {
            Ok(position) => Some((source, position)),
            Err(miss) => {
                let Advice { cause, fix, selector } = menders[source].as_ref()?.advise(quote, *miss);
                let span = quote.selector.span;
                tracing.faults.push(
                    broken_quote::RULE.raise(format!("{}: {cause}", model[id].id), fix).on(model, &model[id], span),
                );
                tracing.moves.extend(selector.map(|selector| Move { entity: id, span, selector }));
                None
            }
        }));
    }
    drop(menders);
    gather(model, scopes.into_iter().map(|scope| scope.map(|it| it.units).unwrap_or_default()), &mut tracing);
    let units = hits.into_iter().map(|hit| hit.map(|(source, position)| tracing.scopes[source][position]));
    let quotes: Vec<_> = quotes.into_iter().zip(units).collect();
    let by_entity: Vec<_> = quotes
        .chunk_by(|a, b| a.0.0 == b.0.0)
        .map(|own| (own[0].0.0, own.iter().map(|((_, quote), unit)| (*quote, *unit)).collect()))
        .collect();
    claim(model, &by_entity, &mut tracing);
    tracing
}

/// `why` has what to do behind its last `; `.
fn fault(model: &Model, source: &Source, why: &str) -> Finding {
    let (cause, fix) = why.rsplit_once("; ").unwrap_or((why, "correct the source"));
    bad_source::RULE.raise(format!("{}: {cause}", source.id.value), fix).at(model.place(source.id.span))
}

/// Scopes that reach one place of one document share that unit.
fn gather(model: &Model, scopes: impl Iterator<Item = Vec<crate::formats::Unit>>, tracing: &mut Tracing) {
    let sources = &model.setup.sources;
    let mut documents: HashMap<_, HashMap<String, usize>> = HashMap::default();
    for ((position, source), units) in sources.iter().enumerate().zip(scopes) {
        let known = documents.entry((&source.uri, &source.format.value)).or_default();
        let mut scope = Vec::with_capacity(units.len());
        for crate::formats::Unit { location, text, keyword } in units {
            scope.push(*known.entry(location.clone()).or_insert(tracing.units.len()));
            match tracing.units.get(scope[scope.len() - 1]) {
                None => tracing.units.push(TracedUnit {
                    source: position,
                    location,
                    text,
                    keyword,
                    status: UnitStatus::Uncovered,
                    claimants: Vec::new(),
                    others: Vec::new(),
                }),
                Some(same) if same.text == text => {}
                Some(other) => {
                    let why = format!(
                        "{location} has another text than in {}; pin both to one version",
                        sources[other.source].id.value
                    );
                    tracing.faults.push(fault(model, source, &why));
                }
            }
        }
        tracing.scopes.push(scope);
    }
    let mut reported = vec![false; sources.len()];
    for unit in &tracing.units {
        let (source, location) = (&sources[unit.source], &unit.location);
        let known = &documents[&(&source.uri, &source.format.value)];
        let outer =
            location.rmatch_indices('/').map(|(at, _)| &location[..at]).find(|outer| known.contains_key(*outer));
        if let Some(outer) = outer.filter(|_| !std::mem::replace(&mut reported[unit.source], true)) {
            tracing.faults.push(fault(
                model,
                source,
                &format!("the unit {location} lies in the unit {outer}; select only one of the two levels"),
            ));
        }
    }
}

/// A quote, and its unit if it holds.
type Held<'m> = (&'m Quote, Option<usize>);

fn claim(model: &Model, by_entity: &[(EntityId, Vec<Held>)], tracing: &mut Tracing) {
    tracing.quoted =
        by_entity.iter().map(|(id, own)| (*id, own.iter().filter_map(|(_, unit)| *unit).collect())).collect();
    let own = |id: EntityId| by_entity.binary_search_by_key(&id, |(id, _)| *id).map_or(&[][..], |at| &by_entity[at].1);
    for (id, entity) in model.entities().filter(|(_, entity)| !entity.is_heading()) {
        let headings = entity.linked(Relation::Refines).filter(|&parent| model[parent].is_heading());
        let quotes = own(id).iter().chain(headings.flat_map(own));
        // One broken quote puts all that the requirement says in doubt.
        let Some(quotes) = quotes.map(|(quote, unit)| Some((*quote, (*unit)?))).collect::<Option<Vec<_>>>() else {
            continue;
        };
        for (quote, unit) in quotes {
            let status = match entity.lifecycle() {
                Some(Lifecycle::Draft | Lifecycle::Proposed | Lifecycle::Obsolete) => UnitStatus::Uncovered,
                _ if quote.is_partial => UnitStatus::Partial,
                Some(Lifecycle::Unsupported) => UnitStatus::Unsupported,
                _ => UnitStatus::Supported,
            };
            let unit = &mut tracing.units[unit];
            unit.status = unit.status.min(status);
            let list = if status <= UnitStatus::Unsupported { &mut unit.claimants } else { &mut unit.others };
            list.extend((list.last() != Some(&id)).then_some(id));
        }
    }
}
