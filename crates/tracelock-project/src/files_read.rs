//! The files that an assessment rests on, and the raw logs that lie beside them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tracelock_core::documents::Source;
use tracelock_core::setup::{Program, Role};
use tracelock_input::files::normalised;
use tracelock_model::markdown::root;

use crate::{Loaded, Project, Request, documents, evidence};

#[derive(Debug, Default)]
pub struct FilesRead {
    /// The model, its settings, locks and documents: what a project keeps under version control.
    pub definitions: Vec<PathBuf>,
    pub results: Vec<PathBuf>,
}

impl Project {
    /// Without the files that were opened only to find that they are no part of the model, or hold no results.
    pub fn files_read(&self, request: &Request, loaded: &Loaded) -> FilesRead {
        let (setup, store) = (&loaded.model.setup, self.store(request));
        let mut definitions: Vec<_> =
            loaded.files.files.iter().filter(|it| it.is_part).map(|it| it.found.path.clone()).collect();
        let roots = loaded.files.roots.iter();
        definitions.extend(roots.flat_map(|it| [root::SETTINGS, root::IGNORED].map(|name| it.directory.join(name))));
        definitions.extend(self.settings.path());
        definitions.extend(loaded.lock_file.iter().map(|lock| lock.path.clone()));
        definitions.extend(loaded.coverage_files.iter().map(|lock| lock.path.clone()));
        definitions.extend(self.listed_specifications(request).into_iter().map(|(_, path)| path.clone()));
        definitions.extend(request.baseline.clone());
        definitions.extend(setup.sources.iter().filter_map(document));
        definitions.extend(setup.extensions.iter().filter_map(|extension| match &extension.program {
            Program::PhpClass { bootstrap, .. } => bootstrap.clone(),
            Program::Command(_) => None,
        }));

        let fresh = loaded.evidence.files.iter().filter(|file| file.stored.is_none()).map(|file| Path::new(&file.path));
        let mut results: Vec<_> =
            fresh.flat_map(|path| tracelock_evidence::companions(path).chain([path.into()])).collect();
        results.extend(request.build_events.iter().chain(&request.lane_targets).cloned());
        results
            .extend(store.files().into_iter().flatten().filter(|_| request.evidence.is_empty()).map(|file| file.path));
        for source in &setup.sources {
            let extension = setup.extension(Role::Source, &source.format.value);
            results.extend(extension.into_iter().flat_map(|it| documents::kept_files(it, source, store.home())));
        }
        let [definitions, results] = [definitions, results].map(|paths| {
            let existing: BTreeSet<_> = paths.into_iter().filter(|path| path.is_file()).collect();
            existing.into_iter().collect()
        });
        FilesRead { definitions, results }
    }

    /// The logs among the results, and the files that results name as artefacts. Also returns the named ones that are
    /// left out: a result may name any path, so only what lies in sight in the project is taken.
    pub fn artefacts(&self, request: &Request, loaded: &Loaded, read: &FilesRead) -> (Vec<PathBuf>, Vec<String>) {
        let of_settings = self.settings.evidence.iter().chain(self.settings.feeds.iter().flat_map(|feed| &feed.paths));
        let mut searched: Vec<_> =
            if request.evidence.is_empty() { of_settings.cloned().collect() } else { request.evidence.clone() };
        searched.extend(searched.is_empty().then(|| evidence::DEFAULT_PATH.into()));
        let found =
            searched.iter().flat_map(|path| self.workspace.find(path, false).unwrap_or_default()).map(|it| it.path);
        let is_log = |path: &PathBuf| {
            path.extension().is_some_and(|it| it == "log") || path.iter().any(|part| part == "test.outputs")
        };
        let mut artefacts: BTreeSet<_> = found.filter(is_log).collect();

        let (root, evidence) = (self.workspace.root.canonicalize().unwrap_or_default(), &loaded.evidence);
        let is_in_sight = |path: &PathBuf| {
            let real = path.canonicalize().unwrap_or_default();
            let is_open = |inside: &Path| inside.iter().all(|part| !part.as_encoded_bytes().starts_with(b"."));
            real.is_file() && real.strip_prefix(&root).is_ok_and(is_open)
        };
        let results = evidence.cases().flat_map(|(_, case)| case.results());
        let named =
            results.filter_map(|it| Some((it.detail.as_ref()?.provenance.as_ref()?, &evidence[it.report].path)));
        let named: BTreeSet<_> =
            named.flat_map(|(it, report)| it.artefacts.iter().map(move |it| (&it.uri, report))).collect();
        let mut left_out = BTreeSet::new();
        for (uri, report) in named {
            let places = [Path::new(report).with_file_name("").join(uri), uri.into()];
            match places.iter().map(|path| normalised(path)).find(is_in_sight) {
                Some(path) => drop(artefacts.insert(path)),
                None => drop(left_out.insert(uri.clone())),
            }
        }
        read.results.iter().for_each(|path| _ = artefacts.remove(path));
        (artefacts.into_iter().collect(), left_out.into_iter().collect())
    }
}

/// The snapshot if there is one, or else the document itself.
fn document(source: &Source) -> Option<PathBuf> {
    source.snapshot.iter().chain([&source.uri]).map(|name| source.directory.join(name)).find(|path| path.is_file())
}
