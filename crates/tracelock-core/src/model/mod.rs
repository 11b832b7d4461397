//! A project's entities, with their links resolved.

mod claim;
mod claim_index;
mod entity;
mod fingerprint;
mod risk;

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::OnceLock;

pub use claim::{Claim, ClaimGroup, Presence};
pub use claim_index::{ClaimIndex, ClaimSet, ClaimsOn, Overlap};
pub use entity::{Entity, Field, Kind, Lifecycle, Link, MITIGATION_TYPES, Note, NoteKind, Relation};
pub use fingerprint::Fingerprint;
use foldhash::HashMap;
use rayon::prelude::*;

use crate::grouped::Grouped;
use crate::order::{natural, sort_by_name};
use crate::policy::{Level, Policy};
use crate::source::{Located, Place, SourceFile, Span};
use crate::{Text, label, suggest};

/// An entity's position in its model. Ids compare in the natural order of the entities' names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(u32);

impl EntityId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Claims are numbered by entity, then as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClaimId(pub(crate) u32);

/// A position in [`Model::configurations`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConfigurationId(pub u32);

/// What readers hand over to make a [`Model`].
#[derive(Debug, Default)]
pub struct Draft {
    /// How many of the `sources` are model files.
    pub file_count: usize,
    pub sources: Vec<SourceFile>,
    pub project: BTreeMap<String, serde_json::Value>,
    pub policy: Policy,
    pub entities: Vec<Entity>,
    pub configurations: Vec<Text>,
}

#[derive(Debug)]
pub struct Model {
    /// How many of the `sources` are model files, and not settings or locks.
    pub file_count: usize,
    pub sources: Vec<SourceFile>,
    /// Free-form facts about the project.
    pub project: BTreeMap<String, serde_json::Value>,
    pub policy: Policy,
    /// The product variants that verdicts are computed for.
    pub configurations: Vec<Text>,
    /// Entities that were left out because an earlier one has their id.
    pub(crate) duplicates: Vec<Entity>,
    entities: Vec<Entity>,
    by_id: HashMap<Text, EntityId>,
    /// The entities that each test verifies.
    tests: HashMap<Text, Vec<EntityId>>,
    children: Grouped<EntityId>,
    implements: Grouped<EntityId>,
    /// For each claim: its entity, its group there and its matcher there.
    claims: Vec<(EntityId, u32, u32)>,
    claim_index: OnceLock<ClaimIndex>,
}

impl Model {
    pub fn new(draft: Draft) -> Self {
        let Draft { file_count, sources, project, policy, mut entities, configurations } = draft;
        sort_by_name(&mut entities, |entity| (0, &entity.id));
        let mut duplicates = Vec::new();
        entities.dedup_by(|later, earlier| {
            later.id == earlier.id && {
                duplicates.push(later.clone());
                true
            }
        });
        let by_id: HashMap<_, _> = entities.iter().zip(0..).map(|(e, index)| (e.id.clone(), EntityId(index))).collect();
        let kinds: Vec<Kind> = entities.iter().map(|entity| entity.kind).collect();
        entities.par_iter_mut().enumerate().for_each(|(index, entity)| {
            entity.sharing = policy.sharing.unwrap_or(entity.sharing);
            for link in &mut entity.links {
                let fits = |to: &EntityId| to.index() != index && kinds[to.index()] == link.relation.points_to();
                link.resolved = by_id.get(&link.to).copied().filter(fits);
            }
            for target in entity.claims.iter_mut().filter_map(|group| group.target.as_mut()) {
                if let Ok(canonical) = label::canonical(&target.value, &policy.main_repo) {
                    target.value = canonical;
                }
            }
        });
        let mut model = Self {
            file_count,
            sources,
            project,
            policy,
            configurations,
            duplicates,
            entities,
            by_id,
            tests: HashMap::default(),
            children: Grouped::default(),
            implements: Grouped::default(),
            claims: Vec::new(),
            claim_index: OnceLock::new(),
        };
        model.number_claims();
        model.invert_links();
        model
    }

    fn number_claims(&mut self) {
        for (entity, id) in self.entities.iter().zip((0..).map(EntityId)) {
            for (group, position) in entity.claims.iter().zip(0..) {
                self.claims.extend((0..group.matchers.len() as u32).map(|matcher| (id, position, matcher)));
                if let Some(test) = &group.test {
                    self.tests.entry(test.clone()).or_default().push(id);
                }
            }
        }
    }

    fn invert_links(&mut self) {
        let (mut children, mut implements) = (Vec::new(), Vec::new());
        for (id, entity) in self.entities() {
            for (relation, to) in entity.links.iter().filter_map(|link| Some((link.relation, link.resolved?))) {
                match relation {
                    Relation::Satisfies | Relation::Refines | Relation::Mitigates => children.push((to.index(), id)),
                    Relation::ImplementedBy => {
                        children.push((id.index(), to));
                        implements.push((to.index(), id));
                    }
                    Relation::MitigatedBy => {}
                }
            }
            children.extend(self.method(entity).map(|method| (method.index(), id)));
        }
        self.children = Grouped::new(self.len(), children.iter().copied());
        self.implements = Grouped::new(self.len(), implements.iter().copied());
    }

    pub fn len(&self) -> usize {
        self.entities.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }

    /// All entities, in the natural order of their ids.
    pub fn entities(&self) -> impl Iterator<Item = (EntityId, &Entity)> + Clone {
        (0..).map(EntityId).zip(&self.entities)
    }

    pub fn par_entities(&self) -> impl IndexedParallelIterator<Item = (EntityId, &Entity)> {
        self.entities.par_iter().enumerate().map(|(index, entity)| (EntityId(index as u32), entity))
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = (EntityId, &Entity)> + Clone {
        self.entities().filter(move |(_, entity)| entity.kind == kind)
    }

    /// The entities of `kind` that the native format's conventions bind.
    pub(crate) fn conventional(&self, kind: Kind) -> impl Iterator<Item = (EntityId, &Entity)> {
        self.of_kind(kind).filter(|(_, entity)| entity.follows_conventions)
    }

    pub fn find(&self, id: &str) -> Option<EntityId> {
        self.by_id.get(id).copied()
    }

    pub fn find_verifiable(&self, id: &str) -> Option<EntityId> {
        self.find(id).filter(|&found| self[found].kind.is_verifiable())
    }

    /// The entities that the test named `id` verifies, if there is such a test.
    pub fn verified_by_test(&self, id: &str) -> Option<&[EntityId]> {
        self.tests.get(id).map(Vec::as_slice)
    }

    /// The id of a `wanted` entity that `typed` may be a slip for.
    pub fn similar_id(&self, typed: &str, wanted: impl Fn(Kind) -> bool) -> Option<&str> {
        let upper = typed.to_uppercase();
        let position = self.entities.partition_point(|entity| natural(&entity.id, &upper).is_lt());
        let near = &self.entities[suggest::neighbourhood(position, self.len())];
        suggest::closest(typed, near.iter().filter(|entity| wanted(entity.kind)).map(|entity| entity.id.as_str()))
    }

    /// The entities whose verdicts roll up into that of `id`.
    pub fn children(&self, id: EntityId) -> &[EntityId] {
        self.children.get(id.index())
    }

    /// The mitigations that the requirement `id` implements.
    pub fn implements(&self, id: EntityId) -> &[EntityId] {
        self.implements.get(id.index())
    }

    pub fn ids_of<'a>(&'a self, ids: &'a [EntityId]) -> impl Iterator<Item = &'a str> {
        ids.iter().map(|&id| self[id].id.as_str())
    }

    /// The test method that `entity` names, unless it names a level or nothing.
    pub fn method(&self, entity: &Entity) -> Option<EntityId> {
        self.find(entity.text(Field::Method)?).filter(|&id| self[id].kind == Kind::TestMethod)
    }

    /// The level that a pass must have to verify `entity`; `None` if any pass does.
    pub fn demand<'a>(&'a self, entity: &'a Entity) -> Option<Level<'a>> {
        let named = match self.method(entity) {
            Some(method) => self[method].text(Field::Level),
            None => entity.text(Field::Method),
        };
        let name = named.or(entity.demands_default_level.then_some(self.policy.default_level.as_str()))?;
        Some(self.policy.defined_level(name).unwrap_or(Level { name, rank: None }))
    }

    pub fn fingerprint(&self, entity: &Entity) -> Fingerprint {
        Fingerprint::of(entity, &self.policy.fingerprint_ignore)
    }

    pub fn claim_count(&self) -> usize {
        self.claims.len()
    }

    pub fn claim(&self, id: ClaimId) -> Claim<'_> {
        let (entity, group, matcher) = self.claims[id.0 as usize];
        let group = &self[entity].claims[group as usize];
        let matcher = &group.matchers[matcher as usize];
        Claim { id, entity, group, matcher: &matcher.value, span: matcher.span }
    }

    pub fn claims(&self) -> impl Iterator<Item = Claim<'_>> {
        (0..self.claims.len() as u32).map(|id| self.claim(ClaimId(id)))
    }

    /// Each label in a claim or in `variants`, with the id of the entity that it is written in, if any.
    pub(crate) fn written_targets(&self) -> impl Iterator<Item = (&str, &Located<Text>)> {
        let claimed = self.entities.iter().flat_map(|entity| {
            entity.claims.iter().filter_map(|group| Some((entity.id.as_str(), group.target.as_ref()?)))
        });
        claimed.chain(self.policy.variants.iter().flatten().map(|label| ("", label)))
    }

    pub fn claim_index(&self) -> &ClaimIndex {
        // Built before it is stored: a thread that waits inside `get_or_init` could be the one its builder needs.
        self.claim_index.get().unwrap_or_else(|| {
            let index = ClaimIndex::new(self);
            self.claim_index.get_or_init(|| index)
        })
    }

    /// The entities whose claims match a case, whether or not it exists.
    pub fn claimants(&self, claims: ClaimsOn, path: &str) -> smallvec::SmallVec<[EntityId; 2]> {
        let mut entities = smallvec::SmallVec::new();
        claims.matching(self, path, |claim| entities.push(claim.entity));
        entities.sort_unstable();
        entities.dedup();
        entities
    }

    /// As [`Self::claimants`], for a path from a lock, which may end in the number of a namesake.
    pub fn claimants_of_locked(&self, claims: ClaimsOn, path: &str) -> smallvec::SmallVec<[EntityId; 2]> {
        let own = self.claimants(claims, path);
        match crate::key::without_ordinal(path) {
            Some(name) if own.is_empty() => self.claimants(claims, name),
            _ => own,
        }
    }

    pub fn place(&self, span: Span) -> Option<Place> {
        self.sources.get(span.file as usize).map(|source| source.place(span.offset))
    }
}

impl Index<EntityId> for Model {
    type Output = Entity;

    fn index(&self, id: EntityId) -> &Entity {
        &self.entities[id.index()]
    }
}
