use foldhash::HashSet;

use crate::Text;
use crate::evidence::Feed;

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

    /// Whether `feed` belongs to another lane. A feed that names none belongs to all.
    pub fn excludes(&self, feed: &Feed) -> bool {
        self.name.as_ref().zip(feed.lane.as_ref()).is_some_and(|(name, lane)| name != lane)
    }
}
