//! Configurations, and which entities are part of each.

use foldhash::HashMap;

use super::condition::Condition;
use super::{EntityId, Field, Kind, Model, Relation};
use crate::Text;

/// A position in [`Model::configurations`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConfigurationId(pub u32);

/// A product variant that verdicts are computed for.
#[derive(Debug)]
pub struct Configuration {
    /// Its id, or its features if it was made up on the command line.
    pub name: Text,
    pub entity: Option<EntityId>,
    features: Vec<EntityId>,
}

/// The configurations that an entity is part of.
#[derive(Clone, Debug, Default)]
pub struct Presence(Option<Box<[ConfigurationId]>>);

impl Presence {
    /// `None` stands for the single verdict of a model without configurations.
    pub fn includes(&self, configuration: Option<ConfigurationId>) -> bool {
        let both = self.0.as_ref().zip(configuration);
        both.is_none_or(|(present, configuration)| present.binary_search(&configuration).is_ok())
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.0.is_none() || other.0.as_ref().is_some_and(|all| all.iter().all(|&it| self.includes(Some(it))))
    }
}

impl Model {
    /// A configuration that selects from a feature model makes no variant while that model has no feature.
    pub(super) fn settle_variants(&mut self) {
        let has_features = self.of_kind(Kind::Feature).next().is_some();
        let all = self.of_kind(Kind::Configuration);
        let variants = all.filter(|(_, entity)| has_features || entity.field(Field::FeatureModel).is_none());
        self.configurations = variants.map(|(id, _)| self.configuration_of(id)).collect();
        self.settle_presence();
    }

    fn configuration_of(&self, id: EntityId) -> Configuration {
        let mut chain = vec![id];
        while let Some(base) = chain.last().and_then(|&last| self[last].linked(Relation::Extends).next())
            && !chain.contains(&base)
        {
            chain.push(base);
        }
        let mut features = Vec::new();
        for entity in chain.into_iter().rev().map(|id| &self[id]) {
            features.extend(entity.linked(Relation::Enables));
            features.retain(|&feature| entity.linked(Relation::Disables).all(|off| off != feature));
        }
        Configuration { name: self[id].id.clone(), entity: Some(id), features }
    }

    /// A condition that cannot be read leaves its entity in every configuration, and the model invalid.
    fn settle_presence(&mut self) {
        if self.configurations.is_empty() {
            return;
        }
        self.entities.iter_mut().for_each(|entity| entity.presence = Presence::default());
        let mut known: HashMap<Vec<&str>, Presence> = HashMap::default();
        let mut settled = Vec::new();
        for (id, entity) in self.entities().filter(|(_, entity)| entity.field(Field::AppliesWhen).is_some()) {
            let presence = known.entry(entity.texts(Field::AppliesWhen).collect()).or_insert_with_key(|texts| {
                let all = Condition::All(texts.iter().filter_map(|text| Condition::parse(text, self).ok()).collect());
                Presence(Some(self.configuration_ids().filter(|&id| all.holds(&self[id].features)).collect()))
            });
            settled.push((id, presence.clone()));
        }
        settled.into_iter().for_each(|(id, presence)| self.entities[id.index()].presence = presence);

        // A plan's configurations are where it runs, not where it exists. One that is made up of features has no
        // name to be listed by, so it keeps everything.
        let ids: Vec<_> = self.configuration_ids().map(|id| (id, self[id].entity)).collect();
        for entity in self.entities.iter_mut().filter(|it| it.kind != Kind::Plan && it.has_link(Relation::BoundTo)) {
            let is_listed =
                |own: Option<EntityId>| own.is_none_or(|own| entity.linked(Relation::BoundTo).any(|it| it == own));
            let present = ids.iter().filter(|(id, own)| is_listed(*own) && entity.presence.includes(Some(*id)));
            entity.presence = Presence(Some(present.map(|(id, _)| *id).collect()));
        }
    }

    pub fn configuration_ids(&self) -> impl Iterator<Item = ConfigurationId> + Clone + use<> {
        (0..self.configurations.len() as u32).map(ConfigurationId)
    }

    pub fn configuration_name(&self, configuration: Option<ConfigurationId>) -> Option<&str> {
        configuration.map(|id| self[id].name.as_str())
    }

    /// The configuration that `typed` names, or the one that has just the features that it lists.
    pub(super) fn choose_configuration(&mut self, typed: &str) -> Result<ConfigurationId, String> {
        let chosen = match self.lookup(typed, &[Kind::Configuration]) {
            Ok(id) => self.configuration_of(id),
            Err(error) => {
                let names = || typed.split(',').map(str::trim);
                if names().all(str::is_empty)
                    || (!typed.contains(',') && self.resolve(typed, &[Kind::Feature]).is_none())
                {
                    return Err(error);
                }
                let features = names().filter(|name| !name.is_empty()).map(|name| self.lookup(name, &[Kind::Feature]));
                Configuration { name: typed.into(), entity: None, features: features.collect::<Result<_, _>>()? }
            }
        };
        let known = self.configuration_ids().find(|&id| self[id].name == chosen.name);
        Ok(known.unwrap_or_else(|| {
            self.configurations.push(chosen);
            self.settle_presence();
            ConfigurationId(self.configurations.len() as u32 - 1)
        }))
    }
}

impl std::ops::Index<ConfigurationId> for Model {
    type Output = Configuration;

    fn index(&self, id: ConfigurationId) -> &Configuration {
        &self.configurations[id.0 as usize]
    }
}
