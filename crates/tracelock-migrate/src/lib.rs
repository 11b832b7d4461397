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

use std::path::{PathBuf, absolute};

use tracelock_core::findings::{
    Finding, Rule, multi_parent_implements, multi_parent_refines, same_code_multiple_owners, shared_case,
};
use tracelock_input::files::as_argument;
use tracelock_project::{Error, Loaded, LockChoice, Need, Project, Request};

/// Reads without the evidence paths that hold no results, as long as another is left, and warns of each.
fn despite_empty_paths<T>(
    request: &Request,
    read: impl Fn(&Request) -> Result<T, Error>,
) -> Result<(T, Vec<String>), Error> {
    let (mut request, mut warnings) = (request.clone(), Vec::new());
    loop {
        let outcome = read(&request);
        let empty = match &outcome {
            Err(Error::NoEvidence(shown)) if request.evidence.len() > 1 => {
                let is_it = |path: &PathBuf| as_argument(path) == *shown || absolute(path).ok() == absolute(shown).ok();
                request.evidence.iter().position(is_it).zip(Some(shown))
            }
            _ => None,
        };
        let Some((at, shown)) = empty else { return Ok((outcome?, warnings)) };
        warnings.push(format!("[no-evidence] {shown} holds no result file"));
        request.evidence.remove(at);
    }
}

/// Loads a project that is yet to be migrated, so sharing does not make its model invalid.
fn load_despite_sharing(project: &Project, request: &Request, need: Need) -> Result<Loaded, Error> {
    static OF_SHARING: [&Rule; 4] = [
        &shared_case::RULE,
        &same_code_multiple_owners::RULE,
        &multi_parent_refines::RULE,
        &multi_parent_implements::RULE,
    ];
    let request = Request { lock: LockChoice::None, verdicts_only: true, tolerated: &OF_SHARING, ..request.clone() };
    let mut loaded = project.load(&request, need)?;
    loaded.findings.retain(Finding::is_error);
    loaded.valid()
}
