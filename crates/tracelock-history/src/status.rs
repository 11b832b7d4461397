//! What has changed since the last commit, and which baselines there are.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use tracelock_core::model::Field;
use tracelock_input::files::Origin;
use tracelock_model::ModelFiles;
use tracelock_project::{Error, Loaded, Project, Request};

use crate::past::{Past, Version, settings_of};
use crate::{EntityChange, Repository, changes, git};

const WORKSHEET_SUFFIX: &str = ".rrplan";
const LOCK_SUFFIX: &str = ".rrlock";

#[derive(Debug, Serialize)]
pub struct Status {
    /// `None` if HEAD is detached.
    pub branch: Option<String>,
    /// `None` before the first commit.
    pub head: Option<String>,
    pub pending: Vec<Pending>,
    pub changes: Vec<EntityChange>,
    /// Newest first.
    pub baselines: Vec<Baseline>,
}

/// A model file, settings file, lock or worksheet that is not as it was committed.
#[derive(Debug, Serialize)]
pub struct Pending {
    /// From the project's directory.
    pub path: String,
    pub status: FileStatus,
    #[serde(skip)]
    pub(crate) in_repository: String,
    #[serde(skip)]
    pub(crate) is_untracked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FileStatus {
    Added,
    Modified,
    Deleted,
    Conflicted,
}

/// An annotated tag.
#[derive(Debug, Serialize)]
pub struct Baseline {
    pub name: String,
    pub commit: String,
    pub date: String,
    pub message: String,
}

impl Repository {
    pub fn status(&self, project: &Project, request: &Request, loaded: &Loaded) -> Result<Status, Error> {
        let head = self.resolve("HEAD")?;
        let version = Past::new(self, project, request)?.at(head.as_deref());
        let files = version.project.model_files_if_any(request)?;
        let branch = git::line(git::reading(&self.top).args(["symbolic-ref", "--quiet", "HEAD"])).ok();
        Ok(Status {
            branch: branch.map(|name| name.strip_prefix("refs/heads/").unwrap_or(&name).into()),
            head,
            changes: changes(&version.read(&files)?, &loaded.model),
            pending: self.pending_since(&version, &files, loaded)?,
            baselines: self.baselines()?,
        })
    }

    pub(crate) fn pending(&self, project: &Project, request: &Request, loaded: &Loaded) -> Result<Vec<Pending>, Error> {
        let version = Past::new(self, project, request)?.at(self.resolve("HEAD")?.as_deref());
        self.pending_since(&version, &version.project.model_files_if_any(request)?, loaded)
    }

    fn pending_since(&self, head: &Version, committed: &ModelFiles, loaded: &Loaded) -> Result<Vec<Pending>, Error> {
        let mut changed = self.changed_files()?;
        if !changed.is_empty() {
            let own: HashSet<_> = head.paths(committed).chain(self.paths_on_disk(loaded)).collect();
            let foreign = self.prose(loaded);
            changed.retain(|it| {
                let is_lost_lock = it.status == FileStatus::Deleted && it.path.ends_with(LOCK_SUFFIX);
                let goes_by_name = !it.path.starts_with("../") && (is_lost_lock || it.path.ends_with(WORKSHEET_SUFFIX));
                goes_by_name || (own.contains(&it.in_repository) && !foreign.contains(&it.in_repository))
            });
        }
        head.revision.objects.check().map(|()| changed)
    }

    /// Both as they are named and with links followed.
    fn paths_on_disk(&self, loaded: &Loaded) -> Vec<String> {
        let locks = loaded.lock_file.iter().map(|it| &it.path).chain(loaded.coverage_files.iter().map(|it| &it.path));
        let others = locks.cloned().chain(settings_of(&loaded.files)).map(|path| (path, true));
        let found = loaded.files.files.iter().map(|file| &file.found);
        let files = found.map(|it| (it.path.clone(), it.is_link || it.origin != Origin::Directory));
        let mut directories: HashMap<PathBuf, Option<PathBuf>> = HashMap::default();
        let mut real = |path: &Path, may_be_link| {
            if may_be_link {
                return path.canonicalize().ok();
            }
            let directory = directories.entry(path.parent()?.into()).or_insert_with_key(|it| it.canonicalize().ok());
            Some(directory.as_ref()?.join(path.file_name()?))
        };
        let spellings = files.chain(others).flat_map(|(path, may_be_link)| [real(&path, may_be_link), Some(path)]);
        spellings.filter_map(|path| self.inside(&path?)).collect()
    }

    /// Markdown files that only lie beside a model in another format.
    fn prose(&self, loaded: &Loaded) -> HashSet<String> {
        let has_elements = loaded.model.entities().any(|(_, entity)| entity.field(Field::QualifiedName).is_some());
        let files = loaded.files.files.iter().filter(|file| !has_elements && file.listing.is_none());
        let found = files.map(|file| &file.found).filter(|it| it.origin != Origin::Named && it.shown.ends_with(".md"));
        found.filter_map(|it| self.inside(&it.path)).collect()
    }

    pub(crate) fn changed_files(&self) -> Result<Vec<Pending>, Error> {
        let options = ["--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules"];
        let listing = git::run(git::reading(&self.top).arg("status").args(options), "")?;
        let mut files = BTreeMap::new();
        for (code, path) in listing.split('\0').filter_map(|line| Some((line.get(..2)?, line.get(3..)?))) {
            let status = match code {
                // It is in neither the commit nor the work tree.
                "AD" => continue,
                _ if code.contains('U') || matches!(code, "AA" | "DD") => FileStatus::Conflicted,
                // It was taken out of the index alone.
                "??" if files.contains_key(path) => FileStatus::Modified,
                _ if code.contains(['A', '?']) => FileStatus::Added,
                _ if code.contains('D') => FileStatus::Deleted,
                _ => FileStatus::Modified,
            };
            let is_untracked = code == "??";
            files.insert(path, Pending { path: self.shown(path), status, in_repository: path.into(), is_untracked });
        }
        Ok(files.into_values().collect())
    }

    pub fn baselines(&self) -> Result<Vec<Baseline>, Error> {
        let fields = [
            "*objecttype",
            "refname:strip=2",
            "*objectname",
            "creatordate:iso-strict",
            "contents",
            "contents:signature",
        ];
        let format = format!("--format={}", fields.map(|field| format!("%({field})%00")).concat());
        let order = ["--sort=-version:refname", "--sort=-creatordate"];
        let listing =
            git::run(git::reading(&self.top).arg("for-each-ref").args(order).args([&format, "refs/tags"]), "")?;
        let values: Vec<_> = listing.split('\0').collect();
        let of_commits = values.as_chunks::<6>().0.iter().filter(|[kind, ..]| kind.trim() == "commit");
        let baselines = of_commits.map(|&[_, name, commit, date, text, signature]| Baseline {
            name: name.into(),
            commit: commit.into(),
            date: date.into(),
            message: text.strip_suffix(signature).unwrap_or(text).trim().into(),
        });
        Ok(baselines.collect())
    }
}
