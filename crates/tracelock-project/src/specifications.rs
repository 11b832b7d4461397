//! The files that hold formal test specifications.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tracelock_core::findings::{Finding, bad_specification};
use tracelock_core::specification::{Specification, Specifications, spelling};
use tracelock_input::text;

use crate::{Error, Project, Request};

impl Project {
    /// Each file's specification, or else all that is wrong with any of them.
    pub fn read_specifications<'p>(
        &self,
        paths: impl IntoIterator<Item = &'p PathBuf>,
    ) -> Result<Vec<Specification>, Vec<Finding>> {
        let paths: Vec<_> = paths.into_iter().collect();
        let read: Vec<_> = paths.par_iter().map(|path| self.read_specification(path)).collect();
        let mut found: Vec<_> = read.iter().filter_map(|it| it.as_ref().err()).flatten().cloned().collect();
        tracelock_core::findings::sort(&mut found);
        found.dedup_by(|a, b| (&a.place, &a.message) == (&b.place, &b.message));
        if found.is_empty() { Ok(read.into_iter().flatten().collect()) } else { Err(found) }
    }

    fn read_specification(&self, path: &Path) -> Result<Specification, Vec<Finding>> {
        let raise = |cause, fix, place| bad_specification::RULE.raise(cause, fix).at(place);
        let source =
            text::read(path, &self.workspace.show(path)).map_err(|it| vec![raise(it.cause, it.fix, it.place)])?;
        let read = tracelock_model::specification::read(&source.text);
        read.map_err(|problems| {
            problems.into_iter().map(|it| raise(it.cause, it.fix, source.place(it.offset))).collect()
        })
    }

    /// Those of the request, and those of the settings that have other labels.
    pub(crate) fn listed_specifications<'s>(&'s self, request: &'s Request) -> Vec<&'s (String, PathBuf)> {
        let is_replaced =
            |label: &str| request.specifications.iter().any(|(other, _)| spelling(other) == spelling(label));
        let configured = self.settings.specifications.iter().filter(|(label, _)| !is_replaced(label));
        configured.chain(&request.specifications).collect()
    }

    pub(crate) fn specifications(&self, request: &Request) -> Result<Specifications, Error> {
        let listed = self.listed_specifications(request);
        let read = self
            .read_specifications(listed.iter().map(|(_, path)| path))
            .map_err(|found| Error::Invalid("test specification", found))?;
        let mut specifications = Specifications::default();
        for ((label, path), specification) in listed.into_iter().zip(read) {
            let refuse = |why| {
                Error::Usage(format!(
                    "`{label}` cannot name a test specification: {why}; give each a label such as //unit:name"
                ))
            };
            specifications.add(label, &self.workspace.show(path), specification).map_err(refuse)?;
        }
        Ok(specifications)
    }
}
