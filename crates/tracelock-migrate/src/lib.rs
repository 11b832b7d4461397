//! Takes a project to one requirement for each test case: plan, decide, rewrite, prove.
//!
//! People decide, on a worksheet. Nothing is written unless it has been shown to do just what was decided.

pub mod model_stage;
pub mod plan;
pub mod references;
mod selectors;
pub mod tags_stage;
pub mod verify;
pub mod worksheet;

use tracelock_core::findings::{
    Finding, multi_parent_implements, multi_parent_refines, same_code_multiple_owners, shared_case,
};
use tracelock_project::{Error, Loaded, LockChoice, Need, Project, Request};

/// Loads a project that is yet to be migrated, so sharing does not make its model invalid.
fn load_despite_sharing(project: &Project, request: &Request, need: Need) -> Result<Loaded, Error> {
    let of_sharing = [
        &shared_case::RULE,
        &same_code_multiple_owners::RULE,
        &multi_parent_refines::RULE,
        &multi_parent_implements::RULE,
    ];
    let mut loaded = project.load(&Request { lock: LockChoice::None, verdicts_only: true, ..request.clone() }, need)?;
    loaded.findings.retain(|finding: &Finding| finding.is_error() && !of_sharing.contains(&finding.rule));
    loaded.valid()
}
