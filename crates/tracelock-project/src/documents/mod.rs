//! The documents that a model quotes: opened with a built-in format or through an extension, and traced.

mod answers;
pub mod coverage;
mod edit;
pub mod start;

use std::path::Path;

pub(crate) use answers::kept_files;
use rayon::prelude::*;
use tracelock_core::documents::{Source, Tracing};
use tracelock_core::findings::{Finding, bad_definition};
use tracelock_core::model::Model;
use tracelock_core::setup::Role;
pub use tracelock_sources::Access;
use tracelock_sources::Loader;
pub use tracelock_sources::formats::NAMES as FORMATS;
use tracelock_sources::formats::{self, Document};
pub use tracelock_sources::snapshot::identities;

use crate::{Project, Request, output};

fn save(path: &Path, bytes: &[u8]) -> Result<(), String> {
    output::write_file(path, |out| out.write_all(bytes)).map_err(|error| format!("{error}; check the `snapshot` path"))
}

pub(crate) type Opened = Vec<Result<Box<dyn Document>, String>>;

impl Project {
    /// One for each source of the model.
    pub(crate) fn open_documents(&self, request: &Request, model: &Model, access: Access) -> Opened {
        let loader = Loader::new(access, save);
        let open =
            |(position, source): (usize, &Source)| match model.setup.extension(Role::Source, &source.format.value) {
                Some(extension) => answers::open(extension, model, position, &loader, self.store(request).home()),
                None => formats::open(&source.format.value, &source.uri, &loader.load(source)?),
            };
        model.setup.sources.par_iter().enumerate().map(open).collect()
    }
}

/// A unit is known by its `uri` as written, so one spelling must not stand for two files.
pub(crate) fn ambiguous_uris(model: &Model) -> Vec<Finding> {
    let mut first = foldhash::HashMap::default();
    let local = model.setup.sources.iter().filter(|source| !tracelock_sources::is_remote(&source.uri));
    let clashes = local.filter_map(|source| {
        let other: &Source = first.entry(&source.uri).or_insert(source);
        let [own, theirs] =
            [source, other].map(|it| it.directory.join(&it.uri)).map(|path| path.canonicalize().unwrap_or(path));
        let message = format!("{} is one file to {} and another to {}", source.uri, other.id.value, source.id.value);
        (own != theirs).then(|| {
            bad_definition::RULE
                .raise(message, "spell one otherwise, as with `../its-directory/` in front")
                .at(model.place(source.id.span))
        })
    });
    clashes.collect()
}

pub(crate) fn trace(model: &Model, opened: Opened) -> Tracing {
    let documents: Vec<_> = opened.iter().map(|it| it.as_deref().map_err(Clone::clone)).collect();
    let tracing = tracelock_sources::trace(model, &documents);
    // To free a large tree takes time that nothing has to wait for.
    rayon::spawn(|| drop(opened));
    tracing
}
