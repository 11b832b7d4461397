//! A project as it once was. The past cannot be corrected, so nothing here fails on what it finds.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tracelock_core::model::Model;
use tracelock_input::files::{FindError, Found, Workspace, slashed};
use tracelock_input::snapshot::Snapshot;
use tracelock_model::ModelFiles;

use crate::settings::{self, Settings};
use crate::{Error, Progress, Project, Request};

impl Project {
    /// The project with the settings, the model and the locks that `snapshot` holds.
    pub fn in_snapshot(&self, snapshot: Arc<dyn Snapshot>) -> Self {
        let workspace = Workspace { root: self.workspace.root.clone(), snapshot: Some(snapshot) };
        let path = self.settings.path().unwrap_or(settings::FILE.into());
        let mut settings = Settings::parse(&workspace.read(&path, &slashed(&path)).unwrap_or_default()).0;
        settings.exists = workspace.exists(&path);
        // No verdict depends on them.
        settings.specifications.clear();
        Self { settings, workspace, progress: Progress::default() }
    }

    pub(crate) fn is_past(&self) -> bool {
        self.workspace.snapshot.is_some()
    }

    /// The result files that `argument` leads to. Few projects commit theirs, so the past is judged by those on the
    /// disk. Where results are committed, it has its own, and of those on the disk only the ones that never are.
    pub(crate) fn find_results(&self, argument: &Path, hidden: bool) -> Result<Vec<Found>, FindError> {
        let on_disk = Workspace { root: self.workspace.root.clone(), snapshot: None }.find(argument, hidden);
        let Some(snapshot) = &self.workspace.snapshot else { return on_disk };
        let mut held = self.workspace.find(argument, hidden).unwrap_or_default();
        held.sort_by(|a, b| a.path.cmp(&b.path));
        let paths = |files: &[Found]| -> Vec<PathBuf> {
            let is_filler = |name: &str| name.starts_with('.') || name.ends_with(".md");
            let files = files.iter().filter(|file| !file.shown.rsplit('/').next().is_some_and(is_filler));
            files.map(|file| file.path.clone()).collect()
        };
        if paths(&held).is_empty() && !on_disk.as_ref().is_ok_and(|files| snapshot.tracks_any(&paths(files))) {
            return on_disk;
        }
        let own: Vec<_> = held.iter().map(|file| file.path.clone()).collect();
        let wanted: BTreeSet<_> = own.iter().flat_map(|path| tracelock_evidence::companions(path)).collect();
        let beside = wanted.into_iter().filter(|path| own.binary_search(path).is_err());
        let copies = snapshot.copy_out(&own.iter().cloned().chain(beside).collect::<Vec<_>>());
        let copies = copies.map_err(|error| FindError::Unreadable(self.workspace.show(argument), error))?;
        let mut others = on_disk.unwrap_or_default();
        others.retain(|file| own.binary_search(&file.path).is_err());
        let ignored = snapshot.ignored(&others.iter().map(|file| file.path.clone()).collect::<Vec<_>>());
        let others = others.into_iter().zip(ignored).filter_map(|(file, is_ignored)| is_ignored.then_some(file));
        Ok(held.into_iter().zip(copies).map(|(file, path)| Found { path, ..file }).chain(others).collect())
    }

    /// The files below those of the model's paths that exist.
    pub fn model_files_if_any(&self, request: &Request) -> Result<ModelFiles, Error> {
        let mut paths = self.model_paths(request);
        paths.retain(|path| self.workspace.exists(path) || self.workspace.find(path, false).is_ok());
        ModelFiles::find(&self.workspace, &paths).map_err(Error::ModelPath)
    }

    /// As much of the model as can be read.
    pub fn unchecked_model(&self, files: &ModelFiles) -> Model {
        tracelock_model::read(files, self.settings.of_model()).model
    }
}
