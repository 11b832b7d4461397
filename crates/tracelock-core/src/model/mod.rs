//! A project's entities, with their links resolved.

mod claim;
mod claim_index;
mod condition;
mod entity;
mod fingerprint;
mod kind;
mod lens;
mod link;
mod names;
mod plan;
mod risk;
mod test_case;
mod variants;

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::OnceLock;

pub use claim::{Claim, ClaimGroup};
pub use claim_index::{ClaimIndex, ClaimSet, ClaimsOn, Overlap};
pub use condition::Condition;
pub use entity::{
    ARGUMENT_TYPES, ASILS, Entity, Field, GOAL_TYPES, Lifecycle, MITIGATION_TYPES, Note, NoteKind, SILS,
    TESTED_STATUSES, USAGE,
};
pub use fingerprint::{Fingerprint, as_text, words};
pub use kind::Kind;
pub use lens::Lens;
pub use link::{Link, Relation};
use names::Names;
pub use names::looks_like_id;
pub use plan::PlanMember;
use rayon::prelude::*;
pub use test_case::{TestStatus, is_on_hardware};
pub use variants::{Configuration, ConfigurationId, Presence};

use crate::grouped::Grouped;
use crate::order::sort_by_name;
use crate::policy::{Level, Policy};
use crate::setup::Setup;
use crate::source::{Located, Place, SourceFile, Span};
use crate::{Text, label};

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

/// What readers hand over to make a [`Model`].
#[derive(Debug, Default)]
pub struct Draft {
    /// How many of the `sources` are model files.
    pub file_count: usize,
    pub sources: Vec<SourceFile>,
    pub project: BTreeMap<String, serde_json::Value>,
    pub policy: Policy,
    pub setup: Setup,
    pub entities: Vec<Entity>,
}

#[derive(Debug)]
pub struct Model {
    /// How many of the `sources` are model files, and not settings or locks.
    pub file_count: usize,
    pub sources: Vec<SourceFile>,
    /// Free-form facts about the project.
    pub project: BTreeMap<String, serde_json::Value>,
    pub policy: Policy,
    pub setup: Setup,
    /// The product variants that verdicts are computed for.
    pub configurations: Vec<Configuration>,
    pub lens: Lens,
    /// Entities that were left out because an earlier one has their id.
    pub(crate) duplicates: Vec<Entity>,
    entities: Vec<Entity>,
    names: Names,
    has_tests: bool,
    /// The links that lead to each entity.
    referrers: Grouped<(EntityId, Relation)>,
    children: Grouped<EntityId>,
    implements: Grouped<EntityId>,
    /// For each claim: its entity, its group there and its matcher there.
    claims: Vec<(EntityId, u32, u32)>,
    claim_index: OnceLock<ClaimIndex>,
}

impl Model {
    pub fn new(draft: Draft) -> Self {
        let Draft { file_count, sources, project, policy, setup, mut entities } = draft;
        sort_by_name(&mut entities, |entity| (0, &entity.id));
        let mut duplicates = Vec::new();
        entities.dedup_by(|later, earlier| {
            later.id == earlier.id && {
                duplicates.push(later.clone());
                true
            }
        });
        let mut model = Self {
            file_count,
            sources,
            project,
            policy,
            setup,
            configurations: Vec::new(),
            lens: Lens::default(),
            duplicates,
            names: Names::new(&entities),
            has_tests: entities.iter().any(|entity| entity.kind == Kind::Test),
            entities,
            referrers: Grouped::default(),
            children: Grouped::default(),
            implements: Grouped::default(),
            claims: Vec::new(),
            claim_index: OnceLock::new(),
        };
        model.settle_entities();
        model.number_claims();
        model.invert_links();
        model.settle_variants();
        model.lens = model.whole_lens();
        model
    }

    /// Resolves links, and gives targets and levels the spelling that they are compared in.
    fn settle_entities(&mut self) {
        let resolve = |(id, entity): (EntityId, &Entity)| -> smallvec::SmallVec<[_; 1]> {
            let other = |link: &Link| self.resolve(&link.to, link.relation.points_to()).filter(|&to| to != id);
            entity.links.iter().map(|link| other(link).map(|to| (to, self[to].id.clone()))).collect()
        };
        let resolved: Vec<_> = self.par_entities().map(resolve).collect();
        let policy = &self.policy;
        self.entities.par_iter_mut().zip(resolved).for_each(|(entity, resolved)| {
            entity.sharing = policy.sharing.unwrap_or(entity.sharing);
            for (link, (to, name)) in entity.links.iter_mut().zip(resolved).filter_map(|(link, to)| Some((link, to?))) {
                (link.resolved, link.to) = (Some(to), name);
            }
            // Two names may have led to one entity.
            let mut seen = foldhash::HashSet::default();
            if entity.links.len() > 1 {
                entity.links.retain(|link| {
                    link.resolved.is_none_or(|to| seen.insert((link.relation, to, link.version.clone())))
                });
            }
            let of_test = entity.field(Field::Level).filter(|_| entity.kind == Kind::Test).and_then(|level| {
                Some(Located { value: policy.provided_by_test(&level.value)?.into(), span: level.span })
            });
            for group in &mut entity.claims {
                group.level = group.level.take().or_else(|| of_test.clone());
                if let Some(target) = &mut group.target
                    && let Ok(canonical) = label::canonical(&target.value, &policy.main_repo)
                {
                    target.value = canonical;
                }
            }
        });
    }

    fn number_claims(&mut self) {
        for (entity, id) in self.entities.iter().zip((0..).map(EntityId)) {
            for (group, position) in entity.claims.iter().zip(0..) {
                self.claims.extend((0..group.matchers.len() as u32).map(|matcher| (id, position, matcher)));
            }
        }
    }

    /// What the lens hides rolls up into nothing.
    fn invert_links(&mut self) {
        let (mut referrers, mut children, mut implements) = (Vec::new(), Vec::new(), Vec::new());
        for (id, entity) in self.entities() {
            for (relation, to) in entity.links.iter().filter_map(|link| Some((link.relation, link.resolved?))) {
                referrers.push((to.index(), (id, relation)));
                match relation {
                    _ if !self.lens.shows(id) || !self.lens.shows(to) => {}
                    Relation::Satisfies | Relation::Refines | Relation::Mitigates => children.push((to.index(), id)),
                    Relation::ImplementedBy => {
                        children.push((id.index(), to));
                        implements.push((to.index(), id));
                    }
                    _ => {}
                }
            }
            children.extend(self.method(entity).filter(|_| self.lens.shows(id)).map(|method| (method.index(), id)));
        }
        // One parent may be pinned at two versions.
        referrers.dedup();
        children.dedup();
        self.referrers = Grouped::new(self.len(), referrers.iter().copied());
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

    /// The entities that the lens shows.
    pub fn shown(&self) -> impl Iterator<Item = (EntityId, &Entity)> + Clone {
        self.entities().filter(|(id, _)| self.lens.shows(*id))
    }

    /// The entities of `kind` that the lens shows.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = (EntityId, &Entity)> + Clone {
        self.shown().filter(move |(_, entity)| entity.kind == kind)
    }

    /// The entities of `kind` that the native format's conventions bind, whatever the lens.
    pub(crate) fn conventional(&self, kind: Kind) -> impl Iterator<Item = (EntityId, &Entity)> {
        self.entities().filter(move |(_, entity)| entity.kind == kind && entity.follows_conventions)
    }

    /// The entities that the lens shows and that have a link of `relation` to `id`.
    pub fn referrers(&self, id: EntityId, relation: Relation) -> impl Iterator<Item = EntityId> + Clone {
        self.all_referrers(id, relation).filter(|&from| self.lens.shows(from))
    }

    fn all_referrers(&self, id: EntityId, relation: Relation) -> impl Iterator<Item = EntityId> + Clone {
        self.referrers.get(id.index()).iter().filter(move |link| link.1 == relation).map(|link| link.0)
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

    /// The claims that `holder` has itself.
    pub fn claims_of(&self, holder: EntityId) -> impl Iterator<Item = Claim<'_>> + Clone {
        let start = self.claims.partition_point(|claim| claim.0 < holder);
        let ids = (start..self.claims.len()).take_while(move |&id| self.claims[id].0 == holder);
        ids.map(|id| self.claim(ClaimId(id as u32)))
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
        claims.matching(self, path, |claim| entities.extend(self.beneficiaries(claim.entity)));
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
