//! Changes to an entity's claims, as they are written in its file.

use serde_json::{Map, Value, json};
use tracelock_core::label;
use tracelock_core::model::{Entity, Kind, Model};
use tracelock_core::selector::{Matcher, escape};

/// The ids whose claims pick a case, whether or not it has a result.
pub fn claimants<'m>(model: &'m Model, target: &str, path: &str) -> Vec<&'m str> {
    let entities = model.claimants_of_locked(model.claim_index().on(target), path);
    entities.into_iter().map(|id| model[id].id.as_str()).collect()
}

/// The list of claims among an entity's fields.
pub struct Written<'a> {
    fields: &'a mut Map<String, Value>,
    key: &'static str,
    main_repo: &'a str,
}

impl<'a> Written<'a> {
    pub fn of(model: &'a Model, entity: &Entity, fields: &'a mut Map<String, Value>) -> Self {
        let key = if entity.kind == Kind::Need { "validated_by" } else { "verified_by" };
        Self { fields, key, main_repo: &model.policy.main_repo }
    }

    /// Calls `change` with the list, and with a test for the items that are on `target`.
    fn on(&mut self, target: &str, change: impl FnOnce(&mut Vec<Value>, &dyn Fn(&Value) -> bool)) {
        let before = match self.fields.get(self.key) {
            Some(Value::Array(items)) => items.clone(),
            None | Some(Value::Null) => Vec::new(),
            Some(alone) => vec![alone.clone()],
        };
        let is_on = |item: &Value| {
            let written = item.as_str().or(item["target"].as_str());
            written.and_then(|it| label::canonical(it, self.main_repo).ok()).is_some_and(|it| it == target)
        };
        let mut items = before.clone();
        change(&mut items, &is_on);
        match items {
            items if items == before => {}
            items if items.is_empty() => drop(self.fields.shift_remove(self.key)),
            items => drop(self.fields.insert(self.key.into(), items.into())),
        }
    }

    /// Without selectors, claims the whole target.
    pub fn add(&mut self, target: &str, selectors: &[String], level: Option<&str>) {
        self.on(target, |items, is_on| {
            let mut new = match selectors {
                [] => json!({"target": target, "whole": true, "reason": "the target reports no cases of its own"}),
                _ => json!({"target": target, "cases": selectors}),
            };
            level.into_iter().for_each(|level| new["level"] = level.into());
            // Under a claim with another level, the new cases would take that.
            let is_open =
                |item: &&mut Value| is_on(item) && item["level"].as_str() == level && item["cases"].is_array();
            match items.iter_mut().find(is_open).and_then(|item| item["cases"].as_array_mut()) {
                Some(cases) if !selectors.is_empty() => cases.extend(selectors.iter().map(|selector| json!(selector))),
                _ => items.push(new),
            }
        });
    }

    /// Puts `selectors` in the place of one claim on `target`.
    pub fn replace(&mut self, target: &str, claim: &Matcher, selectors: &[String]) {
        self.on(target, |items, is_on| {
            items.retain_mut(|item| {
                match item.get("cases").is_some() {
                    _ if !is_on(item) => return true,
                    true => {
                        let cases = item["cases"].as_array().into_iter().flatten();
                        let is_it = |it: &Value| it.as_str().is_some_and(|it| Matcher::parse(it).as_ref() == Ok(claim));
                        item["cases"] = cases
                            .flat_map(|it| {
                                if is_it(it) {
                                    selectors.iter().map(|it| json!(it)).collect()
                                } else {
                                    vec![it.clone()]
                                }
                            })
                            .collect();
                    }
                    false if *claim == Matcher::Whole => {
                        let level = item.get("level").cloned();
                        *item = json!({"target": item.get("target").unwrap_or(item), "cases": selectors});
                        level.into_iter().for_each(|level| item["level"] = level);
                    }
                    false => return true,
                }
                item["cases"] != json!([])
            });
        });
    }

    /// Drops the claims on all of `target`, and the selectors that name one of `paths`. Others may expect other cases.
    pub fn remove(&mut self, target: &str, paths: &[String]) {
        let named: foldhash::HashSet<_> = paths.iter().map(|path| escape(path)).collect();
        self.on(target, |items, is_on| {
            items.retain_mut(|item| {
                !is_on(item)
                    || item.get_mut("cases").and_then(Value::as_array_mut).is_some_and(|cases| {
                        cases.retain(|selector| selector.as_str().is_none_or(|it| !named.contains(it)));
                        !cases.is_empty()
                    })
            });
        });
    }
}
