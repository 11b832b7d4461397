//! Turns a directory and a request into core's inputs, and writes changes back.
//!
//! Everything that a front end can do to a project is a function here, so that all front ends do it alike.

pub mod claims;
pub mod coverage;
mod coverage_file;
pub mod documents;
pub mod edit;
mod error;
mod evidence;
pub mod extensions;
mod feeds;
mod files_read;
mod ingestors;
mod label_list;
mod load;
mod lock_file;
mod names;
pub mod output;
pub mod relock;
mod scan;
pub mod settings;
mod snapshot;
mod sources;
pub mod spec;
mod specifications;
pub mod starter;
pub mod store;
pub mod validate;
pub mod watch;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;

pub use coverage_file::{CoverageChoice, CoverageFile};
pub use error::{Error, as_errors};
pub use evidence::KeptResults;
pub use files_read::FilesRead;
pub use load::{Loaded, LockChoice, Need, Replay, Request};
pub use lock_file::{LockFile, LockState};
use names::file_name_for;
pub use names::slug;
pub use scan::ScanChoice;
use settings::Settings;
use tracelock_input::files::Workspace;
pub use tracelock_input::text::{TextError, read as read_text};

/// A project in the current directory.
#[derive(Debug)]
pub struct Project {
    workspace: Workspace,
    settings: Settings,
    pub progress: Progress,
}

/// How many result files there are to read, and how many have been.
#[derive(Debug, Default)]
pub struct Progress {
    pub total: AtomicUsize,
    pub done: AtomicUsize,
}

/// The way from the root of the git repository that holds `directory` down to it; empty if there is none.
pub fn directory_in_repository(directory: &Path) -> String {
    let root = directory.ancestors().find(|root| root.join(".git").exists());
    root.and_then(|root| directory.strip_prefix(root).ok()).map(tracelock_input::files::slashed).unwrap_or_default()
}

impl Project {
    /// `root` is the directory that paths are shown relative to.
    pub fn open(root: PathBuf) -> Result<Self, Error> {
        Self::with_settings(root, None)
    }

    /// `settings` is read in place of `tracelock.toml`.
    pub fn with_settings(root: PathBuf, settings: Option<&Path>) -> Result<Self, Error> {
        Ok(Self {
            workspace: Workspace { root, snapshot: None },
            settings: Settings::read(settings)?,
            progress: Progress::default(),
        })
    }
}
