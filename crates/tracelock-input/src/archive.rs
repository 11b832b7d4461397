//! Zip files that are read whole.

use std::io::{self, Cursor};

use zip::ZipArchive;

use crate::text::MAX_SIZE;

/// XML packs to a twentieth or so.
const MAX_RATIO: u64 = 200;
const ALWAYS_ALLOWED: u64 = 16 << 20;

/// Refuses an archive that unpacks to far more than real ones do.
pub fn open(bytes: &[u8]) -> io::Result<ZipArchive<Cursor<&[u8]>>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut size = 0u64;
    for index in 0..archive.len() {
        size = size.saturating_add(archive.by_index_raw(index)?.size());
    }
    if size > (bytes.len() as u64 * MAX_RATIO).clamp(ALWAYS_ALLOWED, MAX_SIZE) {
        return Err(io::Error::other(format!("it unpacks to {} MiB, which is past the limit", size >> 20)));
    }
    Ok(archive)
}
