//! What to verify again after a change, and why.

mod causes;
mod tests_of;
pub mod text;

use schemars::JsonSchema;
use serde::Serialize;
use tracelock_core::named_enum;
use tracelock_history::Repository;
use tracelock_input::files::{normalised, slashed};
use tracelock_project::{Error, Need, Project, Request};

pub const SCHEMA: &str = "tracelock/impact/v1";

named_enum! {
    pub enum Cause {
        /// It is new, or newly in scope.
        New = "new",
        /// Its text has changed, or that of its test method.
        Text = "text",
        /// The text of something that it helps to verify has changed.
        Parent = "parent",
        /// What it quotes has changed.
        Source = "source",
        /// A file that says that it implements it has changed.
        Code = "code",
        /// A file with one of its tests has changed, or a test case, or its claims.
        Test = "test",
    }
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(title = "tracelock/impact/v1")]
pub struct Impact {
    pub schema: &'static str,
    pub since: String,
    pub changed_files: usize,
    pub requirements: Vec<Affected>,
    /// The changed files that lead to no requirement, and are no part of the model or the evidence.
    pub untraced_files: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Affected {
    pub id: String,
    pub title: String,
    pub reasons: Vec<Reason>,
    pub tests: Tests,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Reason {
    pub cause: Cause,
    pub message: String,
}

/// Case keys, the ids of test cases, and the claims that have no result.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Tests {
    pub automated: Vec<String>,
    pub rig: Vec<String>,
    pub manual: Vec<String>,
}

/// From `revision` to the work tree. `request` must ask for a scan and for the documents.
pub fn since(project: &Project, request: &Request, revision: &str) -> Result<Impact, Error> {
    let repository = Repository::required(project)?;
    let now = project.load(request, Need::EvidenceIfAny)?.valid()?;
    now.require_readable_lock()?;
    let then = repository.since(project, request, revision, &now)?;
    let assessment = now.assess();
    let mut causes = causes::find(&then, &assessment);

    let read = project.files_read(request, &now);
    causes.traced.extend(read.definitions.iter().chain(&read.results).map(|path| slashed(&normalised(path))));
    let model = &now.model;
    let due = model.shown().filter(|(_, entity)| entity.kind.is_verifiable() && entity.is_in_scope());
    let affected = due.filter_map(|(id, entity)| {
        let reasons = causes.reasons.remove(&id)?.into_iter().collect();
        let tests = tests_of::entity(&assessment, id);
        Some(Affected { id: entity.id.to_string(), title: entity.title().into(), reasons, tests })
    });
    Ok(Impact {
        schema: SCHEMA,
        since: revision.into(),
        changed_files: then.changed_files.len(),
        requirements: affected.collect(),
        untraced_files: then.changed_files.iter().filter(|path| !causes.traced.contains(*path)).cloned().collect(),
    })
}
