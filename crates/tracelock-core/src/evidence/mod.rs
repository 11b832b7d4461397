//! Test results from all files, merged by case key.

mod case;
mod feed;
mod labels;
mod merge;
mod record;
mod report;
mod retries;

use std::ops::{Index, Range};

pub use case::{Case, Detail, Facts, SkipReason, Stamp, Status, TestResult};
pub use feed::{Feed, FeedProblem};
use foldhash::HashMap;
use rayon::prelude::*;
pub use record::{Artefact, Limit, Measurement, Provenance};
pub use report::{Batch, INCOMPLETE, Report, ReportFile, Slot, Stored, UNREADABLE};
pub use retries::follow_renamed_files;

use crate::order::natural;
use crate::source::Place;
use crate::{Text, key, suggest};

macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident, $field:ident, $output:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$name> for Evidence {
            type Output = $output;

            fn index(&self, id: $name) -> &$output {
                &self.$field[id.index()]
            }
        }
    };
}

index_type! {
    /// Ids compare by target, then path, in natural order.
    CaseId, cases, Case
}
index_type! { TargetId, targets, Target }
index_type! { ReportId, files, ReportFile }

#[derive(Debug, Default)]
pub struct Evidence {
    pub files: Vec<ReportFile>,
    /// Files that lay among the results in a result format's syntax, but hold no tests.
    pub passed_over: Vec<String>,
    pub feeds: Vec<Feed>,
    /// The time that ages were reckoned from, if any feed limits them.
    pub as_of: Option<jiff::Timestamp>,
    targets: Vec<Target>,
    by_label: HashMap<Text, TargetId>,
    cases: Vec<Case>,
}

/// A target that ran, even if it reported no case.
#[derive(Debug, Default)]
pub struct Target {
    pub label: Text,
    cases: Range<u32>,
    /// Results about a whole run. They are never cases.
    pub scoped: Vec<Case>,
    /// Ids declared on suites, and the first file that did so.
    pub suite_tags: Option<(ReportId, Vec<Text>)>,
    /// `[target]` is its only case.
    pub synthetic_only: bool,
    /// A shard or run of it that has no report, although others have.
    pub lacks: Option<String>,
}

impl Target {
    pub fn case_ids(&self) -> impl ExactSizeIterator<Item = CaseId> + Clone + use<> {
        self.cases.clone().map(CaseId)
    }

    /// The failures outside any case. While there is one, no result of the target can be trusted.
    pub fn taints(&self) -> impl Iterator<Item = &Case> {
        self.scoped.iter().filter(|case| case.status().is_failure())
    }

    pub fn describe_lack(&self) -> Option<String> {
        self.lacks.as_ref().map(|part| format!("{} has no results for {part}", self.label))
    }

    pub fn is_tainted(&self) -> bool {
        self.taints().next().is_some()
    }

    /// The taints that stand for results that were lost: unreadable files and runs that broke off.
    pub fn losses(&self) -> impl Iterator<Item = &Case> {
        self.taints().filter(|case| case.is_loss())
    }
}

impl Case {
    pub fn is_loss(&self) -> bool {
        matches!(&*self.path, UNREADABLE | INCOMPLETE)
    }

    /// Its position from 1 among the cases of its name.
    pub fn ordinal(&self) -> u32 {
        self.path[self.name().len()..].trim_matches([' ', '[', ']']).parse().unwrap_or(1)
    }

    /// Its line in its file, or 0.
    pub fn line(&self) -> u32 {
        self.file().map_or(0, |_| self.worst().line)
    }

    /// What a target-scope result says, less the name that only tells which sort it is.
    pub fn cause(&self) -> String {
        if self.is_loss() { crate::text::first_line(self.worst().message(), 600).into() } else { self.summary() }
    }

    /// `<hooks>: teardown failed`: what a target-scope result says, on one line.
    pub fn summary(&self) -> String {
        match crate::text::first_line(self.worst().message(), 600) {
            "" => format!("{}: {}", self.path, self.status()),
            message => format!("{}: {message}", self.path),
        }
    }
}

impl Evidence {
    /// The targets that ran, in natural order.
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    pub fn target(&self, label: &str) -> Option<&Target> {
        self.by_label.get(label).map(|&id| &self[id])
    }

    pub fn file_count(&self) -> usize {
        self.files.iter().filter(|file| !file.is_about_others).count()
    }

    /// The reports that come from the results store.
    pub fn stored(&self) -> impl Iterator<Item = (ReportId, &Stored)> {
        (0..).map(ReportId).zip(&self.files).filter_map(|(id, file)| Some((id, file.stored.as_ref()?)))
    }

    pub fn bound_texts(&self) -> impl Iterator<Item = (ReportId, &[(Text, crate::model::Fingerprint)])> {
        (0..).map(ReportId).zip(&self.files).filter_map(|(id, file)| Some((id, file.bound_texts()?)))
    }

    pub fn case_count(&self) -> usize {
        self.cases.len()
    }

    pub fn find(&self, target: &str, path: &str) -> Option<CaseId> {
        let target = self.target(target)?;
        let position = self.cases_of(target).binary_search_by(|case| natural(&case.path, path)).ok()?;
        Some(CaseId(target.cases.start + position as u32))
    }

    pub fn cases(&self) -> impl Iterator<Item = (CaseId, &Case)> + Clone {
        (0..).map(CaseId).zip(&self.cases)
    }

    pub fn par_cases(&self) -> impl IndexedParallelIterator<Item = (CaseId, &Case)> {
        self.cases.par_iter().enumerate().map(|(index, case)| (CaseId(index as u32), case))
    }

    pub fn cases_of(&self, target: &Target) -> &[Case] {
        &self.cases[target.cases.start as usize..target.cases.end as usize]
    }

    /// Whether the target's run went wrong as a whole, so that the absence of a case says nothing.
    pub fn broke_down(&self, target: &Target) -> bool {
        target.is_tainted() || (target.synthetic_only && self.cases_of(target)[0].status().is_failure())
    }

    pub fn label(&self, case: &Case) -> &str {
        &self[case.target].label
    }

    pub fn key(&self, case: &Case) -> String {
        key::join(self.label(case), &case.path)
    }

    pub fn measurements(&self) -> impl Iterator<Item = (&Case, &TestResult, &Measurement)> {
        let results = self.cases.iter().flat_map(|case| case.results().iter().map(move |result| (case, result)));
        results
            .flat_map(|(case, result)| result.measurements().iter().map(move |measurement| (case, result, measurement)))
    }

    /// Each stamp that some result carries, in order.
    pub fn stamps(&self) -> std::collections::BTreeSet<&Stamp> {
        self.cases.par_iter().flat_map_iter(Case::results).flat_map_iter(|result| &result.facts.stamps).collect()
    }

    /// Where to look for a result: the test's source if the runner named it, else the result file.
    pub fn place(&self, result: &TestResult) -> Place {
        match &result.facts.file {
            Some(file) => Place { line: result.line, ..Place::file(file) },
            None => Place::file(&self[result.report].path),
        }
    }

    /// The path on `target` that a missing `path` may have been renamed to, among the cases that are `eligible`.
    pub fn similar_path(&self, target: &str, path: &str, eligible: impl Fn(CaseId) -> bool) -> Option<&str> {
        let target = self.target(target)?;
        let cases = self.cases_of(target);
        let near = suggest::neighbourhood(cases.partition_point(|case| natural(&case.path, path).is_lt()), cases.len());
        let ids = target.case_ids().skip(near.start).take(near.len());
        suggest::closest(path, ids.filter(|&id| eligible(id)).map(|id| &*self[id].path))
    }
}
