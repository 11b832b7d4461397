//! Tells whether anything that a project is read from has changed.
//!
//! It compares sizes and times, which also works through links such as `bazel-testlogs` and on mounted volumes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;

use crate::{Loaded, Project, Request, evidence, settings};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing(BTreeMap<PathBuf, (u64, Option<SystemTime>)>);

fn entry(path: PathBuf) -> Option<(PathBuf, (u64, Option<SystemTime>))> {
    let metadata = path.metadata().ok()?;
    Some((path.strip_prefix(".").map_or_else(|_| path.clone(), Into::into), (metadata.len(), metadata.modified().ok())))
}

impl Listing {
    /// Takes in that `paths` were just written, and nothing else.
    pub fn note_written(&mut self, paths: impl Iterator<Item = PathBuf>) {
        for path in paths {
            self.0.remove(path.strip_prefix(".").unwrap_or(&path));
            self.0.extend(entry(path));
        }
    }

    pub fn worksheets(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path).filter(|path| is_worksheet(path))
    }
}

fn is_worksheet(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rrplan")
}

impl Project {
    /// `loaded`, an earlier reading, names the files that only the model leads to.
    pub fn listing(&self, request: &Request, loaded: Option<&Loaded>) -> Listing {
        let of_settings = self.settings.evidence.iter().chain(self.settings.feeds.iter().flat_map(|feed| &feed.paths));
        let results = of_settings
            .chain(&request.evidence)
            .cloned()
            .chain([evidence::DEFAULT_PATH.into(), self.store(request).directory()]);
        let searched =
            self.model_paths(request).into_iter().map(|path| (path, false)).chain(results.map(|path| (path, true)));
        let found = searched
            .flat_map(|(path, hidden)| self.workspace.find(&path, hidden).unwrap_or_default())
            .map(|file| file.path);
        let beside = std::fs::read_dir(".")
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.path())
            .filter(|path| is_worksheet(path));
        let mut paths: Vec<PathBuf> = found.chain(beside).chain([settings::FILE.into()]).collect();
        paths.extend(self.settings.specifications.iter().map(|(_, path)| path.clone()));
        paths.extend(request.build_events.iter().cloned());
        if let Some(loaded) = loaded {
            paths.extend(loaded.files.files.iter().filter(|it| it.listing.is_some()).map(|it| it.found.path.clone()));
            paths.extend(loaded.lock_file.iter().map(|lock| lock.path.clone()));
            paths.extend(loaded.coverage_files.iter().map(|lock| lock.path.clone()));
            paths.extend(
                loaded.model.setup.sources.iter().map(|it| it.directory.join(it.snapshot.as_ref().unwrap_or(&it.uri))),
            );
            let annotated = loaded.options.annotated.iter();
            paths.extend(annotated.flat_map(|it| it.all.iter().map(|at| PathBuf::from(&*it.file(&at.path).file))));
        }
        Listing(paths.into_par_iter().filter_map(entry).collect())
    }
}
