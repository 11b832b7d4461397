//! Decides which of the rewritten files may be written.

use std::collections::BTreeMap;
use std::mem::take;

use foldhash::{HashMap, HashSet};
use tracelock_core::Text;

use super::file::File;
use super::{Outcome, Request, guards};
use crate::python::Sources;

const REFUSED: &str = "is refused";
const LACKS_TEST: &str = "does not define the test of a decided case";

impl Outcome {
    pub(super) fn gather(&mut self, request: &Request, sources: &Sources, mut files: Vec<File>) {
        let changes: Vec<_> = files.iter_mut().map(|file| take(&mut file.change)).collect();
        let guarded = guards::check(sources, &changes, request.trust_main_guard);
        self.refusals.extend(guarded.refusals);
        self.refusals.extend(files.iter_mut().flat_map(|file| take(&mut file.refusals)));
        self.refusals.sort();
        self.refusals.dedup();

        let refused: HashSet<&Text> = self.refusals.iter().map(|refusal| &refusal.path).collect();
        let lacking = self.not_defined.iter().map(|(_, module)| (module, LACKS_TEST));
        let faulty: BTreeMap<_, _> = lacking.chain(refused.iter().map(|path| (*path, REFUSED))).collect();
        let mut linked: HashMap<&Text, &Text> = HashMap::default();
        for (file, other) in guarded.links.iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
            if faulty.contains_key(other) {
                linked.entry(file).and_modify(|first| *first = other.min(first)).or_insert(other);
            }
        }
        let cause = |path: &Text| match (faulty.get(path), linked.get(path), faulty.first_key_value()) {
            (Some(fault), ..) => Some(format!("it {fault}")),
            (_, Some(other), _) => Some(format!("it is linked to {other}, which {}", faulty[other])),
            (.., Some((other, fault))) if !request.partial => Some(format!("{other} {fault}")),
            _ => None,
        };
        for (file, change) in files.into_iter().zip(&changes) {
            if refused.contains(&sources.files[change.file].path) {
                continue;
            }
            self.unchanged.extend(file.unchanged);
            self.untagged.extend(file.untagged);
            match file.rewritten.map(|rewritten| (cause(&rewritten.path), rewritten)) {
                Some((Some(cause), rewritten)) => self.held_back.push((rewritten, cause)),
                Some((None, rewritten)) => self.write.push(rewritten),
                None => {}
            }
        }
        self.unchanged.sort_unstable();
        self.untagged.sort_unstable();
        self.untagged.dedup();
    }
}
