//! Elements that are rows of a sheet, and have no file of their own.

use tracelock_core::findings::misspelt_key;
use tracelock_core::model::{Entity, Field, Kind};
use tracelock_core::source::Located;
use tracelock_input::tree::{self, Entry};

use super::{element, keys};
use crate::{Part, Reader};

pub(super) fn read(reader: &mut Reader, type_name: &str, sheet: &Entity, entries: &[Entry], part: &mut Part) {
    let (table, kind, name_key) = match type_name {
        "TARASheet" => ("goalTable", Kind::Goal, "id"),
        "FeatureModel" => ("featureTree", Kind::Feature, "name"),
        _ => return,
    };
    for entry in
        entries.iter().filter(|entry| entry.key != table && keys::slip(entry.key, [table].into_iter()).is_some())
    {
        let message = format!("`{}` is not a key of a {type_name}, and is ignored", entry.key);
        reader.raise(&misspelt_key::RULE, entry.key_offset, message, format!("did you mean `{table}`?"));
    }
    let Some(rows) = tree::get(entries, table) else { return };
    for row in reader.list(rows, table) {
        let Some(entries) = reader.mapping(row, "a row") else { continue };
        let Some(name) = tree::get(&entries, name_key).and_then(|name| reader.located(name, name_key)) else {
            reader.fail(row.offset(), format!("a row of `{table}` has no `{name_key}`"), "give it one");
            continue;
        };
        let name = if kind == Kind::Feature { name.value.replace('.', "::") } else { name.value.into() };
        let qualified = if part.name.is_empty() { name } else { format!("{}::{name}", part.name) };
        let mut entity = element::fields(reader, kind, &entries, &qualified);
        for field in [Field::Status, Field::AppliesWhen] {
            if entity.field(field).is_none() {
                entity.fields.extend(sheet.items(field).map(|text| (field, text.clone())));
            }
        }
        if kind == Kind::Goal {
            entity.fields.push((Field::Type, Located { value: "security".into(), span: entity.span }));
        }
        part.entities.push(entity);
    }
}
