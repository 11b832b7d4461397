//! Where a project's files lie in a bundle. Relative paths keep their meaning, and no name tells of the machine.

use std::path::{Component, Path, PathBuf};

use tracelock_input::files::{is_glob, normalised, slashed};

/// Stands for each directory above the project that a path climbs out of.
const NAMELESS: &str = "project";
/// Holds what was named by an absolute path outside the project. No search for a model enters it.
const OUTSIDE: &str = ".outside";

pub struct Layout {
    root: PathBuf,
    /// The directories outside the project, each of which has a number.
    outside: Vec<PathBuf>,
}

impl Layout {
    pub fn new(root: &Path) -> Self {
        Self { root: root.into(), outside: Vec::new() }
    }

    /// A relative path for one on the command line.
    pub fn adopt(&mut self, path: &Path) -> PathBuf {
        if let Some(placed) = self.place(path) {
            return placed;
        }
        // Targets are told by the directories from `testlogs` down, and `bazel-out` lies two above that.
        let is_telling = |part: &Component| {
            is_glob(part.as_ref())
                || ["testlogs", "bazel-testlogs", "bazel-out"].iter().any(|name| part.as_os_str() == *name)
        };
        let parts = || path.components().take_while(|part| !is_telling(part));
        let kept = usize::from(parts().count() == path.components().count());
        self.outside.push(parts().take(parts().count() - kept).collect());
        self.place(path).unwrap_or_default()
    }

    /// `None` for an absolute path that is neither in the project nor adopted.
    pub fn place(&self, path: &Path) -> Option<PathBuf> {
        let adopted = |(number, base): (usize, &PathBuf)| {
            Some(Path::new(OUTSIDE).join((number + 1).to_string()).join(path.strip_prefix(base).ok()?))
        };
        match path.strip_prefix(&self.root) {
            _ if path.is_relative() => Some(path.into()),
            Ok(inside) => Some(inside.into()),
            Err(_) => self.outside.iter().enumerate().find_map(adopted),
        }
    }
}

/// The directory that `paths` must start from for all of them to stay below the top.
pub fn start<'p>(paths: impl Iterator<Item = &'p PathBuf>) -> PathBuf {
    let climb = |path: &PathBuf| normalised(path).components().take_while(|part| *part == Component::ParentDir).count();
    std::iter::repeat_n(NAMELESS, paths.map(climb).max().unwrap_or(0)).collect()
}

/// The name in the bundle of a `path` that starts from `directory`.
pub fn name(directory: &Path, path: &Path) -> String {
    slashed(&normalised(&directory.join(path)))
}
