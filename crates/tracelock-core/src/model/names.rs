//! The names that an entity goes by: its id, its qualified name, its title and its external references.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::{Entity, EntityId, Field, Kind, Model};
use crate::Text;
use crate::order::natural;
use crate::suggest;

type Several = HashMap<Text, Vec<EntityId>>;

/// All but the ids are indexed on first use, since most models refer to ids alone.
#[derive(Debug, Default)]
pub(super) struct Names {
    ids: HashMap<Text, EntityId>,
    qualified: OnceLock<Several>,
    titles: OnceLock<Several>,
    external: OnceLock<Several>,
}

impl Names {
    pub fn new(entities: &[Entity]) -> Self {
        let ids = entities.iter().zip(0..).map(|(entity, index)| (entity.id.clone(), EntityId(index)));
        Self { ids: ids.collect(), ..Self::default() }
    }
}

/// Like `REQ-4` or `SYS_BRK-001`: a capital first, and a number after the last dash.
pub fn looks_like_id(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_uppercase())
        && text.rsplit_once('-').is_some_and(|(_, number)| number.starts_with(|c: char| c.is_ascii_digit()))
}

fn is_id_alone(text: &str) -> bool {
    looks_like_id(text) && !text.contains([' ', ':'])
}

impl Model {
    pub fn find(&self, id: &str) -> Option<EntityId> {
        self.names.ids.get(id).copied()
    }

    pub fn find_verifiable(&self, id: &str) -> Option<EntityId> {
        self.find(id).filter(|&found| self[found].kind.is_verifiable())
    }

    fn having<'m>(&self, index: &'m OnceLock<Several>, field: Field, value: &str) -> &'m [EntityId] {
        let build = || {
            let mut index = Several::default();
            // Only an entity that has a qualified name can be referred to by its title.
            let is_named = |entity: &Entity| field != Field::Title || entity.field(Field::QualifiedName).is_some();
            for (id, entity) in self.entities().filter(|(_, entity)| is_named(entity)) {
                entity.texts(field).for_each(|text| index.entry(text.into()).or_default().push(id));
            }
            index
        };
        index.get_or_init(build).get(value).map_or(&[], Vec::as_slice)
    }

    /// The entities that `reference` may stand for: by id, or else by qualified name, or else by title.
    pub fn candidates(&self, reference: &str) -> &[EntityId] {
        if let Some(id) = self.names.ids.get(reference) {
            return std::slice::from_ref(id);
        }
        match self.with_qualified_name(reference) {
            [] if !is_id_alone(reference) => self.having(&self.names.titles, Field::Title, reference),
            found => found,
        }
    }

    /// A file may be named like one id and hold another.
    fn with_qualified_name(&self, name: &str) -> &[EntityId] {
        if is_id_alone(name) { &[] } else { self.having(&self.names.qualified, Field::QualifiedName, name) }
    }

    /// The one entity of the `wanted` kinds that `reference` stands for.
    pub fn resolve(&self, reference: &str, wanted: &[Kind]) -> Option<EntityId> {
        let mut fitting = self.candidates(reference).iter().filter(|&&id| wanted.contains(&self[id].kind));
        fitting.next().copied().filter(|_| fitting.next().is_none())
    }

    /// As [`Self::resolve`], for a name that the user typed. The error says what may have been meant.
    pub fn lookup(&self, typed: &str, wanted: &[Kind]) -> Result<EntityId, String> {
        self.resolve(typed, wanted).ok_or_else(|| {
            let noun = if let [only] = wanted { only.noun() } else { "entity" };
            let of_kind = || self.entities().filter(|(_, entity)| wanted.contains(&entity.kind));
            let ids = || of_kind().map(|(_, entity)| entity.id.as_str());
            let hint = match self.candidates(typed) {
                [other] => format!("that is the {} {}", self[*other].kind.noun(), self[*other].id),
                [] if of_kind().next().is_none() => "it has none at all".into(),
                [] => match suggest::closest(typed, ids()) {
                    Some(similar) => format!("did you mean {similar}?"),
                    None => format!("it has {}", crate::text::listed(ids())),
                },
                several => return format!("`{typed}` names {}; use an id", crate::text::listed(self.ids_of(several))),
            };
            format!("the model has no {noun} `{typed}`; {hint}")
        })
    }

    pub fn with_external_reference(&self, reference: &str) -> &[EntityId] {
        self.having(&self.names.external, Field::ExtRef, reference)
    }

    /// The entities that a result may mean by `name`: by id, qualified name or external reference.
    pub fn meant_by_result(&self, name: &str) -> &[EntityId] {
        match self.names.ids.get(name) {
            Some(id) => std::slice::from_ref(id),
            None => match self.with_qualified_name(name) {
                [] => self.with_external_reference(name),
                found => found,
            },
        }
    }

    /// The one test case that a result means by `name`.
    pub fn test_named(&self, name: &str) -> Option<EntityId> {
        let mut tests = self.meant_by_result(name).iter().filter(|&&id| self[id].kind == Kind::Test);
        tests.next().copied().filter(|_| tests.next().is_none())
    }

    /// The id of a `wanted` entity that `typed` may be a slip for.
    pub fn similar_id(&self, typed: &str, wanted: impl Fn(Kind) -> bool) -> Option<&str> {
        let near = |name: &str| {
            let position = self.entities.partition_point(|entity| natural(&entity.id, name).is_lt());
            &self.entities[suggest::neighbourhood(position, self.len())]
        };
        let near = near(&typed.to_uppercase()).iter().chain(near(typed));
        suggest::closest(typed, near.filter(|entity| wanted(entity.kind)).map(|entity| entity.id.as_str()))
    }
}
