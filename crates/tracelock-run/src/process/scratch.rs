//! A fresh directory that only this user can enter.

use std::cell::Cell;
use std::path::Path;

use tempfile::TempDir;

use super::{live, os};

thread_local! {
    /// An emptied directory. On a disk, removing it can take half as long as a short test, so that is put off
    /// until the next test runs or the thread ends.
    static SPENT: Cell<Option<Listed>> = const { Cell::new(None) };
}

/// Dropping it empties the directory at once, and removes it soon.
pub struct Scratch {
    directory: Option<Listed>,
    name: String,
}

impl Scratch {
    pub fn new() -> Result<Self, String> {
        Self::within(&std::env::temp_dir())
    }

    pub fn within(parent: &Path) -> Result<Self, String> {
        let mut builder = tempfile::Builder::new();
        os::make_private(builder.prefix("tracelock-"));
        let directory =
            builder.tempdir_in(parent).map_err(|error| format!("cannot make a temporary directory: {error}"))?;
        let name = directory.path().to_str().ok_or("the path of the temporary directory is not UTF-8")?.into();
        live::add_directory(directory.path());
        Ok(Self { directory: Some(Listed(directory)), name })
    }

    pub fn path(&self) -> &Path {
        self.name.as_ref()
    }

    /// The path, for an argument or a message.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn file(&self, name: &str) -> String {
        format!("{}{}{name}", self.name, std::path::MAIN_SEPARATOR)
    }

    /// Returns the file's path.
    pub fn write(&self, name: &str, content: &[u8]) -> Result<String, String> {
        let path = self.file(name);
        std::fs::write(&path, content).map_err(|error| format!("cannot write {path}: {error}"))?;
        Ok(path)
    }

    pub fn clear(&self) -> Result<(), String> {
        let remove = |entry: std::io::Result<std::fs::DirEntry>| {
            let entry = entry?;
            match entry.file_type()?.is_dir() {
                true => std::fs::remove_dir_all(entry.path()),
                false => std::fs::remove_file(entry.path()),
            }
        };
        let cleared = std::fs::read_dir(self.path()).and_then(|mut entries| entries.try_for_each(remove));
        cleared.map_err(|error| format!("cannot empty {}: {error}", self.name))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if self.clear().is_ok() {
            let directory = self.directory.take();
            _ = SPENT.try_with(|spent| spent.set(directory));
        }
    }
}

/// Removes this thread's last directory. It is best called while a child runs.
pub fn remove_spent() {
    _ = SPENT.try_with(Cell::take);
}

/// A directory that an interruption removes too.
struct Listed(TempDir);

impl Drop for Listed {
    fn drop(&mut self) {
        live::forget_directory(self.0.path());
    }
}
