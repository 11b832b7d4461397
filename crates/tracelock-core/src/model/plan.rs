//! What a test plan covers.

use foldhash::HashSet;

use super::{ConfigurationId, Entity, EntityId, Field, Kind, Model, Relation, TestStatus};

#[derive(Clone, Copy, Debug)]
pub struct PlanMember {
    pub test: EntityId,
    /// The plan names it, as opposed to selecting it.
    pub is_explicit: bool,
}

impl Model {
    /// The tests that the plan names, then those that it selects: shallow files first, then by path.
    pub fn plan_members(&self, plan: EntityId) -> Vec<PlanMember> {
        let plan = &self[plan];
        let mut selected: Vec<_> = self.of_kind(Kind::Test).filter(|(_, test)| self.selects(plan, test)).collect();
        selected.sort_by_key(|(_, test)| test.span);
        let named = plan.linked(Relation::Includes).filter(|&test| self.lens.shows(test)).map(|test| (test, true));
        let mut seen = HashSet::default();
        let all = named.chain(selected.into_iter().map(|(test, _)| (test, false)));
        all.filter(|(test, _)| seen.insert(*test)).map(|(test, is_explicit)| PlanMember { test, is_explicit }).collect()
    }

    fn selects(&self, plan: &Entity, test: &Entity) -> bool {
        let fits = |field, value: &dyn Fn(&str) -> bool| plan.field(field).map(|_| plan.texts(field).any(value));
        let domains = || test.linked(Relation::Verifies).filter_map(|id| self[id].text(Field::Domain));
        let criteria = [
            fits(Field::SelectLevel, &|level| test.text(Field::Level) == Some(level)),
            fits(Field::SelectTag, &|wanted| test.tags.iter().any(|tag| tag == wanted)),
            fits(Field::SelectDomain, &|wanted| domains().any(|domain| domain == wanted)),
        ];
        criteria.contains(&Some(true)) && !criteria.contains(&Some(false)) && test.test_status() != TestStatus::Draft
    }

    /// What the plan demonstrates and all that is derived from that; without `demonstrates`, what `members` verify.
    pub(super) fn plan_scope(&self, plan: EntityId, members: &[EntityId]) -> Vec<EntityId> {
        let mut scope = match self[plan].has_link(Relation::Demonstrates) {
            true => self.with_descendants(self[plan].linked(Relation::Demonstrates).flat_map(|id| {
                self.referrers(id, Relation::Serves).chain((self[id].kind == Kind::Requirement).then_some(id))
            })),
            false => {
                let linking = members.iter().filter(|&&test| self[test].test_status() != TestStatus::Retired);
                linking.flat_map(|&test| self[test].linked(Relation::Verifies)).collect()
            }
        };
        scope.retain(|&id| self.lens.shows(id));
        scope.sort_unstable();
        scope.dedup();
        scope
    }

    pub fn with_descendants(&self, roots: impl Iterator<Item = EntityId>) -> Vec<EntityId> {
        let (mut all, mut seen): (Vec<_>, HashSet<_>) = roots.map(|id| (id, id)).unzip();
        let mut next = 0;
        while let Some(&id) = all.get(next) {
            all.extend(self.referrers(id, Relation::Refines).filter(|&child| seen.insert(child)));
            next += 1;
        }
        all
    }

    /// The configurations that the plan is for, whatever the lens.
    pub fn plan_columns(&self, plan: EntityId) -> Vec<Option<ConfigurationId>> {
        let bound = || self[plan].linked(Relation::BoundTo);
        let is_bound = |column: &Option<ConfigurationId>| {
            column.is_none_or(|id| bound().next().is_none() || bound().any(|bound| self[id].entity == Some(bound)))
        };
        self.whole_lens().columns.into_iter().filter(is_bound).filter(|&it| self[plan].presence.includes(it)).collect()
    }
}
