//! Ids, level and artifact, joined as the hooks join them.

use tracelock_core::Text;

/// A literal. Two are equal if their values are.
#[derive(Clone, Debug)]
pub struct Value<'a> {
    pub text: Text,
    pub source: &'a str,
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tags<'a> {
    pub ids: Vec<Text>,
    pub level: Option<Value<'a>>,
    pub artifact: Vec<(Value<'a>, Value<'a>)>,
}

impl<'a> Tags<'a> {
    pub fn add_ids(&mut self, ids: impl IntoIterator<Item = Text>) {
        for id in ids {
            if !self.ids.contains(&id) {
                self.ids.push(id);
            }
        }
    }

    pub fn stamp(&self, key: &Value) -> Option<&Value<'a>> {
        self.artifact.iter().find(|(own, _)| own.text == key.text).map(|(_, value)| value)
    }

    /// Takes the ids, the level and each stamp from `outer` where this has none.
    pub fn within(mut self, outer: &Self) -> Self {
        if self.ids.is_empty() {
            self.ids.clone_from(&outer.ids);
        }
        self.level = self.level.or_else(|| outer.level.clone());
        let stamps: Vec<_> = outer.artifact.iter().filter(|(key, _)| self.stamp(key).is_none()).cloned().collect();
        self.artifact.extend(stamps);
        self
    }

    /// Joins declarations of one scope: their ids add up.
    pub fn beside(mut self, other: &Self) -> Self {
        self.add_ids(other.ids.iter().cloned());
        self.within(other)
    }

    /// The level and the stamps of this that `other` lacks or has otherwise.
    pub fn missing_in(&self, other: &Self) -> Self {
        let artifact = self.artifact.iter().filter(|(key, value)| other.stamp(key) != Some(value)).cloned().collect();
        Self { ids: Vec::new(), level: self.level.clone().filter(|_| self.level != other.level), artifact }
    }

    pub fn has_settings(&self) -> bool {
        self.level.is_some() || !self.artifact.is_empty()
    }

    pub fn has_settings_of(&self, other: &Self) -> bool {
        !self.missing_in(other).has_settings() && !other.missing_in(self).has_settings()
    }
}
