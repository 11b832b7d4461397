//! The levels and configurations that the settings name, which only the whole model can tell.

use tracelock_core::Text;
use tracelock_core::findings::{Finding, bad_level};
use tracelock_core::model::{Draft, Entity, Kind};
use tracelock_core::source::Located;
use tracelock_core::suggest::one_of;

pub(crate) struct Named {
    pub levels: Vec<Located<Text>>,
    pub configurations: Vec<Located<Text>>,
}

impl Named {
    /// Where no file defines a configuration, those that the settings name are all there are.
    pub fn settle(mut self, draft: &mut Draft) -> Vec<Finding> {
        if draft.entities.iter().all(|entity| entity.kind != Kind::Configuration) {
            self.configurations.sort_by(|a, b| a.value.cmp(&b.value));
            self.configurations.dedup_by(|a, b| a.value == b.value);
            draft
                .entities
                .extend(self.configurations.into_iter().map(|it| Entity::new(Kind::Configuration, it.value, it.span)));
        }
        let is_method = |name: &str| draft.entities.iter().any(|it| it.kind == Kind::TestMethod && it.id == name);
        let unknown =
            self.levels.iter().filter(|it| draft.policy.defined_level(&it.value).is_none() && !is_method(&it.value));
        let finding = |Located { value, span }: &Located<Text>| {
            let finding =
                bad_level::RULE.raise(format!("`{value}` is not a level"), one_of(value, draft.policy.level_names()));
            finding.at(draft.sources[span.file as usize].place(span.offset))
        };
        unknown.map(finding).collect()
    }
}
