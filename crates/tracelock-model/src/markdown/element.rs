//! One element, from its front matter and its body.

use tracelock_core::Text;
use tracelock_core::findings::{
    Rule, bad_environment, bad_plan, missing_field, missing_type, misspelt_key, unknown_field, unknown_type,
};
use tracelock_core::model::{Entity, Field, Kind, Relation, USAGE, looks_like_id};
use tracelock_core::policy::Sharing;
use tracelock_core::source::Located;
use tracelock_core::suggest::one_of;
use tracelock_core::text::{nfc, with_article};
use tracelock_input::tree::{self, Entries, Entry, Node};

use super::ids::Ids;
use super::keys::{self, Key};
use super::{body, rows, test_case};
use crate::{Part, Reader};

/// Adds the file's element and its rows to `part`, and says whether it has a `type`.
pub(super) fn read(reader: &mut Reader, front: Option<Node>, body: Located<&str>, ids: &Ids, part: &mut Part) -> bool {
    let Some(entries) = front.map_or(Some(Entries::new()), |front| reader.mapping(front, "the front matter")) else {
        return false;
    };
    let written = tree::get(&entries, "type").and_then(|node| reader.located(node, "type"));
    let type_name = written.as_ref().map_or("", |name| name.value.as_str());
    let kind = keys::kind_of(type_name).unwrap_or_else(|| {
        check_type(reader, written.as_ref(), &entries);
        Kind::Other
    });
    let mut entity = fields(reader, kind, &entries, &part.name);
    let shown_type = match kind {
        Kind::Goal => Some(if type_name == "SafetyGoal" { "safety" } else { "security" }),
        Kind::Component | Kind::Other => Some(type_name).filter(|name| !name.is_empty()),
        // The modelling language has requirements of its own, with neither id nor status.
        Kind::Requirement => ["id", "status"].iter().all(|key| tree::get(&entries, key).is_none()).then_some(USAGE),
        _ => None,
    };
    entity.fields.extend(shown_type.map(|name| (Field::Type, Located { value: name.into(), span: entity.span })));
    if kind != Kind::Requirement || shown_type.is_none() {
        check_required(reader, &entity, &entries, ids);
    }
    match kind {
        Kind::Requirement | Kind::Goal | Kind::Assumption => body::describe(&mut entity, &body),
        Kind::Test => test_case::read(reader, &mut entity, &entries, &body),
        Kind::Configuration if entity.field(Field::FeatureModel).is_none() => {
            entity.fields.push((Field::FeatureModel, Located::default()));
        }
        _ => {}
    }
    rows::read(reader, type_name, &entity, &entries, part);

    let is_package = type_name == "Package" || reader.is_index();
    if is_package {
        part.package_condition = entity.items(Field::AppliesWhen).cloned().collect();
    }
    if part.name.is_empty() && !entity.title().is_empty() {
        part.project.push(("name".into(), entity.title().into()));
    }
    // Each root of a model may have packages of the same names, and nothing that we read links to one.
    if type_name != "Package" && !entity.id.is_empty() {
        part.entities.push(entity);
    }
    written.is_some()
}

fn check_type(reader: &mut Reader, written: Option<&Located<Text>>, entries: &[Entry]) {
    let Some(Located { value, span }) = written else {
        let slip = entries
            .iter()
            .find(|entry| entry.key != "type" && keys::key_meant_by(entry.key, Kind::Other) == Some("type"));
        let fix = slip
            .map_or("add one, such as `type: Requirement`".into(), |entry| format!("write `type` for `{}`", entry.key));
        // With an id it was meant to be an element, and the gate fails on that.
        reader.entity =
            tree::get(entries, "id").and_then(Node::text).filter(|id| looks_like_id(id)).unwrap_or_default().into();
        return reader.raise(&missing_type::RULE, 0, "the front matter has no `type`", fix);
    };
    if let Some(meant) = keys::type_meant_by(value) {
        reader.raise(
            &unknown_type::RULE,
            span.offset,
            format!("`{value}` is not a type"),
            format!("did you mean `{meant}`?"),
        );
    }
}

/// An entity with all that its keys say. Without an `id`, its qualified name is that too.
pub(super) fn fields(reader: &mut Reader, kind: Kind, entries: &[Entry], qualified_name: &str) -> Entity {
    let known_before = reader.findings.len();
    let id = tree::get(entries, "id").and_then(|id| reader.located(id, "id"));
    let start = reader.span_at(entries.first().map_or(0, |entry| entry.key_offset));
    let Located { value: id, span } = id.unwrap_or(Located { value: qualified_name.into(), span: start });
    reader.entity = id.clone();
    let mut entity = Entity {
        sharing: Sharing::Shared,
        demands_default_level: false,
        follows_conventions: false,
        expects_tests: kind == Kind::Requirement,
        ..Entity::new(kind, id, span)
    };
    entity.fields.reserve_exact(entries.len());
    entity.fields.push((Field::QualifiedName, Located { value: qualified_name.into(), span }));
    for entry in entries {
        match keys::of(kind).find(|(name, _)| *name == entry.key) {
            Some(&(_, key)) => read_key(reader, &mut entity, key, entry),
            None => {
                if let Some(meant) =
                    keys::key_meant_by(entry.key, kind).filter(|it| kind != Kind::Other || *it == "appliesWhen")
                {
                    let message =
                        format!("`{}` is not a key of {}, and is ignored", entry.key, with_article(kind.noun()));
                    reader.raise(&misspelt_key::RULE, entry.key_offset, message, format!("did you mean `{meant}`?"));
                }
            }
        }
    }
    if kind == Kind::Other {
        // What these keys hold in an element of another kind is not ours to judge.
        let mut position = 0..;
        reader.findings.retain(|finding| position.next() < Some(known_before) || *finding.rule == misspelt_key::RULE);
    }
    entity
}

fn read_key(reader: &mut Reader, entity: &mut Entity, how: Key, &Entry { key, value, .. }: &Entry) {
    let items = |reader: &mut Reader| -> Vec<_> {
        match how {
            Key::Texts(_) | Key::Links(_) => value.one_or_many().filter_map(|item| reader.located(item, key)).collect(),
            // A lone item is an error, but is read, so that its absence is not a second one.
            _ => reader
                .list(value, key)
                .chain(value.text().map(|_| value))
                .filter_map(|item| reader.located(item, key))
                .collect(),
        }
    };
    match (how, key) {
        (Key::Text(field), _) => entity.fields.extend(reader.located(value, key).map(|text| (field, text))),
        (Key::Number(field), _) => entity.fields.extend(reader.number(value, key).map(|text| (field, text))),
        (Key::Texts(field) | Key::List(field), _) => {
            entity.fields.extend(items(reader).into_iter().map(|it| (field, it)))
        }
        (Key::Links(relation) | Key::LinkList(relation), _) => entity.link(relation, items(reader)),
        (_, "tags") => entity.tags = items(reader).into_iter().map(|tag| tag.value).collect(),
        (_, "custom_fields") => entity.custom = reader.custom_fields(value, key),
        (_, "isAbstract") if reader.boolean(value, key) == Some(true) => {
            entity.fields.push((Field::Exemption, Located { value: "abstract".into(), span: reader.span(value) }));
        }
        (_, "features") => {
            for entry in reader.mapping(value, "`features`").unwrap_or_default() {
                let is_on = reader.boolean(entry.value, entry.key) == Some(true);
                let name = Located { value: nfc(entry.key).into(), span: reader.span_at(entry.key_offset) };
                entity.link(if is_on { Relation::Enables } else { Relation::Disables }, [name]);
            }
        }
        (_, "selection") => {
            for entry in reader.mapping(value, "`selection`").unwrap_or_default() {
                match keys::SELECTION.iter().find(|(name, _)| *name == entry.key) {
                    Some(&(_, how)) => read_key(reader, entity, how, &entry),
                    None => {
                        let fix = one_of(entry.key, keys::SELECTION.iter().map(|(name, _)| name));
                        let message = format!("`{}` is not a key of `selection`", entry.key);
                        reader.raise(&unknown_field::RULE, entry.key_offset, message, fix);
                    }
                }
            }
        }
        _ => {}
    }
}

fn check_required(reader: &mut Reader, entity: &Entity, entries: &[Entry], ids: &Ids) {
    let (rule, required): (&'static Rule, &[&str]) = match entity.kind {
        Kind::Requirement => (&missing_field::RULE, &["id", "name", "status"]),
        Kind::Test => (&missing_field::RULE, &["id", "name", "status", "testLevel"]),
        Kind::Plan => (&bad_plan::RULE, &["id", "name", "status"]),
        Kind::Environment => (&bad_environment::RULE, &["id", "name", "status"]),
        _ => return,
    };
    let is_blank =
        |key: &str| tree::get(entries, key).is_none_or(|node| node.text().is_some_and(|it| it.trim().is_empty()));
    for key in required.iter().filter(|key| is_blank(key)) {
        let fix = if *key == "name" && !is_blank("title") {
            "write `name` for `title`"
        } else {
            "add it to the front matter"
        };
        reader.raise(rule, entity.span.offset, format!("the {} {} has no `{key}`", entity.kind.noun(), entity.id), fix);
    }
    if tree::get(entries, "id").is_some_and(|id| id.text().is_some()) && !is_blank("id") {
        ids.check(reader, entity);
    }
}
