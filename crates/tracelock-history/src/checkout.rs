//! A whole project at a revision, and how the work tree departs from one.

use std::collections::BTreeSet;
use std::path::PathBuf;

use foldhash::HashSet;
use tracelock_core::annotation::Annotation;
use tracelock_core::model::Model;
use tracelock_input::snapshot::Snapshot;
use tracelock_project::{Error, Loaded, Need, Project, Request, ScanChoice};

use crate::past::Past;
use crate::{Repository, WORKTREE, git};

/// What has changed between a revision and the work tree.
pub struct Since {
    pub model: Model,
    /// From the project's directory. Files that git ignores are not among them.
    pub changed_files: BTreeSet<String>,
    /// Those that the changed files had then, from the root of the scan.
    pub annotations: Vec<Annotation>,
}

impl Repository {
    pub fn required(project: &Project) -> Result<Self, Error> {
        let why = "this is in no git work tree, or `git` is not installed; run it in a clone of the project";
        Self::open(project).ok_or_else(|| Error::Usage(why.into()))
    }

    /// The project at `revision` or [`WORKTREE`], and how many of its result files the revision does not hold.
    pub fn load(
        &self,
        project: &Project,
        request: &Request,
        revision: &str,
        need: Need,
    ) -> Result<(Loaded, usize), Error> {
        if revision == WORKTREE {
            return Ok((project.load(request, need)?, 0));
        }
        let version = Past::new(self, project, request)?.at(self.resolve(revision)?.as_deref());
        version.fetch(&version.project.model_files_if_any(request)?);
        let loaded = version.project.load(request, need).map_err(|error| match error {
            Error::Usage(why) => Error::Usage(format!("at {revision}: {why}")),
            error => error,
        });
        version.revision.remove_copies();
        version.revision.objects.check()?;
        let loaded = loaded?;
        let fresh = loaded.evidence.files.iter().filter(|file| file.stored.is_none());
        let from_disk = fresh.filter(|file| version.revision.find(file.path.as_ref()).is_none()).count();
        Ok((loaded, from_disk))
    }

    /// `now` is the project in the work tree.
    pub fn since(&self, project: &Project, request: &Request, revision: &str, now: &Loaded) -> Result<Since, Error> {
        let ((commit, head), changed) =
            rayon::join(|| (self.resolve(revision), self.resolve("HEAD")), || self.changed_files());
        let (commit, head) = (commit?, head?);
        let version = Past::new(self, project, request)?.at(commit.as_deref());
        let mut changed: BTreeSet<_> = changed?.into_iter().map(|file| file.path).collect();
        if let Some((commit, head)) = commit.as_ref().zip(head.as_ref()).filter(|(commit, head)| commit != head) {
            let options = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", commit, head];
            let listing = git::run(git::reading(&self.top).args(options), "")?;
            changed.extend(listing.split_terminator('\0').map(|path| self.shown(path)));
        }
        let held: Vec<PathBuf> =
            changed.iter().map(PathBuf::from).filter(|path| version.revision.metadata(path).is_some()).collect();
        // A later change may have undone an earlier one.
        for path in
            held.iter().filter(|path| std::fs::read(path).is_ok_and(|bytes| bytes == version.revision.read(path)))
        {
            changed.remove(&*path.to_string_lossy());
        }

        let failed = |error| Error::Write("a temporary directory".into(), error);
        version.revision.copy_out(&held).map_err(failed)?;
        let scanned = now.options.annotated.as_ref().map_or("", |it| &it.root);
        let root = version.revision.copy_of(scanned.as_ref()).map_err(failed)?;
        let choice = ScanChoice { root: Some(root), files: Vec::new(), ..request.scan.clone().unwrap_or_default() };
        // It fails only if none of these files is one to scan, since the same choice has served for the work tree.
        let annotations = project.scan(&choice, &now.model).map(|it| it.all).unwrap_or_default();
        let model = version.read(&version.project.model_files_if_any(request)?)?;
        Ok(Since { model, changed_files: changed, annotations })
    }

    /// The commit that is checked out, if any. It is clean if no tracked file differs, and it holds all of `needed`.
    pub fn checkout(&self, needed: &[PathBuf]) -> Result<Option<(String, bool)>, Error> {
        let Some(head) = self.resolve("HEAD")? else { return Ok(None) };
        let changed = git::reading(&self.top).args(["status", "--porcelain", "--untracked-files=no"]).output();
        let is_unchanged = changed.is_ok_and(|it| it.status.success() && it.stdout.is_empty());
        let listing = git::run(git::reading(&self.top).args(["ls-files", "-z", "--recurse-submodules"]), "")?;
        let tracked: HashSet<_> = listing.split('\0').collect();
        let is_tracked = |path: &PathBuf| {
            let spellings = [Some(path.clone()), path.canonicalize().ok()].into_iter().flatten();
            spellings.filter_map(|path| self.inside(&path)).any(|path| tracked.contains(&*path))
        };
        Ok(Some((head, is_unchanged && needed.iter().all(is_tracked))))
    }
}
