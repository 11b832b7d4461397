//! Files are replaced whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

pub const TEMPORARY_PREFIX: &str = ".tracelock-";

pub type Sink = dyn Write + Send;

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
    // Made like any new file, so that the umask decides who may read it.
    let create = |name: &Path| fs::File::create_new(name);
    let (file, mut temporary) =
        tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(directory, create)?.into_parts();
    if let Some(metadata) = existing {
        file.set_permissions(metadata.permissions())?;
    }
    fill(file)?;
    // Unlike `persist`, this also replaces a file that is open on Windows.
    fs::rename(&temporary, &path).map(|()| temporary.disable_cleanup(true))
}
