//! Looks for annotations in the project's source code.

use std::path::{Path, PathBuf};

use tracelock_code::scan;
use tracelock_core::annotated::Annotated;
use tracelock_core::annotation::Relation;
use tracelock_core::findings::{self, Finding, Severity, unknown_annotation};
use tracelock_core::model::Model;
use tracelock_input::tree::Node;
use tracelock_model::Reader;

use crate::{Error, Loaded, LockChoice, Need, Project, Request};

/// Which files to look in: `[scan]` in the settings, or the flags, which add their exclusions to it.
#[derive(Clone, Debug, Default)]
pub struct ScanChoice {
    pub root: Option<PathBuf>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub files: Vec<PathBuf>,
    /// The scan was not asked for, so a project that annotates no implementation at all lacks none.
    pub is_unasked: bool,
}

impl ScanChoice {
    pub(crate) fn read(reader: &mut Reader, node: Node) -> Self {
        let mut choice = Self::default();
        for entry in reader.mapping(node, "`scan`").unwrap_or_default() {
            let mut globs =
                || entry.value.one_or_many().filter_map(|it| reader.text(it, entry.key)).map(Into::into).collect();
            match entry.key {
                "include" => choice.include = globs(),
                "exclude" => choice.exclude = globs(),
                "root" => choice.root = reader.text(entry.value, entry.key).map(Into::into),
                _ => reader.unknown_key(&entry, "`scan`", &["root", "include", "exclude"]),
            }
        }
        choice
    }
}

impl Project {
    pub fn scan(&self, choice: &ScanChoice, model: &Model) -> Result<Annotated, Error> {
        let settings = &self.settings.scan;
        let root: &Path = choice.root.as_ref().or(settings.root.as_ref()).unwrap_or(&self.workspace.root);
        let include = if choice.include.is_empty() { &settings.include } else { &choice.include };
        let exclude = &[&settings.exclude[..], &choice.exclude].concat();
        let found = scan::scan(&scan::Request {
            root,
            include,
            exclude,
            files: &choice.files,
            patterns: &model.policy.annotation_patterns,
            ids: &model.id_spelling(),
        });
        let found = found.map_err(|error| Error::Usage(error.to_string()))?;
        if found.files_read == 0 && include.len() + exclude.len() > 0 {
            return Err(Error::Usage(
                "the globs of `include` and `exclude` leave no source file to scan; correct them".into(),
            ));
        }
        let mut annotated = Annotated::new(model, found.annotations, found.files_read, found.skipped);
        annotated.expects_implementation =
            !choice.is_unasked || annotated.all.iter().any(|it| it.relation == Relation::Implements);
        if let root = self.workspace.show(root)
            && root != "."
            && !root.is_empty()
        {
            annotated.root = root + "/";
        }
        Ok(annotated)
    }

    /// What is wrong with the annotations that `request` asks for. Results are read only if it names some.
    pub fn check_annotations(&self, request: &Request, despite_model: bool) -> Result<(Loaded, Vec<Finding>), Error> {
        let need = if request.evidence.is_empty() { Need::NoEvidence } else { Need::Evidence };
        let loaded = self.load(&Request { lock: LockChoice::None, ..request.clone() }, need)?;
        let loaded = if despite_model { loaded } else { loaded.valid()? };
        let mut found = findings::check_annotations(&loaded.model, &loaded.evidence, &loaded.options);
        // In a report they are warnings, since an annotation changes no verdict. Here they are what is asked.
        for finding in found.iter_mut().filter(|it| *it.rule == unknown_annotation::RULE) {
            finding.severity = Severity::Error;
        }
        findings::sort(&mut found);
        Ok((loaded, found))
    }
}
