//! The files that git tracks.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Relative to `root`, which lies in a work tree.
pub fn below(root: &Path) -> io::Result<Vec<PathBuf>> {
    let output = Command::new("git").args(["ls-files", "-z", "--deduplicate"]).current_dir(root).output();
    let output = output.map_err(|error| io::Error::other(format!("git cannot be run: {error}")))?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(format!("git says: {}", message.lines().next().unwrap_or_default())));
    }
    let names = String::from_utf8_lossy(&output.stdout).replace('/', std::path::MAIN_SEPARATOR_STR);
    Ok(names.split_terminator('\0').map(PathBuf::from).collect())
}
