//! `--ingestor`: result files in a format that only an extension knows.

use tracelock_core::setup::{Extension, Role};
use tracelock_core::suggest::one_of;
use tracelock_evidence::{Outcome, Reading};
use tracelock_input::files::Found;

use crate::extensions::{absolute, hosted};
use crate::{Error, Project, Request, settings};

impl Project {
    pub(crate) fn ingestors(&self, request: &Request) -> Result<Vec<&Extension>, Error> {
        let setup = &self.settings.setup;
        let unknown = |name: &str| {
            let known = setup.extensions.iter().filter(|it| it.role == Role::Ingestor).map(|it| &it.name);
            Error::Usage(format!(
                "{} has no `{name}` under `[extensions.ingestors]`; {}",
                settings::FILE,
                one_of(name, known)
            ))
        };
        request
            .ingestors
            .iter()
            .map(|name| setup.extension(Role::Ingestor, name).ok_or_else(|| unknown(name)))
            .collect()
    }
}

/// The first of the `ingestors` that knows the file reads it, and else a built-in reader.
pub(crate) fn read(ingestors: &[&Extension], file: &Found, reading: Reading) -> Outcome {
    match ingestors.iter().find_map(|ingestor| hosted(ingestor).ingest(&absolute(&file.path)).transpose()) {
        Some(records) => tracelock_evidence::read_converted(file, reading, records.map(|it| format!("{it:#}"))),
        None => tracelock_evidence::read(file, reading),
    }
}
