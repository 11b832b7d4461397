//! Lists of elements by name, position and attribute, in document order. Each is built on first use.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::RandomState;

use super::{Id, Name, Tree};

#[derive(Default)]
pub struct Indexes {
    all: OnceLock<Vec<Id>>,
    by_name: OnceLock<Postings>,
    by_position: OnceLock<Postings>,
    by_type_position: OnceLock<Postings>,
    by_value: OnceLock<Postings>,
    by_class: OnceLock<Postings>,
    hasher: RandomState,
}

/// A sorted multimap, which needs no allocation for each key.
struct Postings {
    keys: Vec<u64>,
    elements: Vec<Id>,
}

impl Postings {
    fn new(pairs: impl Iterator<Item = (u64, Id)>) -> Self {
        let mut pairs: Vec<_> = pairs.collect();
        pairs.sort_unstable();
        pairs.dedup();
        let (keys, elements) = pairs.into_iter().unzip();
        Self { keys, elements }
    }

    fn get(&self, key: u64) -> &[Id] {
        &self.elements[self.keys.partition_point(|&k| k < key)..self.keys.partition_point(|&k| k <= key)]
    }
}

impl Tree {
    pub fn all(&self) -> &[Id] {
        self.indexes.all.get_or_init(|| self.ids().collect())
    }

    pub fn named(&self, name: Name) -> &[Id] {
        self.keyed(&self.indexes.by_name, |id| self.element(id).name.into()).get(name.into())
    }

    pub fn at_position(&self, position: u32) -> &[Id] {
        self.keyed(&self.indexes.by_position, |id| self.element(id).among_all.position.into()).get(position.into())
    }

    pub fn at_type_position(&self, name: Name, position: u32) -> &[Id] {
        let pair = |name: Name, position: u32| u64::from(name) << 32 | u64::from(position);
        let key = |id| pair(self.element(id).name, self.element(id).among_type.position);
        self.keyed(&self.indexes.by_type_position, key).get(pair(name, position))
    }

    /// Keyed by a hash, so it may hold other elements too.
    pub fn maybe_with_value(&self, name: Name, value: &str) -> &[Id] {
        let hash = |attribute: (Name, &str)| self.indexes.hasher.hash_one(attribute);
        let pairs = || self.ids().flat_map(|id| self.attributes(id).map(move |attribute| (hash(attribute), id)));
        self.indexes.by_value.get_or_init(|| Postings::new(pairs())).get(hash((name, value)))
    }

    /// Keyed by a hash, so it may hold other elements too.
    pub fn maybe_with_class(&self, class: &str) -> &[Id] {
        let hash = |class: &str| self.indexes.hasher.hash_one(class);
        let build = || {
            let name = self.names.find("class");
            let classes = |id| name.and_then(|name| self.attribute(id, name)).unwrap_or("").split_ascii_whitespace();
            Postings::new(self.ids().flat_map(|id| classes(id).map(move |class| (hash(class), id))))
        };
        self.indexes.by_class.get_or_init(build).get(hash(class))
    }

    fn keyed<'a>(&self, index: &'a OnceLock<Postings>, key: impl Fn(Id) -> u64) -> &'a Postings {
        index.get_or_init(|| Postings::new(self.ids().map(|id| (key(id), id))))
    }

    fn ids(&self) -> std::ops::Range<Id> {
        1..self.elements.len() as Id
    }
}
