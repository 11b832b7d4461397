//! Rows become entities. A value that no field can take goes to a custom one.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;
use serde_json::Value;
use tracelock_core::Text;
use tracelock_core::model::{Kind, Model};
use tracelock_core::text::{first_line, listed, shortened};
use tracelock_project::Error;

use super::table::{Column, Role, Row, Table};
use crate::base::Base;
use crate::fields::{self, CUSTOM, Fields};
use crate::mapping::Mapping;
use crate::names;

pub struct Item {
    pub id: Text,
    pub kind: Kind,
    pub table: usize,
    pub fields: Fields,
    /// The file gives no title, so it was made from the text.
    pub has_made_title: bool,
    /// What the entity held when the file was exported from here.
    pub exported: Option<Base>,
}

/// The kind of each id that a link may name.
pub struct Known<'a> {
    in_file: HashMap<&'a str, Kind>,
    model: &'a Model,
}

impl Known<'_> {
    pub fn kind(&self, id: &str) -> Option<Kind> {
        self.in_file.get(id).copied().or_else(|| self.model.find(id).map(|id| self.model[id].kind))
    }
}

struct Reader<'a> {
    known: Known<'a>,
    mapping: &'a Mapping,
    allowed: HashMap<&'static str, Vec<&'a str>>,
}

pub fn read(
    tables: &[Table],
    model: &Model,
    mapping: &Mapping,
    warnings: &mut Vec<String>,
) -> Result<Vec<Item>, Error> {
    let mut in_file = HashMap::default();
    let rows = || tables.iter().flat_map(|table| table.rows.iter().map(move |row| (table, row)));
    for (table, row) in rows() {
        if in_file.insert(row.id.as_str(), row.kind).is_some() {
            let (other, first) = rows().find(|(_, first)| first.id == row.id).unwrap_or((table, row));
            let sheet = if other.place == table.place { String::new() } else { format!("{}, ", other.place) };
            return Err(Error::Usage(format!(
                "{}, {}: the id {} is also in {sheet}{}; give each its own, in a cell that is formatted as text",
                table.place, row.place, row.id, first.place
            )));
        }
    }
    let allowed = names::FIELDS.iter().filter_map(|(field, _)| Some((*field, fields::allowed(field, &model.policy)?)));
    let reader = Reader { known: Known { in_file, model }, mapping, allowed: allowed.collect() };
    let mut items = Vec::new();
    for (index, table) in tables.iter().enumerate() {
        let read: Vec<_> = table.rows.par_iter().map(|row| reader.item(index, &table.columns, row)).collect();
        let start = items.len();
        let mut strays = BTreeMap::<usize, std::collections::BTreeSet<&str>>::new();
        for (item, found) in read {
            found.into_iter().for_each(|(column, value)| _ = strays.entry(column).or_default().insert(value));
            items.push(item);
        }
        let lacks_text = |item: &Item| item.has_made_title && fields::get(&item.fields, "description").is_none();
        let is_new = |item: &Item| model.find(&item.id).is_none();
        if !table.rows.is_empty() && items[start..].iter().all(|item| lacks_text(item) && is_new(item)) {
            let used: std::collections::BTreeSet<_> =
                table.rows.iter().flat_map(|row| &row.cells).map(|it| it.0).collect();
            let headings = listed(used.into_iter().map(|at| format!("`{}`", table.columns[at].heading)));
            let fix = format!("name one of {headings} with --map COLUMN=description");
            warnings.push(format!("{}: no column is known to hold the text; {fix}", table.place));
        }
        for (column, values) in strays.into_iter().map(|(at, values)| (&table.columns[at], values)) {
            let field = column.field().unwrap_or_default();
            warnings.push(format!(
                "{}: the column `{}` has {}, but `{field}` takes {}; kept as `{}`, unless a mapping has [values.{field}]",
                table.place,
                column.heading,
                listed(values.iter().map(|value| format!("`{}`", first_line(value, 30)))),
                listed(&reader.allowed[field]),
                column.custom,
            ));
        }
    }
    super::links::settle(&mut items, &reader.known, warnings);
    Ok(items)
}

impl Reader<'_> {
    /// Also returns the values that their field does not allow, by column.
    fn item<'r>(&self, table: usize, columns: &[Column], row: &'r Row) -> (Item, Vec<(usize, &'r str)>) {
        let (mut own, mut custom, mut strays) = (Fields::new(), Vec::new(), Vec::new());
        let mut exported = None;
        let mut cells: Vec<_> = row.cells.iter().collect();
        cells.sort_by_key(|(at, _)| columns[*at].rank());
        let native = fields::native(row.kind);
        for (at, text) in cells {
            let mut keep = |value: Value| custom.push((*at, value));
            match columns[*at].role {
                Role::Ignored => {}
                Role::Base => exported = Base::parse(text).filter(|base| base.is_of(&row.id)),
                Role::Json => keep(fields::json_in(text).unwrap_or_else(|| text.as_str().into())),
                Role::Field { field, .. } if native.contains(&field) && fields::is_list(field) => {
                    super::links::add(&mut own, field, self.split(field, text));
                }
                Role::Field { field, .. } if native.contains(&field) && fields::get(&own, field).is_none() => {
                    match self.value(field, text) {
                        Some(value) => own.push((field.into(), value.into())),
                        None => {
                            strays.push((*at, text.as_str()));
                            keep(text.as_str().into());
                        }
                    }
                }
                Role::Field { .. } | Role::Custom => keep(text.as_str().into()),
            }
        }
        custom.sort_by_key(|(at, _)| *at);
        own.extend(custom.into_iter().map(|(at, value)| (columns[at].custom.clone(), value)));
        let has_made_title = fields::get(&own, "title").is_none();
        if has_made_title {
            own.push(("title".into(), made_title(&row.id, &own).as_str().into()));
        }
        (Item { id: row.id.clone(), kind: row.kind, table, fields: own, has_made_title, exported }, strays)
    }

    fn value<'t>(&'t self, field: &str, text: &'t str) -> Option<&'t str> {
        let text = self.mapping.value(field, text).unwrap_or(text);
        let Some(allowed) = self.allowed.get(field) else { return Some(text) };
        // `ASIL B` and `SIL-2`
        let lower = text.to_lowercase();
        let bare = lower.strip_prefix(field).map_or(&*lower, |rest| rest.trim_start_matches([' ', '-', '_']));
        let is_method = || field == "method" && self.known.kind(text) == Some(Kind::TestMethod);
        allowed.iter().copied().find(|it| it.to_lowercase() == bare).or_else(|| is_method().then_some(text))
    }

    fn split<'t>(&self, field: &str, text: &'t str) -> Vec<&'t str> {
        let is_link = fields::relation(field).is_some();
        let parts = text.split([',', ';', '\n']).map(str::trim).filter(|part| !part.is_empty());
        let words = |part: &'t str| {
            let is_known = |id: &str| self.known.kind(id).is_some();
            match part {
                _ if !is_link || is_known(part) => vec![part],
                _ if part.split_whitespace().any(is_known) => part.split_whitespace().collect(),
                _ if ["-", "–", "—", "n/a", "none"].contains(&&*part.to_lowercase()) => Vec::new(),
                _ => vec![part],
            }
        };
        parts.flat_map(words).collect()
    }
}

/// From the description or, where no attribute has a known name, from the longest text.
pub fn made_title(id: &str, fields: &Fields) -> Text {
    let is_text = |key: &str| {
        key.strip_prefix(CUSTOM).is_some_and(|name| name != super::OBJECT_TYPE && !names::is_bookkeeping(name))
    };
    // A list of ids is long too, but is no prose.
    let words = |text: &str| text.split_whitespace().filter(|word| !word.ends_with(',')).count();
    let custom = fields.iter().filter(|(key, _)| is_text(key)).filter_map(|(_, value)| value.as_str());
    let text = ["description", "hazard"].iter().find_map(|key| fields::get(fields, key)?.as_str());
    let title = text.or_else(|| custom.max_by_key(|text| (words(text), text.len(), *text))).map(shortened);
    title.filter(|title| !title.is_empty()).unwrap_or_else(|| id.into())
}
