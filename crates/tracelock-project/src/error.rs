use std::io;

use tracelock_core::findings::{Finding, Severity};
use tracelock_core::source::Place;
use tracelock_input::files::FindError;
use tracelock_input::text::TextError;

/// Why an operation could not be carried out.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "no model: {0}; name it with --model, or with `model` in tracelock.toml (`tracelock init` starts a project)"
    )]
    ModelPath(FindError),
    #[error("{0} holds no model file (*.yaml, *.yml, *.json, *.rsl, *.trlc, or *.md with a `type`); check --model")]
    NoModel(String),
    #[error("no evidence: {0}; run the tests first, or correct the path")]
    EvidencePath(FindError),
    #[error("[no-evidence] {0} holds no result file; run the tests first, or name their results with --evidence")]
    NoEvidence(String),
    /// The findings include the errors that make it so.
    #[error("the {0} is not valid")]
    Invalid(&'static str, Vec<Finding>),
    #[error("no lock is named; set `sets_lock` under `config`, or pass --sets-lock PATH")]
    NoLockPath,
    #[error("the lock is left as it is while cases are quarantined")]
    Quarantined(Vec<String>),
    /// Why each report cannot be stored.
    #[error("nothing was stored")]
    Refused(Vec<String>),
    #[error(
        "{place}: the results store is damaged: {cause}; restore the file from version control, or delete it and ingest its report again"
    )]
    DamagedStore { place: Place, cause: String },
    #[error("{0}")]
    Text(#[from] TextError),
    #[error("{0}")]
    Change(#[from] tracelock_input::transaction::Error),
    /// The request names something that is not there.
    #[error("{0}")]
    Usage(String),
    #[error("{0} cannot be written: {1}")]
    Write(String, io::Error),
}

impl From<tracelock_core::lock::EditError> for Error {
    fn from(error: tracelock_core::lock::EditError) -> Self {
        Self::Usage(error.0)
    }
}

/// For a command that these findings fail, though they are only warnings to others.
pub fn as_errors(findings: &[Finding]) -> Vec<Finding> {
    findings.iter().map(|finding| Finding { severity: Severity::Error, ..finding.clone() }).collect()
}
