//! What the user says that columns, values and kinds mean.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tracelock_core::model::Kind;
use tracelock_core::suggest::one_of;
use tracelock_input::files::slashed;
use tracelock_input::sheet::squashed;
use tracelock_project::{Error, read_text};

use crate::fields::CUSTOM;
use crate::names;

pub const IGNORE: &str = "ignore";

type Pairs = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mapping {
    /// From a column, an attribute or a type of relation to a field, `custom`, `custom.NAME` or `ignore`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub columns: Pairs,
    /// From a sheet, a type of object or a value of the `kind` column to a kind or `ignore`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub kinds: Pairs,
    /// For a field, from their word to ours.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, Pairs>,
}

pub fn is_same_name(a: &str, b: &str) -> bool {
    a == b || Some(squashed(a)).is_some_and(|a| !a.is_empty() && a == squashed(b))
}

fn look_up<'p>(pairs: &'p Pairs, name: &str) -> Option<&'p str> {
    let loosely = || pairs.iter().find(|(known, _)| is_same_name(known, name)).map(|(_, meaning)| meaning);
    pairs.get(name).or_else(loosely).map(String::as_str)
}

impl Mapping {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let source = read_text(path, &slashed(path))?;
        toml::from_str(&source.text).map_err(|error| {
            let place = source.place(error.span().map_or(0, |span| span.start as u32));
            Error::Usage(format!("{place}: {}; a mapping has [columns], [kinds] and [values.FIELD]", error.message()))
        })
    }

    /// What `later` says goes before what is here.
    pub fn add(&mut self, later: &Self) {
        self.columns.retain(|name, _| look_up(&later.columns, name).is_none());
        self.columns.extend(later.columns.clone());
        self.kinds.retain(|name, _| look_up(&later.kinds, name).is_none());
        self.kinds.extend(later.kinds.clone());
        for (field, words) in &later.values {
            self.values.entry(field.clone()).or_default().extend(words.clone());
        }
    }

    pub fn check(&self) -> Result<(), Error> {
        let fields = || names::FIELDS.iter().map(|(field, _)| *field);
        let targets = self.columns.values().filter(|it| it.strip_prefix(CUSTOM).is_none_or(str::is_empty));
        let refuse = |name: &str, what: &str, allowed: Vec<&str>| match allowed.contains(&name) {
            true => Ok(()),
            false => Err(Error::Usage(format!("in the mapping, `{name}` is not {what}; {}", one_of(name, allowed)))),
        };
        for target in targets.chain(self.values.keys()) {
            refuse(target, "a field", ["custom", IGNORE].into_iter().chain(fields()).collect())?;
        }
        let kinds = || Kind::JUDGED.iter().map(|kind| kind.name()).chain([IGNORE]).collect();
        self.kinds.values().try_for_each(|kind| refuse(kind, "a kind", kinds()))
    }

    pub fn column(&self, heading: &str) -> Option<&str> {
        look_up(&self.columns, heading)
    }

    pub fn ignores_kind(&self, name: &str) -> bool {
        look_up(&self.kinds, name) == Some(IGNORE)
    }

    pub fn kind(&self, name: &str) -> Option<Kind> {
        look_up(&self.kinds, name).and_then(Kind::from_name).or_else(|| names::kind(name))
    }

    pub fn value(&self, field: &str, theirs: &str) -> Option<&str> {
        let words = self.values.get(field)?;
        let loosely = || words.iter().find(|(word, _)| word.to_lowercase() == theirs.to_lowercase()).map(|it| it.1);
        words.get(theirs).or_else(loosely).map(String::as_str)
    }
}
