//! Finds the claims that pick a path, and the claims that overlap, without comparing all with all.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use rayon::prelude::*;

use super::{Claim, ClaimId, Model};
use crate::Text;
use crate::selector::{Matcher, PatternIndex, shortest_common_path, suffix};

/// A claim is compared with at most this many others, so that a thousand claims on one whole target give
/// thousands of findings and not half a million.
const MAX_PARTNERS: usize = 20;

/// The claims of a model, by target.
#[derive(Debug)]
pub struct ClaimIndex {
    targets: Vec<(Text, ClaimSet)>,
    by_label: HashMap<Text, usize>,
    untargeted: Option<ClaimSet>,
}

impl ClaimIndex {
    pub(super) fn new(model: &Model) -> Self {
        let mut lists: HashMap<Option<&str>, Vec<ClaimId>> = HashMap::default();
        let mut next = 0;
        for group in model.entities.iter().flat_map(|entity| &entity.claims) {
            let ids = next..next + group.matchers.len() as u32;
            next = ids.end;
            lists
                .entry(group.target.as_ref().map(|target| target.value.as_str()))
                .or_default()
                .extend(ids.map(ClaimId));
        }
        let untargeted = lists.remove(&None).map(|claims| ClaimSet::new(model, claims));
        let lists: Vec<_> = lists.into_iter().filter_map(|(label, claims)| Some((label?, claims))).collect();
        let mut targets: Vec<(Text, _)> =
            lists.into_par_iter().map(|(label, claims)| (label.into(), ClaimSet::new(model, claims))).collect();
        targets.par_sort_unstable_by(|a, b| crate::order::natural(&a.0, &b.0));
        let by_label = targets.iter().enumerate().map(|(index, (label, _))| (label.clone(), index)).collect();
        Self { targets, by_label, untargeted }
    }

    /// Each claimed target with its claims, in natural order.
    pub fn targets(&self) -> &[(Text, ClaimSet)] {
        &self.targets
    }

    /// The claims that apply to `target`: its own, and those that name no target.
    pub fn on(&self, target: &str) -> ClaimsOn<'_> {
        ClaimsOn([self.by_label.get(target).map(|&index| &self.targets[index].1), self.untargeted.as_ref()])
    }
}

#[derive(Clone, Copy)]
pub struct ClaimsOn<'a>([Option<&'a ClaimSet>; 2]);

impl<'a> ClaimsOn<'a> {
    /// The claims that name the target.
    pub fn targeted(self) -> Self {
        Self([self.0[0], None])
    }

    /// The claims of tests, which name no target.
    pub fn untargeted(self) -> Self {
        Self([None, self.0[1]])
    }

    /// Calls `found` with each claim that matches `path`.
    pub fn matching(self, model: &'a Model, path: &str, mut found: impl FnMut(Claim<'a>)) {
        for set in self.0.into_iter().flatten() {
            set.candidates(path, |id| {
                let claim = model.claim(id);
                if claim.matcher.matches(path) {
                    found(claim);
                }
            });
        }
    }

    pub fn all(self) -> impl Iterator<Item = ClaimId> {
        self.0.into_iter().flatten().flat_map(|set| set.all.iter().copied())
    }
}

#[derive(Debug)]
pub struct ClaimSet {
    all: Vec<ClaimId>,
    /// Sorted by the hash of the path.
    literals: Vec<(u64, ClaimId)>,
    /// Sorted by the hash of the name's segments.
    suffixes: Vec<(u64, ClaimId)>,
    /// Whether any of them has one segment, two, and so on.
    suffix_lengths: Vec<bool>,
    patterns: PatternIndex<ClaimId>,
    whole: Vec<ClaimId>,
}

fn hash(text: &str) -> u64 {
    FixedState::default().hash_one(text)
}

fn with_hash(sorted: &[(u64, ClaimId)], text: impl FnOnce() -> u64) -> impl Iterator<Item = ClaimId> {
    let wanted = if sorted.is_empty() { 0 } else { text() };
    let start = sorted.partition_point(|(hash, _)| *hash < wanted);
    sorted[start..].iter().take_while(move |(hash, _)| *hash == wanted).map(|(_, id)| *id)
}

impl ClaimSet {
    pub fn new(model: &Model, all: Vec<ClaimId>) -> Self {
        let (mut literals, mut suffixes, mut patterns, mut whole) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut suffix_lengths = Vec::new();
        for &id in &all {
            match model.claim(id).matcher {
                Matcher::Literal(path) => literals.push((hash(path), id)),
                Matcher::Suffix(name) => {
                    let (last, hash) = suffix::hashes(name).enumerate().last().unwrap_or_default();
                    suffix_lengths.resize(suffix_lengths.len().max(last + 1), false);
                    suffix_lengths[last] = true;
                    suffixes.push((hash, id));
                }
                Matcher::Pattern(pattern) => patterns.push((&**pattern, id)),
                Matcher::Whole => whole.push(id),
                // Found through the tag of a case, not through its path.
                Matcher::Scenario(_) | Matcher::Tagged => {}
            }
        }
        literals.sort_unstable();
        suffixes.sort_unstable();
        Self { all, literals, suffixes, suffix_lengths, patterns: PatternIndex::new(patterns), whole }
    }

    /// The claims, in the order of their entities.
    pub fn all(&self) -> &[ClaimId] {
        &self.all
    }

    fn candidates(&self, path: &str, mut found: impl FnMut(ClaimId)) {
        with_hash(&self.literals, || hash(path)).for_each(&mut found);
        if !self.suffixes.is_empty() {
            let ends = self.suffix_lengths.iter().zip(suffix::hashes(path)).filter(|(is_used, _)| **is_used);
            ends.flat_map(|(_, hash)| with_hash(&self.suffixes, move || hash)).for_each(&mut found);
        }
        self.patterns.candidates(path, &mut found);
        self.whole.iter().copied().for_each(found);
    }

    /// The pairs of claims that some path would match both of, as far as they are `wanted`.
    pub fn overlaps<'a>(&self, model: &'a Model, wanted: impl Fn(&Claim, &Claim) -> bool) -> Vec<Overlap<'a>> {
        let (mut pairs, mut candidates) = (Vec::new(), Vec::new());
        for claim in self.all.iter().map(|&id| model.claim(id)) {
            let mut compare = |others: &mut dyn Iterator<Item = ClaimId>| {
                let others = others.filter(|&id| id != claim.id).map(|id| model.claim(id));
                let overlaps =
                    others.filter(|other| wanted(&claim, other)).filter_map(|other| Overlap::of(claim, other));
                pairs.extend(overlaps.take(MAX_PARTNERS));
            };
            let whole = self.whole.iter().copied();
            match claim.matcher {
                Matcher::Literal(path) | Matcher::Suffix(path) => {
                    self.candidates(path, |id| candidates.push(id));
                    compare(&mut candidates.drain(..));
                }
                Matcher::Pattern(pattern) => compare(&mut self.patterns.overlapping(pattern).chain(whole)),
                Matcher::Whole => compare(&mut { whole }),
                Matcher::Scenario(_) | Matcher::Tagged => {}
            }
        }
        pairs.sort_by_key(|pair| (pair.later.id, pair.earlier.id));
        pairs.dedup_by_key(|pair| (pair.later.id, pair.earlier.id));
        pairs
    }
}

/// Two claims that would pick the same case, in the order in which they are written.
pub struct Overlap<'a> {
    pub earlier: Claim<'a>,
    pub later: Claim<'a>,
    /// A shortest path that both pick; empty if both pick everything.
    pub example: String,
}

impl<'a> Overlap<'a> {
    fn of(a: Claim<'a>, b: Claim<'a>) -> Option<Self> {
        let (earlier, later) = if (a.span, a.id) < (b.span, b.id) { (a, b) } else { (b, a) };
        Some(Self { earlier, later, example: shortest_common_path(earlier.matcher, later.matcher)? })
    }

    /// The end of a message about the two claims.
    pub fn both_pick(&self) -> String {
        match self.example.as_str() {
            "" => "both pick every case".into(),
            example => format!("both pick \"{example}\""),
        }
    }
}
