//! What the changes to a file reach.

use std::collections::BTreeSet;
use std::ops::Bound;

use tracelock_core::Text;

/// Qualified names, such as `["TestDoor", "test_opens"]`. The empty one is the module.
#[derive(Default)]
pub struct Names<'a>(BTreeSet<Vec<&'a str>>);

impl<'a> Names<'a> {
    pub fn extend(&mut self, names: &'a [Vec<Text>]) {
        self.0.extend(names.iter().map(|name| name.iter().map(Text::as_str).collect()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[&'a str]> {
        self.0.iter().map(Vec::as_slice)
    }

    /// Whether one is `name`, or the module or a class around it.
    pub fn covers(&self, name: &[&'a str]) -> bool {
        (0..=name.len()).any(|length| self.0.contains(&name[..length]))
    }

    /// Whether one is `name` or lies inside it.
    pub fn is_within(&self, name: &[&'a str]) -> bool {
        let mut from = self.0.range::<[&str], _>((Bound::Included(name), Bound::Unbounded));
        from.next().is_some_and(|next| next.starts_with(name))
    }

    pub fn touches(&self, name: &[&'a str]) -> bool {
        self.covers(name) || self.is_within(name)
    }
}
