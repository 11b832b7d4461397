//! The documents that a model quotes: opened with a built-in format or through an extension, and traced.

mod answers;
pub mod coverage;
pub mod edit;
pub mod start;

use std::path::Path;

use rayon::prelude::*;
use tracelock_core::documents::Tracing;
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
        let open = |(position, source): (usize, &tracelock_core::documents::Source)| match model
            .setup
            .extension(Role::Source, &source.format.value)
        {
            Some(extension) => {
                answers::open(extension, model, position, &loader, &self.store(request).home().join("sources"))
            }
            None => formats::parse(&source.format.value, &loader.load(source)?),
        };
        model.setup.sources.par_iter().enumerate().map(open).collect()
    }
}

pub(crate) fn trace(model: &Model, opened: Opened) -> Tracing {
    let documents: Vec<_> = opened.iter().map(|it| it.as_deref().map_err(Clone::clone)).collect();
    let tracing = tracelock_sources::trace(model, &documents);
    // To free a large tree takes time that nothing has to wait for.
    rayon::spawn(|| drop(opened));
    tracing
}
