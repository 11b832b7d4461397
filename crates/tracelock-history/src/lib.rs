//! Earlier versions of a model, and what changed between them.
//!
//! All goes through the `git` program. Only [`Repository::commit`] and [`Repository::baseline`] write anything:
//! a revision is read from git's objects, without a checkout.

mod changes;
mod checkout;
mod git;
mod history;
mod log;
mod mention;
mod objects;
mod past;
mod record;
mod revision;
mod status;

use std::path::{Path, PathBuf};

pub use changes::{Change, EntityChange, FieldChange, Value, changes};
pub use checkout::Since;
pub use history::{Commit, Rewording};
use past::Past;
pub use record::default_author;
pub use status::{Baseline, FileStatus, Pending, Status};
use tracelock_core::model::Model;
use tracelock_input::files::{normalised, slashed};
use tracelock_project::{Error, Project, Request};

/// Stands for the files on the disk where a revision is asked for.
pub const WORKTREE: &str = "WORKTREE";

/// The git repository that holds a project.
#[derive(Clone, Debug)]
pub struct Repository {
    /// The top of the work tree.
    top: PathBuf,
    /// Where the project's relative paths start.
    directory: PathBuf,
}

impl Repository {
    /// `None` if the project is in no work tree, or there is no `git`. A project is always in the current directory.
    pub fn open(_project: &Project) -> Option<Self> {
        let directory = Path::new(".").canonicalize().ok()?;
        let up =
            git::line(git::reading(&directory).args(["rev-parse", "--is-inside-work-tree", "--show-cdup"])).ok()?;
        let top = directory.join(up.strip_prefix("true")?.trim()).canonicalize().ok()?;
        Some(Self { top, directory })
    }

    /// The model at `revision`, or at [`WORKTREE`]: as much of it as can be read, and empty if there was none.
    pub fn model_at(&self, project: &Project, request: &Request, revision: &str) -> Result<Model, Error> {
        Past::new(self, project, request)?.model_named(revision)
    }

    /// Each side is a revision or [`WORKTREE`].
    pub fn diff(&self, project: &Project, request: &Request, old: &str, new: &str) -> Result<Vec<EntityChange>, Error> {
        let past = Past::new(self, project, request)?;
        Ok(changes(&past.model_named(old)?, &past.model_named(new)?))
    }

    /// The commit that `revision` names. `HEAD` names none before the first commit.
    fn resolve(&self, revision: &str) -> Result<Option<String>, Error> {
        let verify =
            |name: &str| git::line(git::reading(&self.top).args(["rev-parse", "--verify", "--quiet", name])).ok();
        // `^HEAD` would be verified too, as the start of a range.
        let name = Some(revision).filter(|it| !it.starts_with(['-', '^']));
        // After a colon, as in `:/Fix`, all that follows would be taken for the text or the path.
        let object = name.and_then(|it| if it.contains(':') { verify(it) } else { Some(it.into()) });
        match object.and_then(|object| verify(&format!("{object}^{{commit}}"))) {
            None if revision != "HEAD" => Err(Error::Usage(format!(
                "`{revision}` is no revision of this repository; name a commit, a branch, a tag or {WORKTREE}"
            ))),
            commit => Ok(commit),
        }
    }

    /// How git spells a path of the project; `None` if it lies outside the work tree.
    fn inside(&self, path: &Path) -> Option<String> {
        let whole = normalised(&self.directory.join(path));
        let below = |whole: &Path| whole.strip_prefix(&self.top).ok().map(slashed);
        // An absolute path may reach the work tree through a link.
        below(&whole).or_else(|| {
            let (real, known) = whole.ancestors().find_map(|it| Some((it.canonicalize().ok()?, it)))?;
            below(&real.join(whole.strip_prefix(known).ok()?))
        })
    }

    /// The reverse of [`Self::inside`].
    fn shown(&self, path: &str) -> String {
        let whole = self.top.join(path);
        let from = |(up, base): (usize, &Path)| Some("../".repeat(up) + &slashed(whole.strip_prefix(base).ok()?));
        self.directory.ancestors().enumerate().find_map(from).unwrap_or_else(|| path.into())
    }
}
