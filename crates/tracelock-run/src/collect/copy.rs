//! The copy of the tree that holds the rewritten files.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tracelock_core::Text;
use tracelock_input::files::holds_no_sources;
use walkdir::{DirEntry, WalkDir};

use crate::process::Scratch;

/// What marks a directory above the root as one that pytest or the tests may look into.
const PROJECT_MARKS: &str = ".git __init__.py conftest.py pyproject.toml pytest.ini .pytest.ini pytest.toml .pytest.toml setup.cfg setup.py tox.ini";

/// The paths in it, other than `root`, are relative.
#[derive(Default)]
pub struct Copied {
    pub root: PathBuf,
    /// What was left out, and so must not be collected in the original either.
    pub skipped: Vec<PathBuf>,
    /// Links to a directory or a Python file that is not in the copy, and where they lead.
    pub links_to_outside_code: BTreeMap<PathBuf, PathBuf>,
    pub warnings: Vec<String>,
}

impl Copied {
    /// `original` is canonical.
    pub fn make(original: &Path, scratch: &Scratch, files: &[(Text, Vec<u8>)]) -> Result<Self, String> {
        let fail = |path: &Path, error| format!("cannot copy {} for the collection check: {error}", path.display());
        let scratch = scratch.path().canonicalize().map_err(|error| fail(original, error))?;
        let root = surround(original, &scratch.join("tree")).map_err(|error| fail(original, error))?;
        let mut copied = Self { root, ..Self::default() };
        let mut rewritten: BTreeMap<_, _> = files.iter().map(|(path, new)| (Path::new(path.as_str()), new)).collect();
        let relative = |path: &Path| path.strip_prefix(original).unwrap_or(path).to_owned();
        let (mut links, mut skipped) = (Vec::new(), Vec::new());
        let is_copied = |entry: &DirEntry| {
            let is_skipped = entry.depth() > 0 && (entry.path() == scratch || is_skipped(entry));
            // pytest never enters these, and there may be too many for a command line.
            skipped.extend((is_skipped && entry.file_name() != "__pycache__").then(|| relative(entry.path())));
            !is_skipped
        };
        for entry in WalkDir::new(original).sort_by_file_name().into_iter().filter_entry(is_copied) {
            let path = relative(entry.as_ref().map_or_else(|error| error.path().unwrap_or(original), DirEntry::path));
            let to = copied.root.join(&path);
            let outcome = entry.map_err(io::Error::from).and_then(|entry| match entry.file_type() {
                kind if kind.is_dir() => fs::create_dir_all(to),
                kind if kind.is_file() => match rewritten.remove(path.as_path()) {
                    Some(content) => fs::write(to, content),
                    None => fs::copy(entry.path(), to).map(drop),
                },
                kind => {
                    links.extend(kind.is_symlink().then(|| path.clone()));
                    Ok(())
                }
            });
            match outcome {
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                    copied.warnings.push(format!("{} cannot be read, so the check leaves it out", path.display()));
                    copied.skipped.push(path);
                }
                outcome => outcome.map_err(|error| fail(&path, error))?,
            }
        }
        copied.skipped.append(&mut skipped);
        if let Some(path) = rewritten.keys().next() {
            return Err(format!(
                "the rewrite of {} cannot be checked: it is, or lies under, a symbolic link or a directory that is not \
                 copied",
                path.display()
            ));
        }
        for path in links {
            copied.add_link(original, &path).map_err(|error| fail(&path, error))?;
        }
        Ok(copied)
    }

    fn add_link(&mut self, original: &Path, path: &Path) -> io::Result<()> {
        let (from, to) = (original.join(path), self.root.join(path));
        let Ok(target) = from.canonicalize() else { return link(&fs::read_link(from)?, &to) };
        if let Ok(below) = target.strip_prefix(original)
            && self.root.join(below).exists()
        {
            return link(&self.root.join(below), &to);
        }
        if target.is_dir() || path.extension().is_some_and(|extension| extension == "py") {
            self.links_to_outside_code.insert(path.into(), target.clone());
        } else if target.is_file() {
            return fs::copy(target, to).map(drop);
        }
        link(&target, &to)
    }
}

fn is_skipped(entry: &DirEntry) -> bool {
    match entry.path_is_symlink() {
        true => entry.file_name().to_string_lossy().starts_with("bazel-") && !entry.path().is_file(),
        false => entry.file_type().is_dir() && holds_no_sources(entry.path()),
    }
}

/// Makes the copy's root below `place`. If the original is part of a larger project, links stand in for the rest of
/// that, so that pytest finds the same configuration, packages and `conftest.py` files above both.
fn surround(original: &Path, place: &Path) -> io::Result<PathBuf> {
    let is_project = |directory: &&Path| PROJECT_MARKS.split(' ').any(|mark| directory.join(mark).exists());
    let top = original.ancestors().filter(is_project).last().unwrap_or(original);
    let (mut from, mut to) = (top.to_owned(), place.join(top.file_name().unwrap_or_default()));
    fs::create_dir_all(&to)?;
    for next in original.strip_prefix(top).unwrap_or(original) {
        for sibling in fs::read_dir(&from).into_iter().flatten().flatten().filter(|entry| entry.file_name() != next) {
            // Windows may not allow links. If the tests miss one, the two collections differ.
            _ = link(&sibling.path(), &to.join(sibling.file_name()));
        }
        (from, to) = (from.join(next), to.join(next));
        fs::create_dir(&to)?;
    }
    Ok(to)
}

fn link(target: &Path, at: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, at);
    #[cfg(windows)]
    match target.is_dir() {
        true => std::os::windows::fs::symlink_dir(target, at),
        false => std::os::windows::fs::symlink_file(target, at),
    }
}
