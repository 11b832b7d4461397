use foldhash::HashSet;

use crate::Text;

/// The part of the test suite that a run was meant to cover. A lane never changes a verdict.
#[derive(Debug, Default)]
pub struct Lane {
    pub name: Option<String>,
    /// The targets that the lane runs, if they were listed.
    pub targets: Option<HashSet<Text>>,
}

impl Lane {
    pub fn is_set(&self) -> bool {
        self.name.is_some() || self.targets.is_some()
    }

    /// Whether the lane runs `target`; `None` if nothing says which targets it runs.
    pub fn includes(&self, target: &str) -> Option<bool> {
        self.targets.as_ref().map(|targets| targets.contains(target))
    }
}
