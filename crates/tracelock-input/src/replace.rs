//! Files are replaced whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub const TEMPORARY_PREFIX: &str = ".tracelock-";

pub type Sink = dyn Write + Send;

/// The temporary files that are being written.
fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a process that is about to end. No file is begun or replaced while the result lives.
#[cfg(unix)]
pub(crate) fn remove_unfinished() -> impl Sized {
    let paths = unfinished();
    paths.iter().for_each(|path| _ = fs::remove_file(path));
    paths
}

/// Makes `path` hold what `write` writes. A link is followed, and an existing file keeps its permissions.
/// If it `is_durable`, it is on the disk before it has its name.
pub fn replace(path: &Path, is_durable: bool, write: impl FnOnce(&mut Sink) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: fs::File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out).and_then(|()| out.flush())?;
        if is_durable { out.get_ref().sync_data() } else { Ok(()) }
    };
    let existing = fs::metadata(path).ok();
    // A device or a pipe cannot be replaced, only written to.
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return fill(fs::OpenOptions::new().write(true).open(path)?);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let directory = path.parent().unwrap_or(&path);
    fs::create_dir_all(directory)?;
    let create = |name: &Path| create_like(name, existing.as_ref());
    let (file, mut temporary) = {
        let mut paths = unfinished();
        let made = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(directory, create)?;
        paths.push(made.path().into());
        made.into_parts()
    };
    let filled = fill(file);
    let mut paths = unfinished();
    paths.retain(|it| *it != *temporary);
    // Unlike `persist`, this also replaces a file that is open on Windows.
    filled.and_then(|()| fs::rename(&temporary, &path)).map(|()| temporary.disable_cleanup(true))
}

/// Creates the file that is to take the place of `existing`. Without one, the umask decides who may read it.
pub(crate) fn create_like(path: &Path, existing: Option<&fs::Metadata>) -> io::Result<fs::File> {
    let file = fs::File::create_new(path)?;
    if let Some(metadata) = existing {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, as it should when a container works on a user's tree.
            _ = fchown(&file, Some(metadata.uid()), Some(metadata.gid()));
        }
        file.set_permissions(metadata.permissions()).inspect_err(|_| _ = fs::remove_file(path))?;
    }
    Ok(file)
}
