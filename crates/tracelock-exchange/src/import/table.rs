//! What a sheet and a ReqIF file both come down to, and which field each column stands for.

use foldhash::{HashMap, HashSet};
use tracelock_core::Text;
use tracelock_core::model::Kind;

use crate::fields::{self, CUSTOM};
use crate::mapping::{IGNORE, Mapping};
use crate::names;

pub struct Table {
    /// The file and the sheet, for messages.
    pub place: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

pub struct Row {
    /// Such as `row 7`.
    pub place: Text,
    pub id: Text,
    pub kind: Kind,
    /// Each column at most once, and none that is empty.
    pub cells: Vec<(usize, String)>,
}

#[derive(Debug)]
pub struct Column {
    pub heading: String,
    pub role: Role,
    /// The key for a value that no field takes.
    pub custom: Text,
    /// The column that has the key which this one's name would give.
    pub namesake: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Of the columns for one field, the lowest rank wins. The user's mapping gives 0.
    Field {
        field: &'static str,
        rank: usize,
    },
    Custom,
    /// It was headed `custom.NAME`, as an export does where cells may be JSON.
    Json,
    Base,
    Ignored,
}

impl Column {
    pub fn field(&self) -> Option<&'static str> {
        if let Role::Field { field, .. } = self.role { Some(field) } else { None }
    }

    pub fn rank(&self) -> usize {
        if let Role::Field { rank, .. } = self.role { rank } else { usize::MAX }
    }
}

/// Columns may still compete for a field. No two have the same custom key.
pub fn columns(headings: &[String], mapping: &Mapping) -> Vec<Column> {
    let best_rank = |field: &str| {
        let rank = |heading: &String| match mapping.column(heading) {
            Some(mapped) => (mapped == field).then_some(0),
            None => names::meanings(heading).find(|it| it.0 == field).map(|it| it.1 + 1),
        };
        headings.iter().filter_map(rank).min()
    };
    let usual = |heading: &str| {
        let mut all: Vec<_> = names::meanings(heading).map(|(field, rank)| (field, rank + 1)).collect();
        all.sort_by_key(|&(field, rank)| best_rank(field) != Some(rank));
        all.first().map_or(Role::Custom, |&(field, rank)| Role::Field { field, rank })
    };
    let mut taken = HashMap::default();
    let column = |heading: &String| {
        let mapped = mapping.column(heading);
        let named = mapped.unwrap_or(heading).strip_prefix(CUSTOM).filter(|name| !name.is_empty());
        let role = match mapped {
            Some(IGNORE) => Role::Ignored,
            Some(mapped) => {
                let field = names::FIELDS.iter().find(|(field, _)| *field == mapped);
                field.map_or(Role::Custom, |&(field, _)| Role::Field { field, rank: 0 })
            }
            None if heading.eq_ignore_ascii_case(names::BASE) => Role::Base,
            None if heading == names::VERDICT_ATTRIBUTE => Role::Ignored,
            None if named.is_some() => Role::Json,
            None => usual(heading),
        };
        Column {
            heading: heading.clone(),
            role,
            namesake: None,
            custom: named.map_or_else(|| names::custom_name(heading), Text::from),
        }
    };
    let mut columns: Vec<_> = headings.iter().map(column).collect();
    // A column that is custom for sure has the first claim to its name.
    let mut order: Vec<_> = (0..columns.len()).collect();
    order.sort_by_key(|&at| (columns[at].role != Role::Json, columns[at].role != Role::Custom));
    for at in order {
        let plain = Text::from(CUSTOM) + &columns[at].custom;
        let numbered = (2..).map(|number| Text::from(format!("{plain}_{number}")));
        let key = std::iter::once(plain.clone()).chain(numbered).find(|key| !taken.contains_key(key));
        (columns[at].namesake, columns[at].custom) = (taken.get(&plain).copied(), key.unwrap_or_default());
        taken.insert(columns[at].custom.clone(), at);
    }
    columns
}

/// Types of object each have their own attributes, so namesakes that no row has both of are one field.
pub fn join_namesakes(columns: &mut [Column], rows: &[Row]) {
    for at in 0..columns.len() {
        let Some(key) = columns[at].namesake.map(|first| columns[first].custom.clone()) else { continue };
        let has = |row: &Row, is_it: &dyn Fn(usize) -> bool| row.cells.iter().any(|cell| is_it(cell.0));
        if !rows.iter().any(|row| has(row, &|it| it == at) && has(row, &|it| columns[it].custom == key)) {
            columns[at].custom = key;
        }
    }
}

/// The columns for `field`, best first.
pub fn ranked(columns: &[Column], field: &str) -> Vec<usize> {
    let mut found: Vec<_> = (0..columns.len()).filter(|&at| columns[at].field() == Some(field)).collect();
    found.sort_by_key(|&at| columns[at].rank());
    found
}

impl Table {
    /// The keys that the file has a say in. A field whose column is missing is left as it is.
    pub fn keys(&self) -> Vec<Text> {
        let mut keys = Vec::new();
        for column in self.columns.iter().filter(|column| !matches!(column.role, Role::Base | Role::Ignored)) {
            keys.push(column.custom.clone());
            match column.field() {
                None | Some("id" | "kind") => {}
                Some("satisfies" | "refines") => keys.extend(["satisfies", "refines"].map(Text::from)),
                Some(field) => keys.push(field.into()),
            }
            keys.extend(column.field().filter(|field| fields::relation(field).is_some()).map(super::links::unresolved));
        }
        let mut seen = HashSet::default();
        keys.retain(|key| seen.insert(key.clone()));
        keys
    }
}
