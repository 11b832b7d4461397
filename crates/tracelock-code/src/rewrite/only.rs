//! `--only`: the part of the tree that may change.

use std::path::{Path, PathBuf};

use tracelock_input::files::{as_argument, slashed};

/// Paths below the root. None stands for the whole tree.
pub struct Only(Vec<String>);

impl Only {
    pub fn new(root: &Path, paths: &[PathBuf]) -> Result<Self, String> {
        let base = root.canonicalize().map_err(|cause| format!("cannot read {}: {cause}", as_argument(root)))?;
        let below_root = |path: &PathBuf| {
            let found = root.join(path).canonicalize().or_else(|_| path.canonicalize());
            let found = found.map_err(|_| format!("--only {}: the root has no such path", as_argument(path)))?;
            let outside = |_| format!("--only {}: it lies outside the root", as_argument(path));
            found.strip_prefix(&base).map(|path| slashed(path).to_string()).map_err(outside)
        };
        let paths: Vec<_> = paths.iter().map(below_root).collect::<Result<_, _>>()?;
        Ok(Self(if paths.iter().any(String::is_empty) { Vec::new() } else { paths }))
    }

    pub fn includes(&self, path: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|only| Path::new(path).starts_with(only))
    }
}
