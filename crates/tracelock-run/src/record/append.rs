//! Adds a case to a report that other processes may be adding to.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use same_file::Handle;
use tracelock_junit::{Case, Document, Suite, report};

use super::{cannot_write, save};

/// An absent or empty file holds no cases. One that is no whole report is left as it is.
pub fn append(path: &Path, suite: &str, case: Case) -> Result<(), String> {
    let (mut locked, mut bytes) = (lock(path).map_err(cannot_write(path))?, Vec::new());
    locked.as_file_mut().read_to_end(&mut bytes).map_err(cannot_write(path))?;
    let text = Document::decode(&bytes);
    if text.trim().is_empty() {
        return save(path, report(&[Suite { name: suite.into(), cases: vec![case] }]).as_bytes());
    }
    let refuse = |flaw| format!("cannot add to {}: {flaw}; remove it, or name another file", path.display());
    let mut document = Document::parse(&text).map_err(refuse)?;
    document.append(suite, case);
    save(path, document.to_string().as_bytes())
}

/// Locks the report itself, as Python's `JUnitWriter` does.
fn lock(path: &Path) -> io::Result<Handle> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => return Err(io::Error::other("it is not a regular file")),
        Ok(_) => {}
        Err(_) => path.parent().map_or(Ok(()), fs::create_dir_all)?,
    }
    loop {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        file.lock()?;
        // Whoever had the lock before has probably put another file in this one's place.
        let locked = Handle::from_file(file)?;
        match Handle::from_path(path) {
            Ok(current) if current == locked => return Ok(locked),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
}
