//! A project's model and its files at any commit.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use tracelock_core::model::Model;
use tracelock_model::markdown::root;
use tracelock_model::{ModelFile, ModelFiles};
use tracelock_project::{Error, Project, Request, settings};

use crate::objects::Objects;
use crate::revision::{Resolved, Revision};
use crate::{Repository, WORKTREE};

pub struct Past<'a> {
    pub repository: &'a Repository,
    pub project: &'a Project,
    pub request: &'a Request,
    pub objects: Arc<Objects>,
}

/// The project at one commit.
pub struct Version {
    pub revision: Arc<Revision>,
    pub project: Project,
}

impl<'a> Past<'a> {
    pub fn new(repository: &'a Repository, project: &'a Project, request: &'a Request) -> Result<Self, Error> {
        Ok(Self { repository, project, request, objects: Arc::new(Objects::open(&repository.top)?) })
    }

    /// `None` stands for the time before the first commit.
    pub fn at(&self, commit: Option<&str>) -> Version {
        let revision = Arc::new(Revision::new(self.repository, &self.objects, commit));
        Version { project: self.project.in_snapshot(revision.clone()), revision }
    }

    pub fn model_named(&self, revision: &str) -> Result<Model, Error> {
        if revision == WORKTREE {
            return Ok(self.project.unchecked_model(&self.project.model_files_if_any(self.request)?));
        }
        let version = self.at(self.repository.resolve(revision)?.as_deref());
        version.read(&version.project.model_files_if_any(self.request)?)
    }
}

impl Version {
    /// `None` for a link that leads nowhere.
    pub fn locate(&self, files: &[ModelFile]) -> Vec<Option<Resolved>> {
        files.par_iter().with_min_len(256).map(|file| self.revision.find(&file.found.path)).collect()
    }

    pub fn fetch(&self, files: &ModelFiles) {
        self.revision.objects.fetch(self.locate(&files.files).iter().flatten().map(|file| &file.id));
    }

    pub fn read(&self, files: &ModelFiles) -> Result<Model, Error> {
        self.fetch(files);
        let model = self.project.unchecked_model(files);
        self.revision.objects.check().map(|()| model)
    }

    /// The paths in the repository of `files` and of their settings, both as named and with links followed.
    pub fn paths(&self, files: &ModelFiles) -> impl Iterator<Item = String> {
        let paths = files.files.iter().map(|file| file.found.path.clone()).chain(settings_of(files));
        let spell =
            |path: PathBuf| [self.revision.repository.inside(&path), self.revision.find(&path).map(|it| it.path)];
        paths.flat_map(spell).flatten()
    }
}

/// The files that say how to read `files`, whether or not they exist.
pub fn settings_of(files: &ModelFiles) -> impl Iterator<Item = PathBuf> {
    let of_roots =
        files.roots.iter().flat_map(|it| [root::SETTINGS, root::IGNORED].map(|name| it.directory.join(name)));
    of_roots.chain([settings::FILE.into()])
}
