//! Narrows a model to one configuration, one plan or both. Who owns a case does not depend on it.

use super::{ConfigurationId, EntityId, Kind, Model, Relation};
use crate::Text;

#[derive(Clone, Debug, Default)]
pub struct Lens {
    pub configuration: Option<ConfigurationId>,
    pub plan: Option<EntityId>,
    /// Where verdicts are computed. `[None]` in a model without configurations.
    pub columns: Vec<Option<ConfigurationId>>,
    /// The requirements in the plan's scope.
    pub scope: Vec<EntityId>,
    /// The plan's rigs. Each must have a result, and no other rig counts.
    pub rigs: Vec<Text>,
    /// By entity; empty if nothing is hidden.
    hidden: Vec<bool>,
}

impl Lens {
    pub fn shows(&self, id: EntityId) -> bool {
        self.hidden.get(id.index()) != Some(&true)
    }

    pub fn is_set(&self) -> bool {
        self.configuration.is_some() || self.plan.is_some()
    }
}

impl Model {
    pub(super) fn whole_lens(&self) -> Lens {
        let columns = self.configuration_ids().map(Some).chain(self.configurations.is_empty().then_some(None));
        Lens { columns: columns.collect(), ..Lens::default() }
    }

    /// Sets the lens to what the user typed. The error says what is wrong with that.
    pub fn focus(&mut self, configuration: Option<&str>, plan: Option<&str>) -> Result<(), String> {
        self.lens = self.whole_lens();
        if let Some(typed) = configuration {
            let chosen = Some(self.choose_configuration(typed)?);
            let hidden = self.entities.iter().map(|entity| !entity.presence.includes(chosen)).collect();
            self.lens = Lens { configuration: chosen, columns: vec![chosen], hidden, ..Lens::default() };
        }
        if let Some(typed) = plan {
            let plan = self.lookup(typed, &[Kind::Plan])?;
            let lens = self.plan_lens(plan);
            if lens.columns.is_empty() {
                return Err(format!(
                    "the plan {} is not for {}",
                    self[plan].id,
                    configuration.unwrap_or("any configuration")
                ));
            }
            self.lens = lens;
        }
        self.invert_links();
        Ok(())
    }

    /// The present lens, narrowed to `plan`: its configurations, its rigs, its members and the requirements in scope.
    pub fn plan_lens(&self, plan: EntityId) -> Lens {
        let members: Vec<_> = self.plan_members(plan).into_iter().map(|member| member.test).collect();
        let is_hidden = |(id, entity): (_, &super::Entity)| {
            !self.lens.shows(id) || entity.kind.is_judged() || entity.kind == Kind::Test
        };
        let mut hidden: Vec<bool> = self.entities().map(is_hidden).collect();
        let bound = self.plan_columns(plan);
        let columns: Vec<_> = self.lens.columns.iter().copied().filter(|column| bound.contains(column)).collect();
        let scope = self.plan_scope(plan, &members);
        // What is part of no configuration at all stays in sight, so that a gate does not pass over it.
        let is_elsewhere = |id: EntityId| {
            self.is_in_none(id, &columns) && self.configuration_ids().any(|it| self[id].presence.includes(Some(it)))
        };
        scope.iter().filter(|&&id| !is_elsewhere(id)).chain(&members).for_each(|id| hidden[id.index()] = false);
        Lens {
            configuration: self.lens.configuration,
            plan: Some(plan),
            columns,
            scope,
            rigs: self[plan].links(Relation::RunsOn).map(|link| link.to.clone()).collect(),
            hidden,
        }
    }

    /// Whether `id` is shown, and part of `configuration`.
    pub fn is_present(&self, id: EntityId, configuration: Option<ConfigurationId>) -> bool {
        self.lens.shows(id) && self[id].presence.includes(configuration)
    }

    pub fn is_in_none(&self, id: EntityId, columns: &[Option<ConfigurationId>]) -> bool {
        !columns.iter().any(|&column| self[id].presence.includes(column))
    }

    /// ` in CONF-1`, for messages about a model that is narrowed to a configuration.
    pub fn in_lens(&self) -> String {
        self.configuration_name(self.lens.configuration).map(|name| format!(" in {name}")).unwrap_or_default()
    }
}
