//! Lays the lock over the evidence.

use rayon::prelude::*;

use super::{Lock, LockEntry, LockedText, by_path, pair_up};
use crate::attribute::Decision;
use crate::evidence::{CaseId, Evidence};
use crate::grouped::Grouped;
use crate::model::{EntityId, Model};

/// A case that the lock puts in a set that does not hold it.
#[derive(Clone, Copy, Debug)]
pub struct Expected<'a> {
    pub entity: EntityId,
    pub target: &'a str,
    pub entry: &'a LockEntry,
    /// The case, if it exists and so has gone to someone else.
    pub case: Option<CaseId>,
}

#[derive(Debug, Default)]
pub struct Pins<'a> {
    /// The entry of each case; empty without a lock.
    entries: Vec<Option<&'a LockEntry>>,
    pub expected: Vec<Expected<'a>>,
    by_entity: Grouped<u32>,
    pub reworded: Vec<(EntityId, &'a LockedText)>,
}

impl<'a> Pins<'a> {
    pub fn new(model: &Model, evidence: &'a Evidence, decisions: &[Decision], lock: Option<&'a Lock>) -> Self {
        let Some(Lock { content, .. }) = lock else {
            return Self { by_entity: Grouped::new(model.len(), std::iter::empty()), ..Self::default() };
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
                expected.extend(absent.map(|entity| Expected { entity, target: &locked.label, entry, case }));
            }
            (found, expected)
        });
        let (per_target, reworded): (Vec<_>, _) = rayon::join(|| per_target.collect(), || content.reworded(model));

        let (mut entries, mut expected) = (vec![None; evidence.case_count()], Vec::new());
        for (found, more) in per_target {
            found.into_iter().for_each(|(case, entry)| entries[case.index()] = Some(entry));
            expected.extend(more);
        }
        let by_entity = Grouped::new(model.len(), expected.iter().map(|e: &Expected| e.entity.index()).zip(0..));
        Self { entries, expected, by_entity, reworded }
    }

    pub fn entry(&self, case: CaseId) -> Option<&'a LockEntry> {
        *self.entries.get(case.index())?
    }

    pub fn expected_of(&self, entity: EntityId) -> impl Iterator<Item = &Expected<'a>> {
        self.by_entity.get(entity.index()).iter().map(|&index| &self.expected[index as usize])
    }
}
