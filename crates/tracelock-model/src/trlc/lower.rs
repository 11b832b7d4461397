//! Turns records into entities.

use rayon::prelude::*;
use serde_json::Value;
use tracelock_core::Text;
use tracelock_core::findings::no_requirement_type;
use tracelock_core::model::{ASILS, Entity, Field, Kind, Link, Relation};
use tracelock_core::policy::Sharing;
use tracelock_core::source::{Located, Span};
use tracelock_core::text::{listed, shortened};

use super::records::Record;
use super::roles::{Mapping, Roles};
use super::types::{Type, Types};
use super::values::{Valued, as_text};
use super::{Fault, File};

/// `is_sound` says that nothing has been found wrong so far.
pub(super) fn lower(files: &mut [File], types: &Types, roles: &Roles, is_sound: bool) {
    let records =
        || files.iter().enumerate().flat_map(|(position, file)| file.records.iter().map(move |it| (position, it)));
    if let Some((position, first)) =
        records().next().filter(|_| is_sound && records().all(|(_, it)| !types.is_one_of(it.of, &roles.requirements)))
    {
        let used: std::collections::BTreeSet<_> = records().map(|(_, record)| &types.all[record.of].name).collect();
        let fix = format!("in tracelock.toml, list under `[trlc]` as `requirements` some of: {}", listed(used));
        let fault = Fault::new(first.offset, "no record is of a type that counts as a requirement", fix);
        files[position].report([fault.under(&no_requirement_type::RULE)]);
    }
    files.par_iter_mut().for_each(|file| {
        let records = std::mem::take(&mut file.records).into_iter();
        let is_imported = !roles.is_in_scope(&file.source.path);
        file.part.entities =
            records.map(|record| Entity { is_imported, ..entity(record, file.index, types, roles) }).collect();
    });
}

fn entity(record: Record, file: u32, types: &Types, roles: &Roles) -> Entity {
    let (declared, span) = (&types.all[record.of], |offset| Span { file, offset });
    let is_requirement = types.is_one_of(record.of, &roles.requirements);
    let mut entity = Entity {
        sharing: Sharing::Shared,
        demands_default_level: false,
        follows_conventions: false,
        is_component_level: is_requirement
            && roles.component_requirements.as_ref().is_none_or(|it| it.contains(&record.of)),
        ..Entity::new(if is_requirement { Kind::Requirement } else { Kind::Other }, record.id, span(record.offset))
    };
    let mut fields = Vec::with_capacity(4 + record.sections.len());
    let mut set =
        |field, value: Text, span| fields.extend((!value.is_empty()).then_some((field, Located { value, span })));
    set(Field::Type, declared.name.clone(), entity.span);
    record.sections.into_iter().for_each(|title| set(Field::Section, title, entity.span));
    for (member, valued) in declared.members.iter().zip(record.values) {
        let Some(Valued { value, offset, references }) = valued else { continue };
        for reference in references.into_iter().filter(|_| roles.parents.contains(&member.name)) {
            let Some(found) = reference.found else { continue };
            let rolls_up = is_requirement && types.is_one_of(found, &roles.requirements);
            let link = Link::new(
                if rolls_up { Relation::Refines } else { Relation::Assumes },
                reference.id,
                span(reference.offset),
            );
            entity.links.push(Link { version: reference.version, ..link });
        }
        if is_requirement && member.name == roles.levels.field {
            names_for(&value, &roles.levels).into_iter().for_each(|level| set(Field::Method, level.value, level.span));
        }
        if is_requirement && member.name == roles.configurations.field {
            entity.link(Relation::BoundTo, names_for(&value, &roles.configurations));
        }
        if matches!(member.of, Type::Enum(id) if types.all[id].name.ends_with(".Asil")) {
            value
                .as_str()
                .filter(|asil| ASILS.contains(asil))
                .into_iter()
                .for_each(|asil| set(Field::Asil, asil.into(), span(offset)));
        }
        match value {
            Value::String(text) if member.name == roles.description && !text.is_empty() => {
                set(Field::Title, shortened(&text), span(offset));
                set(Field::Description, text.into(), span(offset));
            }
            Value::String(_) | Value::Number(_) if member.name == roles.version => {
                set(Field::Version, as_text(&value), span(offset))
            }
            value => entity.custom.push((member.name.clone(), value)),
        }
    }
    entity.custom.sort_by(|a, b| a.0.cmp(&b.0));
    Entity { fields, ..entity }
}

/// None at all if one of the values stands for nothing, since that one sets no limit.
fn names_for(value: &Value, mapping: &Mapping) -> Vec<Located<Text>> {
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    values.iter().map(|value| mapping.of(&as_text(value))).collect::<Option<Vec<_>>>().unwrap_or_default().concat()
}
