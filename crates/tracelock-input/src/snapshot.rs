//! Files that are read from somewhere other than the disk, such as a revision in version control.

use std::fmt::Debug;
use std::io;
use std::path::{Path, PathBuf};

use tracelock_core::source::SourceFile;

use crate::files::Workspace;
use crate::text::{self, TextError};

/// Takes the paths that the disk would take, and follows symbolic links.
pub trait Snapshot: Debug + Send + Sync {
    fn metadata(&self, path: &Path) -> Option<Metadata>;

    /// What lies up to `depth` levels below `directory`. `is_closed` is given the name of each directory and whether
    /// it is a link, and says whether to leave it out.
    fn entries(&self, directory: &Path, depth: usize, is_closed: &dyn Fn(&[u8], bool) -> bool) -> Vec<Entry>;

    /// Empty if there is no such file.
    fn read(&self, path: &Path) -> Vec<u8>;

    /// Writes files to a directory that goes with the snapshot, for readers that need the disk. Returns where they are.
    fn copy_out(&self, paths: &[PathBuf]) -> io::Result<Vec<PathBuf>>;

    /// Whether any of these files on the disk is under version control.
    fn tracks_any(&self, paths: &[PathBuf]) -> bool;

    /// For each of these files on the disk, whether version control leaves it aside.
    fn ignored(&self, paths: &[PathBuf]) -> Vec<bool>;
}

pub struct Metadata {
    pub is_dir: bool,
    /// Set for a regular file.
    pub file_size: Option<u64>,
}

pub struct Entry {
    pub path: PathBuf,
    pub is_dir: bool,
    pub is_link: bool,
    pub depth: usize,
}

impl Workspace {
    pub fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        match &self.snapshot {
            Some(snapshot) => snapshot.metadata(path).ok_or(io::ErrorKind::NotFound.into()),
            None => {
                path.metadata().map(|it| Metadata { is_dir: it.is_dir(), file_size: it.is_file().then_some(it.len()) })
            }
        }
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.metadata(path).is_ok()
    }

    pub fn is_dir(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|it| it.is_dir)
    }

    /// The directory that `path` names or lies in. For a glob, the one that it starts from.
    pub fn directory_of<'a>(&self, path: &'a Path) -> &'a Path {
        path.ancestors().find(|path| path.as_os_str().is_empty() || self.is_dir(path)).unwrap_or(path)
    }

    /// Reads the file at `path`, which messages call `shown`.
    pub fn read(&self, path: &Path, shown: &str) -> Result<SourceFile, TextError> {
        match &self.snapshot {
            Some(snapshot) => text::from_bytes(snapshot.read(path), shown),
            None => text::read(path, shown),
        }
    }
}
