//! Checks that each reference names a record of the right type.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use tracelock_core::findings::{bad_reference, dangling_reference, duplicate_id};
use tracelock_core::text::listed;
use tracelock_core::{Text, suggest};

use super::packages::{clash, simplified};
use super::types::{TypeId, Types};
use super::values::Reference;
use super::{Fault, File};

struct Index<'t> {
    types: &'t Types,
    /// By simplified id.
    records: HashMap<Text, (Text, TypeId)>,
    /// The packages that may have more records than were read.
    cut_short: HashSet<Text>,
    sorted_ids: OnceLock<Vec<Text>>,
}

pub(super) fn resolve(files: &mut [File], types: &Types) {
    let mut cut_short: HashSet<_> =
        files.iter().filter(|file| file.is_cut_short).map(|file| file.preamble.package.clone()).collect();
    let mut records =
        HashMap::with_capacity_and_hasher(files.iter().map(|file| file.records.len()).sum(), <_>::default());
    for file in files.iter_mut() {
        // The model itself reports two that are spelt alike.
        let clashes: Vec<_> = (file.records.iter())
            .filter_map(|record| {
                let (earlier, _) =
                    records.entry(simplified(&record.id)).or_insert_with(|| (record.id.clone(), record.of));
                (*earlier != record.id).then(|| clash(&record.id, earlier, record.offset).under(&duplicate_id::RULE))
            })
            .collect();
        cut_short.extend(clashes.first().map(|_| file.preamble.package.clone()));
        file.report(clashes);
    }
    let index = Index { types, records, cut_short, sorted_ids: OnceLock::new() };
    files.par_iter_mut().for_each(|file| {
        let mut faults = Vec::new();
        for record in &mut file.records {
            let references = record.values.iter_mut().flatten().flat_map(|value| &mut value.references);
            faults.extend(references.filter_map(|reference| index.resolve(&record.id, reference)));
        }
        file.report(faults);
    });
}

impl Index<'_> {
    fn resolve(&self, from: &str, reference: &mut Reference) -> Option<Fault> {
        let Reference { id, offset, wanted, .. } = &*reference;
        let Some(&(_, found)) = self.records.get(&simplified(id)).filter(|(known, _)| known == id) else {
            return (!self.cut_short.contains(id.rsplit_once('.')?.0)).then(|| self.dangling(from, reference));
        };
        let name = |id: &TypeId| &self.types.all[*id].name;
        if let Some(wanted) = wanted.as_ref().filter(|wanted| !self.types.is_one_of(found, wanted)) {
            let cause = format!("{from} names {id}, which is of the type {}", name(&found));
            return Some(
                Fault::new(
                    *offset,
                    cause,
                    format!("name a record of one of these: {}", listed(wanted.iter().map(name))),
                )
                .under(&bad_reference::RULE),
            );
        }
        reference.found = Some(found);
        None
    }

    fn dangling(&self, from: &str, Reference { id, offset, wanted, .. }: &Reference) -> Fault {
        let ids = self.sorted_ids.get_or_init(|| {
            let mut ids: Vec<_> = self.records.values().map(|(id, _)| id.clone()).collect();
            ids.sort_unstable();
            ids
        });
        let near = &ids[suggest::neighbourhood(ids.partition_point(|known| known < id), ids.len())];
        let fix = match suggest::closest(id, near.iter().map(Text::as_str)) {
            Some(similar) => format!("did you mean {similar}?"),
            None if wanted.is_none() => "define it; or, if this is plain text, put a space between the brackets".into(),
            None => "define it, or add the directory that has it to --model".into(),
        };
        Fault::new(*offset, format!("{from} names {id}, but no file defines that record"), fix)
            .under(&dangling_reference::RULE)
    }
}
