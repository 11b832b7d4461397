//! A model as a document, under the identifiers that its parts were imported with.

use foldhash::{HashMap, HashSet};
use tracelock_core::Text;

use super::types::Types;
use super::{Attribute, DESC, Document, Element, Form, LONG_NAME, OWN, Value, hierarchy, own_id};
use crate::base::Base;
use crate::export::Exported;
use crate::fields::{self, CUSTOM};
use crate::import::{OBJECT_TYPE, SPECIFICATION, links, made_title};
use crate::names;

/// Each link as the position of its source, its key and the id of its target.
pub(super) type Links<'e> = HashSet<(usize, Text, &'e str)>;

pub fn build(entities: &[Exported], kept: Document, project: &str) -> Document {
    let Document { datatypes, types, objects, relations, specifications, nodes, nesting_links } = kept;
    let mut types = Types::new(datatypes, types);
    let mut kept: HashMap<Text, Element> = objects.into_iter().map(|it| (it.entity.clone(), it)).collect();
    let object = |entity: &Exported| {
        let new = || Element { id: own_id(&[project, entity.id]), entity: entity.id.into(), ..Element::default() };
        kept.remove(entity.id).unwrap_or_else(new)
    };
    let objects = entities.iter().map(object).collect();
    let mut document = Document { objects, specifications, nodes, nesting_links, ..Document::default() };

    let mut shown = hierarchy::arrange(&mut document, entities, project);
    document.relations = self::relations(&document.objects, entities, relations, &mut types, &mut shown);
    for specification in &mut document.specifications {
        let at = types.find_or_own(&specification.type_id, "SPECIFICATION-TYPE", "Specification");
        specification.type_id = types.types[at].head.id.clone();
    }
    for (at, (object, entity)) in document.objects.iter_mut().zip(entities).enumerate() {
        fill(object, entity, &mut types, |key, target| shown.contains(&(at, key.into(), target)));
    }
    Document { datatypes: types.datatypes, types: types.types, ..document }
}

/// The ids that a field names.
fn targets<'e>(entity: &'e Exported, key: &str) -> Vec<&'e str> {
    let value = fields::get(&entity.fields, key);
    value
        .map_or(Vec::new(), |it| it.as_str().map_or_else(|| fields::names(it).collect(), |it| it.split(", ").collect()))
}

/// The kept relations that the model still has, and new ones for the links that are not yet `shown`.
fn relations<'e>(
    objects: &[Element],
    entities: &'e [Exported],
    kept: Vec<Element>,
    types: &mut Types,
    shown: &mut Links<'e>,
) -> Vec<Element> {
    let by_identifier: HashMap<&str, usize> = objects.iter().map(|it| it.id.as_str()).zip(0..).collect();
    let mut all = Vec::new();
    for mut relation in kept {
        let ends = [&relation.source, &relation.target].map(|id| by_identifier.get(id.as_str()).copied());
        let [Some(source), Some(target)] = ends else { continue };
        let at = types.find_or_own(&relation.type_id, "SPEC-RELATION-TYPE", "Related to");
        let key = types.types[at].key.clone().unwrap_or("custom.related_to".into());
        let keys = [links::field_for(&key, entities[target].kind).unwrap_or(&key).into(), links::unresolved(&key)];
        if let Some(key) =
            keys.into_iter().find(|key: &Text| targets(&entities[source], key).contains(&entities[target].id))
        {
            shown.insert((source, key, entities[target].id));
            relation.type_id = types.types[at].head.id.clone();
            all.push(relation);
        }
    }
    let by_id: HashMap<&str, usize> = entities.iter().map(|it| it.id).zip(0..).collect();
    for (at, entity) in entities.iter().enumerate() {
        for (key, _) in entity.fields.iter().filter(|(key, _)| fields::relation(key).is_some()) {
            for (id, &target) in targets(entity, key).into_iter().filter_map(|id| Some((id, by_id.get(id)?))) {
                if shown.insert((at, key.clone(), id)) {
                    let (source, target) = (objects[at].id.clone(), objects[target].id.clone());
                    let own = types.find_or_own("", "SPEC-RELATION-TYPE", key);
                    let (id, type_id) = (own_id(&[&source, key, &target]), types.types[own].head.id.clone());
                    all.push(Element { id, type_id, source, target, ..Element::default() });
                }
            }
        }
    }
    all
}

fn fill(object: &mut Element, entity: &Exported, types: &mut Types, is_shown: impl Fn(&str, &str) -> bool) {
    let at = types.find_or_own(&object.type_id, "SPEC-OBJECT-TYPE", &names::heading(entity.kind.name()));
    let is_new = std::mem::replace(&mut object.type_id, types.types[at].head.id.clone()).is_empty();
    let mut values: Vec<Value> = Vec::new();
    let mut put = |key: &str, text: &str, is_home: &dyn Fn(&Attribute) -> bool, own_name: &str| {
        let attributes = &types.types[at].attributes;
        // An attribute whose value no field took holds that value again.
        let is_free = |it: &&Attribute| {
            values.iter().all(|value| value.attribute != it.head.id)
                && (it.custom == key || fields::get(&entity.fields, &it.custom).is_none())
        };
        let value = attributes.iter().filter(|it| is_home(it)).filter(is_free).find_map(|it| types.fit(it, text));
        let is_taken = attributes.iter().any(|it| it.head.name == own_name && !it.head.id.starts_with(OWN));
        let name = match key.starts_with(CUSTOM) {
            _ if !is_taken || key.is_empty() => own_name.into(),
            true => key.into(),
            false => format!("tracelock.{key}"),
        };
        let form = if matches!(key, "title" | "description") { Form::Xhtml } else { Form::String };
        values.push(value.unwrap_or_else(|| types.own_value(at, &name, form, text)));
    };
    match object.values.pop() {
        Some(foreign) => put("id", &foreign.text, &|it| it.head.label() == foreign.attribute, "ReqIF.ForeignID"),
        None if object.id == entity.id => {}
        None => put("id", entity.id, &|_| false, "ReqIF.ForeignID"),
    }
    let custom_key = |heading: &str| Text::from(CUSTOM) + &names::custom_name(heading);
    let [type_key, specification_key, name_key, description_key] =
        [OBJECT_TYPE, SPECIFICATION, LONG_NAME, DESC].map(custom_key);
    for (key, value) in &entity.fields {
        let (all, mut text) = (targets(entity, key), entity.cell(key, value));
        if all.iter().any(|target| is_shown(key, target)) {
            text = all.into_iter().filter(|target| !is_shown(key, target)).collect::<Vec<_>>().join(", ").into();
        }
        let is_for_key = |it: &Attribute| it.field.as_ref() == Some(key) || it.custom == *key;
        match key.as_str() {
            _ if text.is_empty() || (!is_new && [&type_key, &specification_key].contains(&key)) => {}
            "title" if !is_new && object.title_in.is_empty() && text == *made_title(entity.id, &entity.fields) => {}
            "title" if object.title_in == LONG_NAME => object.name = text.into(),
            "title" if object.title_in.is_empty() => put(key, &text, &is_for_key, "ReqIF.Name"),
            "title" => put(key, &text, &|it| it.head.label() == object.title_in, "ReqIF.Name"),
            "description" => put(key, &text, &is_for_key, "ReqIF.Text"),
            _ if !is_new && *key == name_key => object.name = text.into(),
            _ if !is_new && *key == description_key => object.description = text.into(),
            _ => put(key, &text, &is_for_key, &entity.heading(key)),
        }
    }
    for (name, text) in
        [(names::VERDICT_ATTRIBUTE, entity.verdict), (names::BASE, &Base::of(entity.id, &entity.fields).to_string())]
    {
        put("", text, &|it| it.head.name == name, name);
    }
    object.values = values;
}
