//! The settings without which the imported model would be invalid. A rule that the project has set is never changed.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tracelock_core::findings::{Family, Finding, bad_id};
use tracelock_core::model::{Kind, Model};
use tracelock_core::text::listed;
use tracelock_model::edit::Map;

use super::merge::Merged;
use crate::fields::CUSTOM;
use crate::names;

/// Beyond so many forms of id, a pattern that lists them tells nothing.
const MOST_SHAPES: usize = 8;
/// An id with more numbers in it was made by a machine.
const MOST_NUMBERS: usize = 4;

/// What is to be added to `config`, and the errors that would be left.
pub struct Needs {
    pub config: Map,
    pub errors: Vec<Finding>,
}

/// `SYS-1.10` gives `SYS-\d+(?:\.\d+)*`.
fn shape(id: &str) -> String {
    const NUMBER: &str = r"\d+";
    let mut shape = String::new();
    for c in id.chars() {
        match c {
            '0'..='9' if shape.ends_with(NUMBER) => {}
            '0'..='9' => shape.push_str(NUMBER),
            _ if r"\.+*?()|[]{}^$".contains(c) => shape.extend(['\\', c]),
            _ => shape.push(c),
        }
    }
    while shape.contains(r"\d+\.\d+\.\d+") {
        shape = shape.replace(r"\d+\.\d+\.\d+", r"\d+\.\d+");
    }
    shape.replace(r"\d+\.\d+", r"\d+(?:\.\d+)*")
}

fn id_settings(before: &Model, after: &Model, odd: &BTreeSet<&str>, config: &mut Map) {
    let mut shapes = BTreeSet::new();
    for &kind in Kind::JUDGED {
        let ids = || after.of_kind(kind).map(|(_, entity)| entity.id.as_str());
        let own: BTreeSet<_> = ids().filter(|id| odd.contains(id)).map(shape).collect();
        let prefix = own.first().and_then(|shape| shape.strip_suffix(r"-\d+")).filter(|it| !it.contains('\\'));
        let is_uniform = own.len() == 1 && ids().all(|id| odd.contains(id)) && before.of_kind(kind).next().is_none();
        let is_free = |prefix: &&str| {
            !after.policy.prefixes.iter().any(|it| it == prefix)
                && prefix.starts_with(|c: char| c.is_ascii_alphabetic())
                && prefix.chars().all(|c| c.is_ascii_alphanumeric())
                && after.policy.id_pattern.starts_with(r"{prefix}-\d+")
                && !config
                    .get("prefixes")
                    .and_then(Value::as_object)
                    .is_some_and(|it| it.values().any(|it| it == prefix))
        };
        match prefix.filter(|_| is_uniform).filter(is_free) {
            Some(prefix) => config.entry("prefixes").or_insert(json!({}))[kind.name()] = prefix.into(),
            None => shapes.extend(own),
        }
    }
    if shapes.len() > MOST_SHAPES || shapes.iter().any(|shape| shape.matches(r"\d").count() > MOST_NUMBERS) {
        // As narrow as may be, so that a test's tag such as `smoke` is not taken for an id.
        let shape = match () {
            _ if odd.iter().all(|id| id.chars().count() >= 20) => ".{20,}",
            _ if odd.iter().all(|id| id.contains(|c: char| c.is_ascii_digit())) => r".*\d.*",
            _ => ".+",
        };
        shapes = [shape.into()].into();
    }
    if !shapes.is_empty() {
        let pattern = shapes.iter().fold(after.policy.id_pattern.clone(), |pattern, shape| pattern + "|" + shape);
        config.insert("id_pattern".into(), pattern.into());
    }
}

impl Needs {
    /// `errors` are those of `after`, which is `before` with `merged`.
    pub fn of(before: &Model, after: &Model, merged: &Merged, mut errors: Vec<Finding>) -> Self {
        let mut config = Map::new();
        let is_new = |finding: &Finding| finding.entities.first().is_some_and(|id| before.find(id).is_none());
        let bad_ids: Vec<_> = errors.extract_if(.., |it| *it.rule == bad_id::RULE && is_new(it)).collect();
        id_settings(before, after, &bad_ids.iter().map(|it| it.entities[0].as_str()).collect(), &mut config);

        // A project that has held to a rule so far still hears of it.
        let severity = if before.is_empty() { "off" } else { "warning" };
        let is_of_trace = |it: &mut Finding| {
            it.rule.family == Family::Coverage
                && it.rule.is_configurable()
                && !after.policy.rules.contains_key(it.rule.name)
        };
        for rule in errors.extract_if(.., is_of_trace).map(|finding| finding.rule.name).collect::<BTreeSet<_>>() {
            config.entry("rules").or_insert(json!({}))[rule] = severity.into();
        }

        let added = merged.added.iter().flat_map(|item| &item.fields).map(|(key, _)| key);
        let changed = merged.changed.iter().flat_map(|(_, changes)| changes).map(|(key, _)| key);
        let keys: foldhash::HashSet<_> = added.chain(changed).filter_map(|key| key.strip_prefix(CUSTOM)).collect();
        // To leave out a field that entities have already would change their fingerprints.
        let is_in_use = |name: &str| before.entities().any(|(_, it)| it.custom.iter().any(|(key, _)| key == name));
        let is_ignored = |name: &str| after.policy.fingerprint_ignore.iter().any(|it| it == name);
        let ignored = keys.into_iter().filter(|it| names::is_bookkeeping(it) && !is_ignored(it) && !is_in_use(it));
        let ignored: BTreeSet<_> = ignored.collect();
        if !ignored.is_empty() {
            let all = after.policy.fingerprint_ignore.iter().map(|name| name.as_str()).chain(ignored);
            config.insert("fingerprint_ignore".into(), all.collect());
        }
        Self { config, errors }
    }

    pub fn add_to(&self, document: &mut Value) {
        for (key, value) in &self.config {
            match value.as_object() {
                Some(entries) => entries.iter().for_each(|(name, it)| document["config"][key][name] = it.clone()),
                None => document["config"][key] = value.clone(),
            }
        }
    }
}

/// As in `rules: {requirement-orphan: off}`.
pub fn describe(key: &str, value: &Value) -> String {
    let text = |value| crate::fields::text("tags", value);
    match value.as_object() {
        Some(entries) => {
            format!("{key}: {{{}}}", listed(entries.iter().map(|(name, it)| format!("{name}: {}", text(it)))))
        }
        None => format!("{key}: {}", text(value)),
    }
}
