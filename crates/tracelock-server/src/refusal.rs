//! Why a request is not carried out.

use axum::http::StatusCode;
use serde::Serialize;
use tracelock_core::Text;
use tracelock_core::findings::Finding;
use tracelock_input::transaction;
use tracelock_project::Error;

#[derive(Clone, Debug, Serialize)]
pub struct Refusal {
    #[serde(skip)]
    pub status: StatusCode,
    pub error: String,
    pub code: &'static str,
    pub conflicts: Vec<Conflict>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Conflict {
    pub code: &'static str,
    pub message: String,
    pub fix: Option<String>,
    pub place: Option<String>,
    pub case: Option<String>,
    pub entities: Vec<Text>,
    /// Whom the case counts for now.
    pub owner: Option<Text>,
}

impl Conflict {
    pub fn new(code: &'static str, message: String) -> Self {
        Self { code, message, ..Self::default() }
    }
}

impl From<&Finding> for Conflict {
    fn from(finding: &Finding) -> Self {
        let Finding { rule, message, fix, place, entities, case, .. } = finding.clone();
        Self {
            code: rule.name,
            message,
            fix: Some(fix),
            place: place.map(|it| it.to_string()),
            case,
            entities,
            owner: None,
        }
    }
}

impl Refusal {
    pub fn new(status: StatusCode, code: &'static str, error: impl Into<String>) -> Self {
        Self { status, code, error: error.into(), conflicts: Vec::new() }
    }

    pub fn conflict(code: &'static str, error: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, code, error)
    }

    pub fn bad_request(error: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad-request", error.to_string())
    }

    pub fn not_found(error: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not-found", error)
    }

    pub fn because(self, conflicts: impl IntoIterator<Item = impl Into<Conflict>>) -> Self {
        const SHOWN: usize = 200;
        Self { conflicts: conflicts.into_iter().take(SHOWN).map(Into::into).collect(), ..self }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let refused = Self::conflict("refused", error.to_string());
        match error {
            Error::Invalid(_, found) => refused.because(found.iter().filter(|finding| finding.is_error())),
            Error::Quarantined(cases) => refused.because(cases.into_iter().map(|it| Conflict::new("quarantined", it))),
            Error::Change(transaction::Error::ChangedOnDisk(path)) => Self::conflict(
                "changed-on-disk",
                format!("{} has just changed on disk; nothing was saved", path.display()),
            ),
            _ => refused,
        }
    }
}
