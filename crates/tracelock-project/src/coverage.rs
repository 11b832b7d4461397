//! `coverage-lock check` and `coverage-lock update`.

use tracelock_core::attribute::Attribution;
use tracelock_core::findings::{self, Finding, coverage_drift, ignored_description, suspect};
use tracelock_core::lock::coverage::{Comparison, Component, Sign, Topic};
use tracelock_model::coverage_lock;

use crate::{CoverageFile, Error, Loaded, output};

/// One coverage lock, held against the evidence.
pub struct Checked<'a> {
    pub file: &'a CoverageFile,
    pub component: &'a Component,
    pub comparison: &'a Comparison<'a>,
}

impl Loaded {
    /// Who each case counts for. The sets lock has no say in that.
    pub fn attribute(&self) -> Attribution<'_> {
        Attribution::new(&self.model, &self.evidence, None, &self.options)
    }

    pub fn coverage<'a>(&'a self, attribution: &'a Attribution<'a>) -> Vec<Checked<'a>> {
        let each = self.coverage_files.iter().zip(&self.options.components).zip(&attribution.coverage);
        each.map(|((file, component), comparison)| Checked { file, component, comparison }).collect()
    }

    /// The drift that shows without any result.
    pub(crate) fn reworded_under_coverage(&self) -> Vec<Finding> {
        let mut found = Vec::new();
        if !self.coverage_files.is_empty() {
            coverage_drift::check(&self.attribute(), &mut found);
        }
        found.retain(|finding| *finding.rule == suspect::RULE);
        found
    }

    /// What is worth knowing about the coverage, and fails nothing.
    pub fn coverage_warnings(&self, attribution: &Attribution) -> Vec<Finding> {
        let mut found = findings::loose_coverage::check(attribution);
        ignored_description::check(attribution, &mut found);
        findings::sort(&mut found);
        found
    }
}

impl Checked<'_> {
    /// A lock of nothing proves nothing.
    pub fn holds(&self) -> bool {
        self.file.problems.is_empty() && self.comparison.lines.is_empty() && !self.component.requirements.is_empty()
    }

    /// Whether a test stands in the way of an update. With `force`, one that lacks a description does not.
    pub fn is_blocked(&self, force: bool) -> bool {
        self.comparison.lines.iter().any(|line| line.sign == Sign::Unfit && (line.topic != Topic::Account || !force))
    }

    /// Fails if the file is something else than a coverage lock.
    pub fn require_replaceable(&self) -> Result<(), Error> {
        let refuse = || {
            Error::Usage(format!(
                "{} is no coverage lock, so it is left as it is; name another file, or delete this one first",
                self.file.path.display()
            ))
        };
        self.file.may_be_replaced.then_some(()).ok_or_else(refuse)
    }

    /// Returns whether there was anything to write.
    pub fn write(&self) -> Result<bool, Error> {
        let has_changed = !self.file.problems.is_empty() || self.comparison.updated != self.component.locked;
        if has_changed {
            let text = coverage_lock::write(&self.comparison.updated, &self.component.source);
            output::write_file(&self.file.path, |out| out.write_all(text.as_bytes()))?;
        }
        Ok(has_changed)
    }
}
