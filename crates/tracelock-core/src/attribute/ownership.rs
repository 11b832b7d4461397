//! The one function that decides whom a case counts for.

use smallvec::SmallVec;

use crate::evidence::Case;
use crate::model::{ClaimId, ClaimsOn, EntityId, Kind, Model};
use crate::named_enum;
use crate::policy::{Mode, Sharing};

named_enum! {
    /// Why a case counts for nobody although it names someone.
    pub enum Quarantine {
        MultiTag = "multi-tag",
        Conflict = "attribution-conflict",
        SameCode = "same-code-multiple-owners",
    }
}

/// An entity's hold on a case: through a claim or, without one, through the case's tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stake {
    pub entity: EntityId,
    pub claim: Option<ClaimId>,
}

#[derive(Clone, Debug, Default)]
pub struct Decision {
    /// The owners or, under quarantine, the entities that are named. Sorted by entity.
    pub stakes: SmallVec<[Stake; 1]>,
    pub quarantine: Option<Quarantine>,
    /// A tag names nothing that a case can count for.
    pub(crate) stray_tag: bool,
    /// A tag names an id that the claims do not give the case to.
    pub(crate) overruled_tag: bool,
}

impl Decision {
    /// The entities that hold the case, whether or not it is quarantined.
    pub fn holders(&self) -> impl Iterator<Item = EntityId> + Clone {
        self.stakes.chunk_by(|a, b| a.entity == b.entity).map(|same| same[0].entity)
    }

    pub fn owners(&self) -> impl Iterator<Item = EntityId> + Clone {
        self.holders().filter(|_| self.quarantine.is_none())
    }

    pub fn is_owned(&self) -> bool {
        self.quarantine.is_none() && !self.stakes.is_empty()
    }

    pub fn is_unowned(&self) -> bool {
        self.quarantine.is_none() && self.stakes.is_empty()
    }

    pub fn holds(&self, entity: EntityId) -> bool {
        self.stakes.iter().any(|stake| stake.entity == entity)
    }
}

pub(super) struct Judge<'a> {
    model: &'a Model,
    /// Decides for a case whose tags name no entity that could say.
    exclusive_by_default: bool,
}

impl<'a> Judge<'a> {
    pub fn new(model: &'a Model) -> Self {
        let any_exclusive = || model.entities().any(|(_, entity)| entity.is_exclusive());
        Self {
            model,
            exclusive_by_default: model.policy.sharing.map_or_else(any_exclusive, |all| all == Sharing::Exclusive),
        }
    }

    /// `picks` are the claims of tests that pick the case.
    /// `picked` hears of every claim that picks the case, also those that an earlier one makes redundant.
    pub fn decide(
        &self,
        case: &Case,
        claims: ClaimsOn,
        picks: &[ClaimId],
        synthetic_only: bool,
        picked: impl Fn(ClaimId),
    ) -> Decision {
        let model = self.model;
        let stands_alone = synthetic_only || !case.is_synthetic();
        let mut decision = Decision::default();
        if stands_alone {
            decision.stakes = self.claims_on(case, claims, picks, picked);
        }
        let claimed = !decision.stakes.is_empty();

        let mut by_tag_alone: SmallVec<[EntityId; 2]> = SmallVec::new();
        for tag in case.tags() {
            if decision.stakes.first().is_some_and(|stake| model[stake.entity].id == *tag) {
                continue;
            }
            match model.find(tag) {
                Some(entity) if model[entity].kind.is_verifiable() => by_tag_alone.push(entity),
                Some(test) if model[test].kind == Kind::Test => {}
                _ => decision.stray_tag = true,
            }
        }
        by_tag_alone.retain(|entity| !decision.holds(*entity));
        by_tag_alone.sort_unstable();
        by_tag_alone.dedup();

        let exclusive = |decision: &Decision| {
            let mut named = decision.holders().chain(by_tag_alone.iter().copied()).peekable();
            if named.peek().is_none() { self.exclusive_by_default } else { named.any(|id| model[id].is_exclusive()) }
        };
        // Several tests of one requirement are no dispute.
        let is_no_test = |tag: &&crate::Text| model.find(tag).is_none_or(|id| model[id].kind != Kind::Test);
        let multi_tag =
            case.tags().len() > 1 && case.tags().iter().filter(is_no_test).count() > 1 && exclusive(&decision);
        let hybrid = model.policy.attribution == Mode::Hybrid;
        let has_other_tag = decision.stray_tag || !by_tag_alone.is_empty();
        let tags_own = hybrid && !(claimed && has_other_tag && exclusive(&decision));

        if multi_tag || (tags_own && stands_alone) {
            decision.stakes.extend(by_tag_alone.iter().map(|&entity| Stake { entity, claim: None }));
            decision.stakes.sort_by_key(|stake| stake.entity);
        }
        if multi_tag {
            decision.quarantine = Some(Quarantine::MultiTag);
        } else if decision.holders().nth(1).is_some() && decision.holders().any(|id| model[id].is_exclusive()) {
            decision.quarantine = Some(Quarantine::Conflict);
        } else {
            decision.overruled_tag = !tags_own && if claimed { has_other_tag } else { !by_tag_alone.is_empty() };
        }
        decision
    }

    /// The claims that pick the case. An entity needs its later ones only where a claim may be met in one
    /// configuration or on one rig, and not on another.
    fn claims_on(
        &self,
        case: &Case,
        claims: ClaimsOn,
        picks: &[ClaimId],
        picked: impl Fn(ClaimId),
    ) -> SmallVec<[Stake; 1]> {
        let mut stakes = SmallVec::<[Stake; 1]>::new();
        for path in std::iter::once(&*case.path).chain(Some(case.name()).filter(|name| name.len() < case.path.len())) {
            claims.matching(self.model, path, |claim| {
                picked(claim.id);
                stakes.push(Stake { entity: claim.entity, claim: Some(claim.id) });
            });
        }
        for &pick in picks {
            picked(pick);
            let entities = self.model.beneficiaries(self.model.claim(pick).entity);
            stakes.extend(entities.map(|entity| Stake { entity, claim: Some(pick) }));
        }
        stakes.sort_unstable_by_key(|stake| (stake.entity, stake.claim));
        let first_will_do = self.model.configurations.is_empty() && !self.model.has_tests();
        stakes.dedup_by(|later, first| later == first || (first_will_do && later.entity == first.entity));
        stakes
    }
}
