//! Which files are read.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use foldhash::HashSet;
use globset::{Glob, GlobSet};
use ignore::{DirEntry, WalkBuilder, WalkState};
use tracelock_core::Text;
use tracelock_input::files::as_argument;

use super::{Error, Request, languages, tracked};

const LEFT_OUT: [&str; 5] = [".git", "node_modules", "third_party", "_vendor", ".venv"];

#[derive(Default)]
pub struct Selection {
    /// Relative to the root, unless they lie outside it.
    pub paths: Vec<PathBuf>,
    pub skipped: Vec<(Text, String)>,
}

pub fn shown(path: &Path) -> Text {
    as_argument(path).into()
}

pub fn select(request: &Request) -> Result<Selection, Error> {
    let root = request.root.read_dir().and_then(|_| request.root.canonicalize());
    let root = root.map_err(|cause| Error::Root { path: as_argument(request.root), cause })?;
    let filter = Filter { include: globs(request.include)?, exclude: globs(request.exclude)? };
    if !request.files.is_empty() {
        let locate =
            |file: &PathBuf| named(&root, file).map_err(|cause| Error::File { path: as_argument(file), cause });
        let mut paths = request.files.iter().map(locate).collect::<Result<Vec<_>, _>>()?;
        paths.sort();
        paths.dedup();
        return Ok(Selection { paths, skipped: Vec::new() });
    }
    let repository = root.ancestors().find(|directory| is_repository(directory));
    let mut selection = walk(request.root, &filter, repository.is_some());
    if repository.is_some() {
        // Git's ignore rules do not apply to a file that it tracks.
        match tracked::below(&root) {
            Ok(tracked) => {
                let seen: HashSet<&OsStr> = selection.paths.iter().map(|path| path.as_os_str()).collect();
                let unseen = tracked.into_iter().filter(|path| !seen.contains(path.as_os_str()));
                let ignored: Vec<_> = unseen.filter(|path| filter.reaches(path) && root.join(path).is_file()).collect();
                selection.paths.extend(ignored);
            }
            Err(cause) => {
                selection.skipped.push((".git".into(), format!("tracked files that are ignored are unknown: {cause}")));
            }
        }
    }
    Ok(selection)
}

fn is_repository(directory: &Path) -> bool {
    directory.join(".git").exists()
}

fn named(root: &Path, file: &Path) -> io::Result<PathBuf> {
    let path = Some(root.join(file)).filter(|path| path.exists()).map_or_else(|| std::path::absolute(file), Ok)?;
    let (true, Some(directory), Some(name)) = (path.metadata()?.is_file(), path.parent(), path.file_name()) else {
        return Err(io::Error::other("it is not a file"));
    };
    // The file keeps its own name if it is a link.
    let path = directory.canonicalize()?.join(name);
    Ok(path.strip_prefix(root).unwrap_or(&path).into())
}

fn globs(patterns: &[String]) -> Result<GlobSet, Error> {
    let fail = |error: globset::Error| Error::Glob {
        glob: error.glob().unwrap_or_default().into(),
        cause: error.kind().to_string(),
    };
    let globs = patterns.iter().map(|pattern| Glob::new(pattern.trim_start_matches("./").trim_end_matches('/')));
    GlobSet::new(globs.collect::<Result<Vec<_>, _>>().map_err(fail)?).map_err(fail)
}

#[derive(Clone)]
struct Filter {
    include: GlobSet,
    exclude: GlobSet,
}

impl Filter {
    fn enters(&self, directory: &Path) -> bool {
        let name = directory.file_name().unwrap_or_default().to_string_lossy();
        !LEFT_OUT.contains(&&*name) && !name.starts_with("bazel-") && !self.exclude.is_match(directory)
    }

    fn takes(&self, file: &Path) -> bool {
        let included = if self.include.is_empty() { languages::is_source(file) } else { self.include.is_match(file) };
        included && !self.exclude.is_match(file)
    }

    fn reaches(&self, file: &Path) -> bool {
        let mut directories = file.ancestors().skip(1).filter(|directory| !directory.as_os_str().is_empty());
        self.takes(file) && directories.all(|directory| self.enters(directory))
    }
}

fn walk(root: &Path, filter: &Filter, in_git: bool) -> Selection {
    let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_path_buf();
    let enters = |entry: &DirEntry| {
        let is_foreign = match in_git {
            true => is_repository(entry.path()),
            false => entry.file_name().as_encoded_bytes().starts_with(b"."),
        };
        entry.depth() == 0 || (!is_foreign && filter.enters(&relative(entry.path())))
    };
    let (sender, receiver) = mpsc::channel();
    let visit = |entry: Result<DirEntry, ignore::Error>| {
        let found = match entry {
            Ok(entry) if entry.file_type().is_some_and(|it| it.is_dir()) => {
                return if enters(&entry) { WalkState::Continue } else { WalkState::Skip };
            }
            Ok(entry) => Some(relative(entry.path())).filter(|path| filter.takes(path) && is_file(&entry)).map(Ok),
            // Anything else is a bad line in an ignore file, which git passes over too.
            Err(error) => error.io_error().map(|cause| Err((shown(&relative(path_of(&error))), cause.to_string()))),
        };
        found.map(|found| sender.send(found));
        WalkState::Continue
    };
    let mut builder = WalkBuilder::new(root);
    builder.standard_filters(in_git).hidden(false).ignore(false).build_parallel().run(|| Box::new(&visit));

    let mut selection = Selection::default();
    for found in receiver.try_iter() {
        match found {
            Ok(path) => selection.paths.push(path),
            Err(problem) => selection.skipped.push(problem),
        }
    }
    selection
}

/// A broken link counts, so that it is reported as unreadable.
fn is_file(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|it| it.is_file()) || entry.path().metadata().map_or(true, |it| it.is_file())
}

fn path_of(error: &ignore::Error) -> &Path {
    match error {
        ignore::Error::WithPath { path, .. } => path,
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => Path::new(""),
    }
}
