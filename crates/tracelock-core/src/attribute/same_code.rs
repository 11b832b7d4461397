//! Catches one test that runs in several targets and counts for a different entity in each.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::Decision;
use crate::evidence::{CaseId, Evidence};
use crate::label;
use crate::model::Model;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// Their source file is the same.
    SameFile,
    /// Their targets are listed together in `config.variants`.
    Variants,
    /// They come from outside Bazel, and a source file is unknown, so nothing tells them apart.
    Indistinguishable,
    /// An absolute source path could be either of two files.
    AmbiguousSource,
    /// Only the path is the same.
    PathOnly,
    /// They stand in different suites of one report, which makes them different tests.
    OneReport,
}

/// Owned cases with equal paths and different owners.
#[derive(Debug)]
pub struct Twins {
    pub likeness: Likeness,
    pub cases: Vec<CaseId>,
}

impl Twins {
    pub fn are_same_code(&self) -> bool {
        matches!(self.likeness, Likeness::SameFile | Likeness::Variants | Likeness::Indistinguishable)
    }
}

pub(super) fn find(model: &Model, evidence: &Evidence, decisions: &[Decision]) -> Vec<Twins> {
    if evidence.targets().len() < 2 {
        return Vec::new();
    }
    // Half a hash and an id sort as one integer; equal paths end up side by side.
    let mut keys: Vec<u64> = evidence
        .par_cases()
        .map(|(id, case)| FixedState::default().hash_one(&case.path) << 32 | u64::from(id.0))
        .collect();
    keys.par_sort_unstable();
    let search = Search { model, evidence, decisions, relative_files: OnceLock::new() };
    let mut twins: Vec<Twins> = keys
        .par_chunk_by(|a, b| a >> 32 == b >> 32)
        .filter(|same_hash| same_hash.len() > 1)
        .flat_map_iter(|same_hash| {
            let owned = same_hash.iter().map(|&key| CaseId(key as u32)).filter(|id| decisions[id.index()].is_owned());
            buckets(owned, |id| Some(&*evidence[id].path)).into_iter().flat_map(|same_path| search.classify(same_path))
        })
        .collect();
    twins.sort_by_key(|twins| twins.cases[0]);
    twins
}

/// The groups of two or more cases with one key, in the order of their first case.
fn buckets<K: Ord + Copy>(cases: impl Iterator<Item = CaseId>, key: impl Fn(CaseId) -> Option<K>) -> Vec<Vec<CaseId>> {
    let mut keyed: Vec<_> = cases.filter_map(|id| Some((key(id)?, id))).collect();
    keyed.sort_unstable();
    let groups = keyed.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1);
    groups.map(|group| group.iter().map(|(_, id)| *id).collect()).collect()
}

struct Search<'a> {
    model: &'a Model,
    evidence: &'a Evidence,
    decisions: &'a [Decision],
    relative_files: OnceLock<HashSet<&'a str>>,
}

impl<'a> Search<'a> {
    fn classify(&self, mut cases: Vec<CaseId>) -> Vec<Twins> {
        let (evidence, mut distinct) = (self.evidence, Vec::new());
        let by_file = buckets(cases.iter().copied(), |id| self.source(id));
        let by_variant =
            buckets(cases.iter().copied(), |id| self.model.policy.variant_group(evidence.label(&evidence[id])));
        let groups = (by_file.into_iter().map(|group| (Likeness::SameFile, group)))
            .chain(by_variant.into_iter().map(|group| (Likeness::Variants, group)));
        let mut twins: Vec<Twins> = groups
            .map(|(likeness, group)| Twins { likeness, cases: self.rivals(&group) })
            .filter(|twins| !twins.cases.is_empty())
            .collect();

        for cases in buckets(cases.iter().copied(), |id| Some(evidence[id].worst().report)) {
            let owner = |id: &CaseId| self.decisions[id.index()].owners().next();
            if cases.iter().any(|id| owner(id) != owner(&cases[0])) {
                distinct.push(Twins { likeness: Likeness::OneReport, cases });
            }
        }
        let settled: HashSet<CaseId> = twins.iter().flat_map(|twins| &twins.cases).copied().collect();
        cases.retain(|id| !settled.contains(id) && !evidence[*id].is_synthetic());
        let cases = self.rivals(&cases);
        if !cases.is_empty() {
            let any = |test: &dyn Fn(&crate::evidence::Case) -> bool| cases.iter().any(|&id| test(&evidence[id]));
            let likeness = if any(&|case| label::is_pseudo(evidence.label(case))) && any(&|case| case.file().is_none())
            {
                Likeness::Indistinguishable
            } else if any(&|case| case.file().is_some_and(|file| self.relative_forms(file).nth(1).is_some())) {
                Likeness::AmbiguousSource
            } else {
                Likeness::PathOnly
            };
            twins.push(Twins { likeness, cases });
        }
        twins.append(&mut distinct);
        twins
    }

    /// The cases for which another report has a case with another owner. One report's suites hold different tests.
    fn rivals(&self, cases: &[CaseId]) -> Vec<CaseId> {
        let owners = |id: CaseId| self.decisions[id.index()].owners();
        if !cases.iter().any(|&id| owners(id).any(|owner| self.model[owner].is_exclusive())) {
            return Vec::new();
        }
        let traits = |id: CaseId| (owners(id).next(), Some(self.evidence[id].worst().report));
        let mut counts: HashMap<_, usize> = HashMap::default();
        for (owner, report) in cases.iter().map(|&id| traits(id)) {
            for key in [(owner, None), (None, report), (owner, report)] {
                *counts.entry(key).or_default() += 1;
            }
        }
        let has_rival = |id: &CaseId| {
            let (owner, report) = traits(*id);
            counts[&(owner, None)] + counts[&(None, report)] - counts[&(owner, report)] < cases.len()
        };
        cases.iter().copied().filter(has_rival).collect()
    }

    /// The case's source file; relative, if an absolute path can only be one of the recorded relative ones.
    fn source(&self, id: CaseId) -> Option<&'a str> {
        let file = self.evidence[id].file()?;
        let mut forms = self.relative_forms(file);
        Some(forms.next().filter(|_| forms.next().is_none()).unwrap_or(file))
    }

    fn relative_forms<'f>(&self, file: &'f str) -> impl Iterator<Item = &'f str> {
        let files = || self.evidence.cases().filter_map(|(_, case)| case.file());
        let tails = file.match_indices('/').filter(|_| is_absolute(file)).map(|(at, _)| &file[at + 1..]);
        tails.filter(move |tail| {
            self.relative_files.get_or_init(|| files().filter(|file| !is_absolute(file)).collect()).contains(tail)
        })
    }
}

fn is_absolute(file: &str) -> bool {
    file.starts_with('/') || file.get(1..3) == Some(":/")
}
