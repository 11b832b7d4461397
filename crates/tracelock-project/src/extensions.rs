//! The programs that a project registers, and the names that may stand for one.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;
use tracelock_core::findings::{Finding, bad_definition, bad_extension};
use tracelock_core::model::Model;
use tracelock_core::setup::{Extension, Program, Role, Setup};
use tracelock_core::suggest::one_of;

/// For one answer. A test has the timeout of its runner.
const TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into())
}

pub(crate) fn hosted(extension: &Extension) -> tracelock_run::Extension {
    let mut program = extension.program.clone();
    if let Program::PhpClass { bootstrap: Some(path), .. } = &mut program {
        *path = absolute(path);
    }
    tracelock_run::Extension {
        name: extension.name.to_string(),
        program,
        directory: absolute(&extension.directory),
        timeout: TIMEOUT,
    }
}

/// Formats and kinds of runner that are neither built in nor registered.
pub(crate) fn unknown_names(model: &Model) -> Vec<Finding> {
    let setup = &model.setup;
    let formats = setup.sources.iter().map(|it| (Role::Source, &it.format.value, model.place(it.format.span)));
    let runners = setup.runners.iter().map(|it| (Role::Runner, &it.extension, Some(it.place.clone())));
    let unknown = formats.chain(runners).filter_map(|(role, name, place)| {
        let (what, built_in) = if role == Role::Source {
            ("format", tracelock_sources::formats::NAMES)
        } else {
            ("runner", tracelock_run::BUILT_IN)
        };
        let known = || {
            built_in
                .iter()
                .copied()
                .chain(setup.extensions.iter().filter(|it| it.role == role).map(|it| it.name.as_str()))
        };
        let is_unknown = !name.is_empty() && known().all(|known| known != name);
        is_unknown.then(|| {
            bad_definition::RULE
                .raise(format!("`{name}` is neither a built-in {what} nor a registered one"), one_of(name, known()))
                .at(place)
        })
    });
    unknown.collect()
}

/// Starts each extension, and asks it what it is.
pub fn describe(setup: &Setup) -> Vec<Finding> {
    let failure = |extension: &Extension| {
        let role = [tracelock_run::Role::Source, tracelock_run::Role::Runner, tracelock_run::Role::Ingestor]
            [extension.role as usize];
        let why = hosted(extension).describe(role).err()?;
        Some(
            bad_extension::RULE
                .raise(why, "correct the extension, or how it is registered")
                .at(extension.place.clone()),
        )
    };
    setup.extensions.par_iter().filter_map(failure).collect()
}
