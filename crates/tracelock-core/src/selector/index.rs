//! Finds the patterns that can match a path, or overlap a pattern, without trying them all.
//!
//! Two patterns overlap exactly when one's prefix starts the other's and one's suffix ends the other's: a `*` on
//! each side absorbs whatever the other has in the middle. So patterns are filed by prefix, then by suffix.

use std::cmp::Ordering;

use aho_corasick::AhoCorasick;

use super::Pattern;

#[derive(Debug)]
pub struct PatternIndex<T>(Affixes<Affixes<SameEnds<T>, true>, false>);

impl<T: Copy> PatternIndex<T> {
    pub fn new(patterns: Vec<(&Pattern, T)>) -> Self {
        Self(Affixes::new(
            patterns,
            |pattern| &pattern.prefix,
            |same_prefix| Affixes::new(same_prefix.to_vec(), |pattern| &pattern.suffix, SameEnds::new),
        ))
    }

    /// The patterns whose prefix and suffix fit `path`. The caller checks what lies between.
    pub fn candidates(&self, path: &str, mut found: impl FnMut(T)) {
        for suffixes in self.0.within(path) {
            for same_ends in suffixes.within(path) {
                same_ends.candidates(path, &mut found);
            }
        }
    }

    /// The patterns that overlap `pattern` and whose prefix is no longer than its own.
    pub fn overlapping(&self, pattern: &Pattern) -> impl Iterator<Item = T> {
        let suffix = &pattern.suffix;
        let fitting = self.0.within(&pattern.prefix).flat_map(move |all| all.within(suffix).chain(all.beyond(suffix)));
        fitting.flat_map(|same_ends| &same_ends.all).copied()
    }
}

/// The patterns with one prefix and one suffix.
#[derive(Debug)]
struct SameEnds<T> {
    all: Vec<T>,
    /// Where there are many, such as `*_7_*`: finds them by their longest inner piece.
    by_piece: Option<AhoCorasick>,
}

impl<T: Copy> SameEnds<T> {
    fn new(patterns: &[(&Pattern, T)]) -> Self {
        const MANY: usize = 16;
        let longest =
            |pattern: &Pattern| pattern.middle.iter().max_by_key(|piece| piece.len()).cloned().unwrap_or_default();
        let pieces = patterns.iter().map(|(pattern, _)| longest(pattern));
        let by_piece = (patterns.len() > MANY).then(|| AhoCorasick::new(pieces).ok()).flatten();
        Self { all: patterns.iter().map(|(_, value)| *value).collect(), by_piece }
    }

    fn candidates(&self, path: &str, found: impl FnMut(T)) {
        let Some(pieces) = &self.by_piece else { return self.all.iter().copied().for_each(found) };
        let mut hits: Vec<_> = pieces.find_overlapping_iter(path).map(|hit| hit.pattern().as_usize()).collect();
        hits.sort_unstable();
        hits.dedup();
        hits.into_iter().map(|index| self.all[index]).for_each(found);
    }
}

/// A trie laid out as a sorted list. With `FROM_END`, keys are read backwards.
#[derive(Debug)]
struct Affixes<V, const FROM_END: bool>(Vec<Affix<V>>);

#[derive(Debug)]
struct Affix<V> {
    key: Box<str>,
    /// The longest other key that this one extends.
    parent: Option<usize>,
    value: V,
}

impl<V, const FROM_END: bool> Affixes<V, FROM_END> {
    fn new<T>(
        mut patterns: Vec<(&Pattern, T)>,
        key: fn(&Pattern) -> &str,
        value: impl Fn(&[(&Pattern, T)]) -> V,
    ) -> Self {
        patterns.sort_by(|a, b| Self::compare(key(a.0), key(b.0)));
        let mut all = Self(Vec::new());
        for group in patterns.chunk_by(|a, b| key(a.0) == key(b.0)) {
            let key = key(group[0].0);
            let parent = all.chain(all.0.len()).find(|&index| Self::extends(key, &all.0[index].key));
            all.0.push(Affix { key: key.into(), parent, value: value(group) });
        }
        all
    }

    fn compare(a: &str, b: &str) -> Ordering {
        if FROM_END { a.bytes().rev().cmp(b.bytes().rev()) } else { a.cmp(b) }
    }

    fn extends(text: &str, key: &str) -> bool {
        if FROM_END { text.ends_with(key) } else { text.starts_with(key) }
    }

    fn position_after(&self, text: &str) -> usize {
        self.0.partition_point(|affix| Self::compare(&affix.key, text).is_le())
    }

    /// The entry before `position`, then its ancestors.
    fn chain(&self, position: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(position.checked_sub(1), |&index| self.0[index].parent)
    }

    /// The values of the keys that `text` extends or equals.
    fn within(&self, text: &str) -> impl Iterator<Item = &V> {
        let chain = self.chain(self.position_after(text)).map(|index| &self.0[index]);
        chain.skip_while(move |affix| !Self::extends(text, &affix.key)).map(|affix| &affix.value)
    }

    /// The values of the keys that extend `text`.
    fn beyond(&self, text: &str) -> impl Iterator<Item = &V> {
        let later = self.0[self.position_after(text)..].iter();
        later.take_while(move |affix| Self::extends(&affix.key, text)).map(|affix| &affix.value)
    }
}
