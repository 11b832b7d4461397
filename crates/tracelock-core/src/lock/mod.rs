//! The lock: which cases each set is expected to hold, and what each entity said when that was reviewed.
//!
//! A lock adds expected members, never owners.

mod command;
pub mod coverage;
mod drift;
mod edit;
mod pins;
mod relock;

use std::cmp::Ordering;

pub use command::LockCommand;
pub use drift::Drift;
pub use edit::{Change, EditError};
pub(crate) use pins::{Expected, Pins};
use rayon::prelude::*;
pub use relock::{Kept, Removals};
use smallvec::SmallVec;

use crate::Text;
use crate::model::{EntityId, Fingerprint, Model};
use crate::order::natural;
use crate::source::SourceFile;

#[derive(Debug, Default)]
pub struct Lock {
    pub source: SourceFile,
    pub content: LockContent,
}

#[derive(Clone, Debug, Default)]
pub struct LockContent {
    /// In natural order, each label once.
    pub targets: Vec<LockedTarget>,
    /// In natural order. `None` in a lock of the format that has no fingerprints.
    pub texts: Option<Vec<LockedText>>,
}

#[derive(Clone, Debug, Default)]
pub struct LockedTarget {
    pub label: Text,
    pub offset: u32,
    /// In natural order, each path once.
    pub entries: Vec<LockEntry>,
}

#[derive(Clone, Debug)]
pub struct LockEntry {
    pub path: Box<str>,
    /// More than one only for a shared case.
    pub owners: SmallVec<[Text; 1]>,
    pub offset: u32,
}

#[derive(Clone, Debug)]
pub struct LockedText {
    pub id: Text,
    pub fingerprint: Fingerprint,
    pub offset: u32,
}

impl LockContent {
    pub fn target(&self, label: &str) -> Option<&LockedTarget> {
        self.targets.binary_search_by(|target| natural(&target.label, label)).ok().map(|index| &self.targets[index])
    }

    pub fn case_count(&self) -> usize {
        self.targets.iter().map(|target| target.entries.len()).sum()
    }

    /// Puts everything in order and joins the lists of equal labels. Repeated paths and ids end up side by side.
    pub fn sort(&mut self) {
        self.targets.sort_by(|a, b| natural(&a.label, &b.label));
        self.targets.dedup_by(|later, first| {
            later.label == first.label && {
                first.entries.append(&mut later.entries);
                true
            }
        });
        self.targets.retain(|target| !target.entries.is_empty());
        self.targets.par_iter_mut().for_each(|target| target.entries.sort_by(|a, b| natural(&a.path, &b.path)));
        self.texts.iter_mut().for_each(|texts| texts.sort_by(|a, b| natural(&a.id, &b.id)));
    }

    /// The entities whose text no longer has the locked fingerprint.
    pub fn reworded(&self, model: &Model) -> Vec<(EntityId, &LockedText)> {
        let texts = self.texts.as_deref().unwrap_or_default().par_iter();
        let known = texts.filter_map(|text| Some((model.find_verifiable(&text.id)?, text)));
        known.filter(|(id, text)| model.fingerprint(&model[*id]) != text.fingerprint).collect()
    }
}

/// Walks two lists that are in the natural order of their keys, pairing the items with equal keys.
fn pair_up<'a, A, B>(
    left: impl IntoIterator<Item = (&'a str, A)>,
    right: impl IntoIterator<Item = (&'a str, B)>,
) -> impl Iterator<Item = (&'a str, Option<A>, Option<B>)> {
    pair_up_by(natural, left, right)
}

fn pair_up_by<'a, A, B>(
    compare: impl Fn(&str, &str) -> Ordering,
    left: impl IntoIterator<Item = (&'a str, A)>,
    right: impl IntoIterator<Item = (&'a str, B)>,
) -> impl Iterator<Item = (&'a str, Option<A>, Option<B>)> {
    let (mut left, mut right) = (left.into_iter().peekable(), right.into_iter().peekable());
    std::iter::from_fn(move || {
        let (key, order) = match (left.peek(), right.peek()) {
            (Some(&(a, _)), Some(&(b, _))) if a == b => (a, Ordering::Equal),
            (Some(&(a, _)), Some(&(b, _))) if compare(a, b).is_gt() => (b, Ordering::Greater),
            (Some(&(a, _)), _) => (a, Ordering::Less),
            (None, Some(&(b, _))) => (b, Ordering::Greater),
            (None, None) => return None,
        };
        Some((key, left.next_if(|_| order.is_le()).map(|a| a.1), right.next_if(|_| order.is_ge()).map(|b| b.1)))
    })
}

fn by_path(entries: &[LockEntry]) -> impl Iterator<Item = (&str, &LockEntry)> {
    entries.iter().map(|entry| (&*entry.path, entry))
}

fn by_label(targets: &[LockedTarget]) -> impl Iterator<Item = (&str, &[LockEntry])> {
    targets.iter().map(|target| (target.label.as_str(), target.entries.as_slice()))
}

fn by_id(texts: &Option<Vec<LockedText>>) -> impl Iterator<Item = (&str, &LockedText)> {
    texts.iter().flatten().map(|text| (text.id.as_str(), text))
}
