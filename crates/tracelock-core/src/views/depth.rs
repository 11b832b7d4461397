//! At how many levels a requirement is tested.

use crate::model::{EntityId, Field, is_on_hardware};
use crate::{Assessment, named_enum};

named_enum! {
    pub enum Depth {
        /// No active test.
        None = "none",
        /// One level, and that is hardware in the loop.
        HilOnly = "hil-only",
        Single = "single",
        /// Two levels or more.
        Ok = "ok",
    }
}

impl Depth {
    pub fn of(levels: &[&str]) -> Self {
        match levels {
            [] => Self::None,
            [only] if is_on_hardware(only) => Self::HilOnly,
            [_] => Self::Single,
            _ => Self::Ok,
        }
    }
}

impl<'a> Assessment<'a> {
    /// The levels of the requirement's active tests, and of the cases that it claims or holds itself, each once.
    /// How they fared plays no part.
    pub fn levels_of(&self, id: EntityId) -> Vec<&'a str> {
        let model = self.model;
        let mut levels: Vec<_> = model.active_tests_of(id).filter_map(|test| test.text(Field::Level)).collect();
        if !model[id].expects_tests {
            let is_new = |name: &&str| levels.iter().all(|&level| model.policy.provided_by_test(level) != Some(name));
            let own = self.members(id).into_iter().filter(|member| member.test.is_none());
            let own: Vec<_> = own.map(|member| member.level.name).filter(is_new).collect();
            levels.extend(own);
        }
        levels.sort_by_key(|&level| (model.policy.level(level).rank, level));
        levels.dedup();
        levels
    }
}
