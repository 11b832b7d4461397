//! Lays the locks over the evidence.

use foldhash::HashSet;
use rayon::prelude::*;

use super::coverage::{Comparison, Component};
use super::{Lock, LockEntry, LockedText, by_path, pair_up};
use crate::attribute::Decision;
use crate::evidence::{CaseId, Evidence};
use crate::grouped::Grouped;
use crate::model::{EntityId, Model};

/// A case that the lock puts in a set that does not hold it.
#[derive(Clone, Copy, Debug)]
pub struct Expected<'a> {
    pub entity: EntityId,
    /// Empty for a test of a coverage lock that is not there. The path is then its uid.
    pub target: &'a str,
    pub path: &'a str,
    /// Its line in the sets lock; `None` if a coverage lock expects it.
    pub entry: Option<&'a LockEntry>,
    /// The case, if it exists and so has gone to someone else.
    pub case: Option<CaseId>,
}

#[derive(Debug, Default)]
pub struct Pins<'a> {
    /// The entry of each case; empty without a lock.
    entries: Vec<Option<&'a LockEntry>>,
    /// By entity, whether a coverage lock lists its cases; empty without one. `unlocked` are those that it lacks.
    is_covered: Vec<bool>,
    unlocked: HashSet<(CaseId, EntityId)>,
    pub expected: Vec<Expected<'a>>,
    by_entity: Grouped<u32>,
    /// By the sets lock.
    pub reworded: Vec<(EntityId, &'a LockedText)>,
}

impl<'a> Pins<'a> {
    pub fn new(model: &Model, evidence: &'a Evidence, decisions: &[Decision], lock: Option<&'a Lock>) -> Self {
        let Some(Lock { content, .. }) = lock else {
            return Self::default().grouped(model);
        };
        let per_target = content.targets.par_iter().map(|locked| {
            let (mut found, mut expected) = (Vec::new(), Vec::new());
            let cases = evidence.target(&locked.label).into_iter().flat_map(|target| target.case_ids());
            for (_, entry, case) in pair_up(by_path(&locked.entries), cases.map(|id| (&*evidence[id].path, id))) {
                let Some(entry) = entry else { continue };
                found.extend(case.map(|case| (case, entry)));
                let holds =
                    |owner| case.is_some_and(|id| decisions[id.index()].holders().any(|e| model[e].id == owner));
                let absent = entry.owners.iter().filter(|owner| !holds(*owner));
                let absent = absent.filter_map(|owner| model.find_verifiable(owner));
                expected.extend(absent.map(|entity| Expected {
                    entity,
                    target: &locked.label,
                    path: &entry.path,
                    entry: Some(entry),
                    case,
                }));
            }
            (found, expected)
        });
        let (per_target, reworded): (Vec<_>, _) = rayon::join(|| per_target.collect(), || content.reworded(model));

        let (mut entries, mut expected) = (vec![None; evidence.case_count()], Vec::new());
        for (found, more) in per_target {
            found.into_iter().for_each(|(case, entry)| entries[case.index()] = Some(entry));
            expected.extend(more);
        }
        Self { entries, expected, reworded, ..Self::default() }.grouped(model)
    }

    fn grouped(self, model: &Model) -> Self {
        Self { by_entity: Grouped::new(model.len(), self.expected.iter().map(|it| it.entity.index()).zip(0..)), ..self }
    }

    /// Adds what the coverage lock of `component` pins.
    pub fn with(mut self, model: &Model, component: &Component, comparison: &Comparison<'a>) -> Self {
        self.is_covered.resize(model.len(), false);
        component.requirements.iter().for_each(|id| self.is_covered[id.index()] = true);
        self.unlocked.extend(&comparison.unlocked);
        self.expected.extend(&comparison.expected);
        self.grouped(model)
    }

    pub fn is_covered(&self, entity: EntityId) -> bool {
        self.is_covered.get(entity.index()) == Some(&true)
    }

    /// Whether some lock lists `case` for `entity`.
    pub fn locks(&self, model: &Model, case: CaseId, entity: EntityId) -> bool {
        self.entry(case).is_some_and(|entry| entry.owners.contains(&model[entity].id))
            || (self.is_covered(entity) && !self.unlocked.contains(&(case, entity)))
    }

    /// For each line of the sets lock that names a set without its case: the first such set, and the line.
    pub fn unmet_entries(&self) -> impl Iterator<Item = (Expected<'a>, &'a LockEntry)> {
        let of_one_line = self.expected.chunk_by(|a, b| std::ptr::eq(a.path, b.path));
        of_one_line.filter_map(|same| Some((same[0], same[0].entry?)))
    }

    pub fn entry(&self, case: CaseId) -> Option<&'a LockEntry> {
        *self.entries.get(case.index())?
    }

    pub fn expected_of(&self, entity: EntityId) -> impl Iterator<Item = &Expected<'a>> {
        self.by_entity.get(entity.index()).iter().map(|&index| &self.expected[index as usize])
    }
}
