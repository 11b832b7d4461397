//! A project as it once was. The past cannot be corrected, so nothing here fails on what it finds.

use std::path::Path;
use std::sync::Arc;

use tracelock_core::model::Model;
use tracelock_input::files::Workspace;
use tracelock_input::snapshot::Snapshot;
use tracelock_model::ModelFiles;

use crate::settings::{self, Settings};
use crate::{Error, Progress, Project, Request};

impl Project {
    /// The project with the settings and the model that `snapshot` holds. All else would still come from the disk.
    pub fn in_snapshot(&self, snapshot: Arc<dyn Snapshot>) -> Self {
        let workspace = Workspace { root: self.workspace.root.clone(), snapshot: Some(snapshot) };
        let source = workspace.read(Path::new(settings::FILE), settings::FILE).unwrap_or_default();
        Self { settings: Settings::parse(&source).0, workspace, progress: Progress::default() }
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
