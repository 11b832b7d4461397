//! Finds and reads the result files of a request.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use tracelock_core::evidence::{Evidence, Report};
use tracelock_core::label;
use tracelock_evidence::{Outcome, Reading};
use tracelock_input::files::{self, FindError};

use crate::{Error, Project, Request};

const DEFAULT_PATH: &str = "bazel-testlogs";

/// Result files that have been read, but not merged.
#[derive(Default)]
pub(crate) struct Reports {
    reports: Vec<Report>,
    passed_over: Vec<String>,
}

impl Reports {
    pub fn merge(mut self, main_repo: &str) -> Evidence {
        let batches = self.reports.iter_mut().flat_map(|report| &mut report.batches);
        for batch in batches.filter(|batch| batch.target.starts_with('@')) {
            if let Ok(canonical) = label::canonical(&batch.target, main_repo) {
                batch.target = canonical;
            }
        }
        let mut evidence = Evidence::new(self.reports);
        evidence.passed_over = self.passed_over;
        evidence
    }
}

impl Project {
    /// The evidence alone, for views that need no model.
    pub fn evidence(&self, request: &Request) -> Result<Evidence, Error> {
        Ok(self.reports(request, true)?.merge(""))
    }

    /// A path that someone named must hold results. The default one need not, unless results are `required`.
    pub(crate) fn reports(&self, request: &Request, required: bool) -> Result<Reports, Error> {
        let named = [&request.evidence, &self.settings.evidence].into_iter().find(|paths| !paths.is_empty());
        let default = vec![PathBuf::from(DEFAULT_PATH)];
        let paths = named.unwrap_or(&default);

        let mut found = Vec::new();
        for (argument, path) in paths.iter().enumerate() {
            match self.workspace.find(path, true) {
                Ok(files) => found.extend(files.into_iter().map(|file| (file, vec![argument]))),
                Err(FindError::Absent(_)) if named.is_none() => {}
                Err(error) => return Err(Error::EvidencePath(error)),
            }
        }
        files::sort_and_dedup(&mut found, |(file, _)| file, |kept, (_, arguments)| kept.1.extend(arguments));

        self.progress.total.fetch_add(found.len(), Relaxed);
        let workspace = files::slashed(&self.workspace.root);
        let reading = Reading { formats: &request.formats, workspace: &workspace };
        let outcomes: Vec<_> = (found.par_iter())
            .map(|(file, _)| {
                let outcome = tracelock_evidence::read(file, reading);
                self.progress.done.fetch_add(1, Relaxed);
                outcome
            })
            .collect();

        let (mut read, mut holds_results) = (Reports::default(), vec![false; paths.len()]);
        for ((file, arguments), outcome) in found.into_iter().zip(outcomes) {
            match outcome {
                Outcome::Read(report) => {
                    arguments.into_iter().for_each(|argument| holds_results[argument] = true);
                    read.reports.push(*report);
                }
                Outcome::PassedOver => read.passed_over.push(file.shown),
                Outcome::Ignored => {}
            }
        }
        match holds_results.iter().position(|holds| !holds).filter(|_| required || named.is_some()) {
            Some(empty) => Err(Error::NoEvidence(self.workspace.show(&paths[empty]))),
            None => Ok(read),
        }
    }
}
