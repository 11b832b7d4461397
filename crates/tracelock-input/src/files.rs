//! From paths and globs to a sorted list of files.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::snapshot::{Entry, Snapshot};

/// How directly the user asked for a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Named,
    Glob,
    Directory,
}

#[derive(Clone, Debug)]
pub struct Found {
    pub path: PathBuf,
    /// The path in messages and reports: with `/`, and relative to the workspace if it lies there.
    pub shown: String,
    pub origin: Origin,
    /// How many of the path's last parts lie below what was named or matched.
    pub depth: usize,
    /// It was found in a directory, as a symbolic link.
    pub is_link: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum FindError {
    #[error("{0} does not exist")]
    Absent(String),
    #[error("{0} matches no file")]
    NoMatch(String),
    #[error("{0}")]
    BadGlob(#[from] globset::Error),
    #[error("{0} cannot be read: {1}")]
    Unreadable(String, io::Error),
}

/// Whether a directory is that of version control, of a cache or of installed packages.
pub fn holds_no_sources(directory: &Path) -> bool {
    const NAMES: &str = ".git .hg .svn .jj .bzr __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .eggs node_modules";
    NAMES.split(' ').any(|name| directory.ends_with(name))
        || ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"].iter().any(|mark| directory.join(mark).exists())
}

/// The directory that paths are shown relative to.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    pub root: PathBuf,
    /// Stands in for the disk.
    pub snapshot: Option<Arc<dyn Snapshot>>,
}

impl Workspace {
    pub fn show(&self, path: &Path) -> String {
        as_argument(path.strip_prefix(&self.root).unwrap_or(path))
    }

    /// The files that `argument` names, holds or matches, following symbolic links.
    /// Directories whose name starts with a dot, and Bazel's links to its output, are entered only if `hidden` is set.
    pub fn find(&self, argument: &Path, hidden: bool) -> Result<Vec<Found>, FindError> {
        let shown = || self.show(argument);
        match self.metadata(argument) {
            Ok(metadata) if metadata.is_dir => self.walk(argument, hidden),
            Ok(_) => Ok(vec![self.found(argument.into(), Origin::Named, 0)]),
            Err(_) if is_glob(argument) => Some(self.expand(argument)?)
                .filter(|files| !files.is_empty())
                .ok_or_else(|| FindError::NoMatch(shown())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(FindError::Absent(shown())),
            Err(error) => Err(FindError::Unreadable(shown(), error)),
        }
    }

    /// The files below `directory` that [`Self::find`] leaves out only because a directory's name starts with a dot.
    pub fn find_hidden(&self, directory: &Path) -> Result<Vec<Found>, FindError> {
        let is_hidden = |it: &Entry| {
            it.path
                .ancestors()
                .take(it.depth)
                .skip(1)
                .filter_map(Path::file_name)
                .any(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        Ok(self.files_of(self.entries(directory, true, false, usize::MAX)?.into_iter().filter(is_hidden).collect()))
    }

    fn found(&self, path: PathBuf, origin: Origin, depth: usize) -> Found {
        Found { shown: self.show(&path), path, origin, depth, is_link: false }
    }

    fn expand(&self, pattern: &Path) -> Result<Vec<Found>, FindError> {
        let base: PathBuf = pattern.components().take_while(|part| !is_glob(part.as_ref())).collect();
        let rest = slashed(pattern.strip_prefix(&base).unwrap_or(pattern));
        let glob = globset::GlobBuilder::new(&rest).literal_separator(true).build()?.compile_matcher();
        let base = if base.as_os_str().is_empty() { Path::new(".") } else { &base };
        let mut files = Vec::new();
        if self.is_dir(base) {
            let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
            for Entry { path, is_dir, .. } in
                self.entries(base, rest.starts_with('.') || rest.contains("/."), true, depth)?
            {
                match path.strip_prefix(base).is_ok_and(|path| glob.is_match(path)) {
                    true if is_dir => files.extend(self.walk(&path, true)?),
                    true => files.push(self.found(path, Origin::Glob, 0)),
                    false => {}
                }
            }
        }
        Ok(files)
    }

    fn walk(&self, directory: &Path, hidden: bool) -> Result<Vec<Found>, FindError> {
        Ok(self.files_of(self.entries(directory, hidden, hidden, usize::MAX)?))
    }

    fn files_of(&self, entries: Vec<Entry>) -> Vec<Found> {
        let files = entries.into_par_iter().filter(|entry| !entry.is_dir);
        files.map(|it| Found { is_link: it.is_link, ..self.found(it.path, Origin::Directory, it.depth) }).collect()
    }

    /// Each file and directory below `directory`.
    fn entries(&self, directory: &Path, hidden: bool, outputs: bool, depth: usize) -> Result<Vec<Entry>, FindError> {
        let is_closed = |name: &[u8], is_link: bool| {
            (!hidden && name.starts_with(b".")) || (!outputs && name.starts_with(b"bazel-") && is_link)
        };
        if let Some(snapshot) = &self.snapshot {
            return Ok(snapshot.entries(directory, depth, &is_closed));
        }
        let is_left_out = |entry: &walkdir::DirEntry| {
            entry.file_type().is_dir() && is_closed(entry.file_name().as_encoded_bytes(), entry.path_is_symlink())
        };
        let walk = WalkDir::new(directory).follow_links(true).min_depth(1).max_depth(depth).into_iter();
        let mut entries = Vec::new();
        for entry in walk.filter_entry(|entry| !is_left_out(entry)) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() || entry.file_type().is_file() => {
                    let (is_dir, is_link, depth) = (entry.file_type().is_dir(), entry.path_is_symlink(), entry.depth());
                    entries.push(Entry { path: entry.into_path(), is_dir, is_link, depth });
                }
                Ok(_) => {}
                // What lies behind a loop has been read already.
                Err(error) if error.loop_ancestor().is_some() => {}
                // A broken link is listed, so that a reader that wants it says that it cannot be read.
                Err(error) if error.path().is_some_and(|path| path.is_symlink() && !path.exists()) => {
                    entries.extend(error.path().map(|path| Entry {
                        path: path.into(),
                        is_dir: false,
                        is_link: true,
                        depth: error.depth(),
                    }));
                }
                Err(error) => {
                    return Err(FindError::Unreadable(self.show(error.path().unwrap_or(directory)), error.into()));
                }
            }
        }
        Ok(entries)
    }
}

pub fn is_glob(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().iter().any(|byte| b"*?[{".contains(byte))
}

/// `path` with `/` between its parts, and without `.` parts.
pub fn slashed(path: &Path) -> String {
    let mut text = String::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        if !text.is_empty() && !text.ends_with('/') {
            text.push('/');
        }
        if part != Component::RootDir {
            text.push_str(&part.as_os_str().to_string_lossy());
        } else if text.is_empty() {
            text.push('/');
        }
    }
    text
}

/// Without `.`, and with `..` only at its start. No link is followed.
pub fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            Component::ParentDir if normal.has_root() => {}
            part => normal.push(part),
        }
    }
    normal
}

/// As [`slashed`], but never empty: the current directory is `.`.
pub fn as_argument(path: &Path) -> String {
    Some(slashed(path)).filter(|text| !text.is_empty()).unwrap_or(".".into())
}

/// Puts files in an order that does not depend on how they were named. A file that was reached twice is kept
/// once, and the repeat is handed to `join`.
pub fn sort_and_dedup<T>(files: &mut Vec<T>, found: impl Fn(&T) -> &Found, mut join: impl FnMut(&mut T, T)) {
    files.sort_by(|a, b| found(a).shown.cmp(&found(b).shown).then(found(a).origin.cmp(&found(b).origin)));
    // Only directories are resolved: two targets may well be links to one stored file.
    let mut directories: HashMap<PathBuf, PathBuf> = HashMap::default();
    let mut positions: HashMap<PathBuf, usize> = HashMap::default();
    for file in std::mem::take(files) {
        let path = &found(&file).path;
        let parent = path.parent().unwrap_or(path);
        let resolve = || Path::new(".").join(parent).canonicalize().unwrap_or_else(|_| parent.into());
        let real = directories.entry(parent.into()).or_insert_with(resolve).join(path.file_name().unwrap_or_default());
        match *positions.entry(real).or_insert(files.len()) {
            position if position == files.len() => files.push(file),
            position => join(&mut files[position], file),
        }
    }
}
