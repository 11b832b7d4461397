//! What a transaction asks of the file system: a lock, paths without links, and durability.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use super::{Error, at};

/// Waits for the lock, which lasts until the result is dropped or the process ends.
#[cfg(unix)]
pub fn lock(root: &Path) -> io::Result<File> {
    let directory = File::open(root.join("."))?;
    directory.lock().map(|()| directory)
}

/// Windows cannot lock a directory, but it can delete a file when its last handle is closed.
#[cfg(windows)]
pub fn lock(root: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    loop {
        match options.open(root.join(".tracelock-lock")) {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
                std::thread::sleep(std::time::Duration::from_millis(20));
            }
            opened => return opened,
        }
    }
}

/// `path` without `.`, if it is one that leads downwards only.
pub fn plain(path: &Path) -> Result<PathBuf, Error> {
    let plain: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    let is_below = plain.file_name().is_some() && plain.components().all(|part| matches!(part, Component::Normal(_)));
    if is_below { Ok(plain) } else { Err(Error::OutsideRoot(path.into())) }
}

pub fn refuse_links(root: &Path, path: &Path) -> Result<(), Error> {
    let mut below_root = path.ancestors().take(path.components().count()).map(|part| root.join(part));
    let Some(link) = below_root.find(|part| part.is_symlink()) else { return Ok(()) };
    let resolved = root.join(path).canonicalize().or_else(|_| fs::read_link(link));
    Err(Error::Symlink { path: path.into(), resolves_to: resolved.map_err(at(path))? })
}

/// The content of a file that no link leads to, or `None` if it does not exist.
pub fn read(root: &Path, path: &Path) -> Result<Option<Vec<u8>>, Error> {
    refuse_links(root, path)?;
    let file = root.join(path);
    let read = |metadata: fs::Metadata| match metadata.is_file() {
        true => fs::read(&file),
        false => Err(io::Error::other("it is not a regular file")),
    };
    if_present(fs::metadata(&file).and_then(read)).map_err(at(path))
}

pub fn if_present<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// How writes get to the disk.
#[derive(Clone, Copy)]
pub struct Flush {
    /// One call for a file system also waits for what other programs wrote, so it pays only for many files.
    is_at_once: bool,
}

impl Flush {
    pub fn of(files: usize) -> Self {
        Self { is_at_once: cfg!(target_os = "linux") && files > 64 }
    }

    pub fn file(self, file: &File) -> io::Result<()> {
        if self.is_at_once { Ok(()) } else { file.sync_all() }
    }

    /// Afterwards, the names in `directories` and what was given to `file` survive a power cut.
    pub fn finish(self, directories: &BTreeSet<PathBuf>) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        if self.is_at_once {
            let mut devices = BTreeSet::new();
            for directory in directories {
                if devices.insert(std::os::unix::fs::MetadataExt::dev(&directory.metadata()?)) {
                    rustix::fs::syncfs(File::open(directory)?)?;
                }
            }
            return Ok(());
        }
        directories.iter().try_for_each(|directory| flush_directory(directory))
    }
}

pub fn flush_directory(directory: &Path) -> io::Result<()> {
    if cfg!(windows) {
        return Ok(());
    }
    match File::open(directory.join("."))?.sync_all() {
        // Some network and shared-folder file systems have no such operation.
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
        outcome => outcome,
    }
}
