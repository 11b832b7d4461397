//! Files are replaced whole or not at all.

use std::io;
use std::path::Path;

pub use tracelock_input::replace::Sink;
pub(crate) use tracelock_input::replace::TEMPORARY_PREFIX;
use tracelock_input::replace::replace;

use crate::Error;

/// Makes `path` hold what `write` writes. A link is followed, and an existing file keeps its permissions.
pub fn write_file(path: &Path, write: impl FnOnce(&mut Sink) -> io::Result<()>) -> Result<(), Error> {
    write_whole(path, false, write)
}

/// As [`write_file`], for what cannot be made again: it is on the disk before it has its name.
pub(crate) fn write_durably(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_whole(path, true, |out| out.write_all(bytes))
}

fn write_whole(path: &Path, is_durable: bool, write: impl FnOnce(&mut Sink) -> io::Result<()>) -> Result<(), Error> {
    // Without the watcher the file is still whole; Ctrl-C would only leave its temporary twin.
    #[cfg(unix)]
    let _ = tracelock_input::interrupt::watch();
    replace(path, is_durable, write).map_err(|error| Error::Write(path.display().to_string(), error))
}
