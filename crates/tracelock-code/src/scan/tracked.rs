//! The files that git tracks.
//!
//! The usual index is read directly. That spares a process, and works where git is absent or distrusts the owner of
//! the checkout, as in many CI containers.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use tracelock_input::files::slashed;

/// Relative to `root`, which lies in the work tree `repository`.
pub fn below(root: &Path, repository: &Path) -> io::Result<Vec<PathBuf>> {
    let index = match std::fs::read(repository.join(".git/index")) {
        Err(error) if error.kind() == io::ErrorKind::NotFound && repository.join(".git").is_dir() => {
            return Ok(Vec::new());
        }
        index => index.unwrap_or_default(),
    };
    let Some(names) = names_in(&index) else { return ask_git(root) };
    let mut prefix = slashed(root.strip_prefix(repository).unwrap_or(root));
    prefix.extend((!prefix.is_empty()).then_some('/'));
    Ok(paths(names.into_iter().filter_map(|name| name.strip_prefix(prefix.as_bytes())).collect()))
}

/// The names in an index of version 2 or 3 with SHA-1 ids that is not split, as gitformat-index(5) describes it.
fn names_in(index: &[u8]) -> Option<Vec<&[u8]>> {
    const FLAGS: usize = 60;
    const EXTENDED: u16 = 0x4000;
    const NAME_LENGTH: u16 = 0x0fff;
    let [2 | 3, a, b, c, d, rest @ ..] = index.strip_prefix(b"DIRC\0\0\0")? else { return None };
    let (mut names, mut rest) = (Vec::new(), rest);
    for _ in 0..u32::from_be_bytes([*a, *b, *c, *d]) {
        let flags = u16::from_be_bytes(*rest.get(FLAGS..)?.first_chunk()?);
        let start = FLAGS + if flags & EXTENDED == 0 { 2 } else { 4 };
        let length = memchr::memchr(0, rest.get(start..)?).filter(|&it| it == usize::from(flags & NAME_LENGTH))?;
        names.push(&rest[start..start + length]);
        rest = rest.get((start + length + 1).next_multiple_of(8)..)?;
    }
    memchr::memmem::find(rest, b"link\0").is_none().then_some(names)
}

fn ask_git(root: &Path) -> io::Result<Vec<PathBuf>> {
    let output = Command::new("git").args(["ls-files", "-z"]).current_dir(root).output();
    let output = output.map_err(|error| io::Error::other(format!("git cannot be run: {error}")))?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(format!("git says: {}", message.lines().next().unwrap_or_default())));
    }
    Ok(paths(output.stdout.split(|&byte| byte == 0).collect()))
}

fn paths(mut names: Vec<&[u8]>) -> Vec<PathBuf> {
    // A file with a merge conflict is listed once for each side.
    names.dedup();
    let path = |name| String::from_utf8_lossy(name).replace('/', std::path::MAIN_SEPARATOR_STR).into();
    names.into_iter().map(path).collect()
}
