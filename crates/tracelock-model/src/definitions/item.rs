//! One item of a definition file, as a requirement.

use tracelock_core::documents::Origin;
use tracelock_core::model::{ClaimGroup, Entity, Field, Kind, Lifecycle, Relation};
use tracelock_core::policy::Sharing;
use tracelock_core::selector::Matcher;
use tracelock_core::source::Located;
use tracelock_core::suggest::one_of;
use tracelock_core::{Text, ears, key, label};
use tracelock_input::tree::{self, Entry, Node};

use super::source;
use crate::Reader;

const KEYS: &[&str] = &[
    "id",
    "statement",
    "kind",
    "status",
    "origin",
    "reason",
    "category",
    "evidence",
    "tests",
    "requirements",
    "related",
    "labels",
    "design",
    "metadata",
];

pub(super) fn read(reader: &mut Reader, node: Node, source: Option<&Text>) -> Option<Entity> {
    reader.entity = node.entries().and_then(|it| tree::get(&it, "id")?.text().map(Text::from)).unwrap_or_default();
    let entries = reader.closed(node, "an item", KEYS);
    let [id, statement] = ["id", "statement"].map(|key| reader.required(node, &entries, key));
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    if id.value.starts_with(|c: char| !c.is_ascii_alphabetic()) || !id.value.chars().all(is_allowed) {
        reader.fail(
            id.span.offset,
            format!("`{}` cannot be an id", id.value),
            "start with a letter, and go on with letters, digits and _ . -",
        );
    }
    let is_heading = choice(reader, &entries, "kind", &["specification", "requirement"]) == "requirement";
    let is_unsupported = choice(reader, &entries, "status", &["supported", "unsupported"]) == "unsupported";
    let is_sourced = choice(reader, &entries, "origin", &["sourced", "original", "undocumented"]) == "sourced";
    if let Some(why) = ears::check(&statement.value).err().filter(|_| !is_heading && !statement.value.is_empty()) {
        reader.fail(
            statement.span.offset,
            format!("{}: EARS: {why}", id.value),
            "write `[When TRIGGER,] the SYSTEM shall RESPONSE`; `tracelock explain ears` has all forms",
        );
    }

    let mut entity = Entity {
        sharing: Sharing::Shared,
        demands_default_level: false,
        follows_conventions: false,
        ..Entity::new(Kind::Requirement, id.value, id.span)
    };
    let mut origin = Origin { written: Some(node.to_json()), source: source.cloned(), is_heading, ..Origin::default() };
    entity.fields.push((Field::Title, statement));
    entity.fields.extend(
        is_unsupported.then(|| (Field::Status, Located { value: Lifecycle::Unsupported.name().into(), span: id.span })),
    );
    for (key, field) in [("reason", Field::Rationale), ("category", Field::Category)] {
        entity.fields.extend(reader.optional(&entries, key).map(|text| (field, text)));
    }
    for &Entry { key, value, .. } in &entries {
        match key {
            "requirements" => entity.link(Relation::Refines, reader.distinct(value, key)),
            "related" => entity.link(Relation::Related, reader.distinct(value, key)),
            "labels" => entity.tags = reader.distinct(value, key).into_iter().map(|label| label.value).collect(),
            "evidence" => {
                origin.quotes =
                    reader.list(value, key).map(|it| source::quote(reader, it, &source::QUOTE_KEYS[..3])).collect()
            }
            "tests" => reader.list(value, key).for_each(|test| read_test(reader, test, &mut entity, &mut origin)),
            "design" => reader.list(value, key).for_each(|note| check_design(reader, note)),
            "metadata" => drop(reader.mapping(value, "`metadata`")),
            _ => {}
        }
    }
    origin.quotes.iter_mut().for_each(|quote| quote.source = source.cloned().unwrap_or_default());

    let (has_reason, has_parents) = (entity.field(Field::Rationale).is_some(), entity.has_link(Relation::Refines));
    let rules = [
        (is_unsupported && !has_reason, "is unsupported, but gives no `reason`", "say why"),
        (is_heading && is_unsupported, "is a requirement, which cannot be unsupported", "mark its specifications so"),
        (
            is_heading && !entity.claims.is_empty(),
            "is a requirement, which has no `tests`",
            "give them to a specification of it",
        ),
        (
            is_heading && has_parents,
            "is a requirement, which has no `requirements` of its own",
            "make it a specification, or use `related`",
        ),
        (
            source.is_none() && !origin.quotes.is_empty(),
            "has `evidence`, but its file has no `source`",
            "move it to the file of its source",
        ),
        (
            is_sourced && origin.quotes.is_empty() && !has_parents,
            "is sourced, but has neither `evidence` nor `requirements`",
            "add one, or another `origin`",
        ),
        (!is_sourced && !has_reason, "is not sourced, but gives no `reason`", "say why it is there"),
        (
            !is_sourced && source.is_some(),
            "is not sourced, but its file has a `source`",
            "move it to a file with `source: null`",
        ),
        (!is_sourced && has_parents, "is not sourced, but has `requirements`", "remove them, or its `origin`"),
    ];
    for (_, what, fix) in rules.into_iter().filter(|(is_broken, ..)| *is_broken && !entity.id.is_empty()) {
        reader.fail(id.span.offset, format!("{} {what}", entity.id), fix);
    }
    reader.entity.clear();
    (!entity.id.is_empty()).then(|| Entity { origin: Some(Box::new(origin)), ..entity })
}

/// The first of the `values` is the default.
fn choice(reader: &mut Reader, entries: &[Entry], key: &str, values: &[&'static str]) -> &'static str {
    let Some(typed) = reader.optional(entries, key) else { return values[0] };
    values.iter().copied().find(|value| typed.value == *value).unwrap_or_else(|| {
        reader.fail(
            typed.span.offset,
            format!("`{}` is not a value of `{key}`", typed.value),
            one_of(&typed.value, values),
        );
        values[0]
    })
}

fn read_test(reader: &mut Reader, node: Node, entity: &mut Entity, origin: &mut Origin) {
    let entries = reader.closed(node, "a test", &["runner", "target", "run"]);
    let [runner, target] = ["runner", "target"].map(|key| reader.required(node, &entries, key));
    let is_manual = choice(reader, &entries, "run", &["auto", "manual"]) == "manual";
    if *key::path("", &target.value, |_| {}) != *target.value && !target.value.is_empty() {
        return reader.fail(
            target.span.offset,
            format!("`{}` cannot be the name of a case", target.value),
            "leave out tags and line breaks",
        );
    }
    let matcher = Located { value: Matcher::Literal(target.value.as_str().into()), span: target.span };
    let label = Located { value: [label::RUN, &runner.value].concat().into(), span: runner.span };
    let is_same = |group: &&ClaimGroup| {
        group.target.as_ref().is_some_and(|it| it.value == label.value) && group.matchers[0].value == matcher.value
    };
    match entity.claims.iter().find(is_same) {
        // A test that is listed twice is manual only if both say so.
        Some(first) => origin.manual.retain(|span| is_manual || *span != first.matchers[0].span),
        None if runner.value.is_empty() || target.value.is_empty() => {}
        None => {
            origin.manual.extend(is_manual.then_some(target.span));
            entity.claims.push(ClaimGroup { target: Some(label), matchers: vec![matcher], level: None });
        }
    }
}

fn check_design(reader: &mut Reader, node: Node) {
    let entries = reader.closed(node, "a design note", &["url", "text"]);
    if ["url", "text"].map(|key| reader.optional(&entries, key)).iter().all(Option::is_none) && node.entries().is_some()
    {
        reader.fail(node.offset(), "a design note has neither `url` nor `text`", "give it one");
    }
}
