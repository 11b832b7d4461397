//! Changes several files, all or none of them, also when the process is killed or the power fails.
//!
//! New contents and backups are first put beside the files. Then the files are replaced by renaming. A journal in
//! the root says how far that has come, so that whoever takes the lock next can undo it or tidy up.

mod disk;
mod journal;
mod watchdog;

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::replace::create_like;
use disk::Flush;
use journal::{Journal, Phase};
use watchdog::Watchdog;
pub use watchdog::enable_watchdog;

#[derive(Clone, Debug)]
pub struct Change {
    /// Relative to the root, or starting with it.
    pub path: PathBuf,
    /// `None`: the file must not exist.
    pub before: Option<Vec<u8>>,
    /// `None`: the file is deleted.
    pub after: Option<Vec<u8>>,
}

/// No file has changed, unless it is `NotUndone`.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} has changed since it was read; run the command again", .0.display())]
    ChangedOnDisk(PathBuf),
    #[error(
        "{} is, or lies under, a symbolic link and resolves to {}; nothing is written through a link",
        path.display(), resolves_to.display()
    )]
    Symlink { path: PathBuf, resolves_to: PathBuf },
    #[error("{} does not lie below the root", .0.display())]
    OutsideRoot(PathBuf),
    #[error("{} is to be changed twice", .0.display())]
    Twice(PathBuf),
    #[error("cannot change {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("a change broke off and could not be undone: {0}; put that right and run the command again")]
    NotUndone(Box<Error>),
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |source| Error::Io { path: path.into(), source }
}

/// A change whose path is relative to the root.
struct Step<'a> {
    path: PathBuf,
    before: Option<&'a [u8]>,
    after: Option<&'a [u8]>,
}

/// Makes all the changes or none. It waits for another change below the same root, and clears up after a broken one.
pub fn commit(root: &Path, changes: &[Change]) -> Result<(), Error> {
    let mut steps = steps(root, changes)?;
    let _lock = disk::lock(root).map_err(at(root))?;
    journal::recover(root)?;
    check(root, &steps)?;
    steps.retain(|step| step.before != step.after);
    if steps.is_empty() {
        return Ok(());
    }
    #[cfg(unix)]
    let _signals = crate::interrupt::put_off().map_err(io::Error::other).map_err(at(root))?;
    let _watchdog = Watchdog::start(root);
    let mut journal = Journal::begin(root, &steps)?;
    let outcome = stage(root, &steps, &journal).and_then(|()| replace_all(root, &steps, &mut journal));
    if outcome.is_err() {
        journal.undo()?;
    }
    // What cannot be removed now stays in the journal for the next time.
    _ = journal.tidy_up();
    outcome
}

/// Undoes a change that broke off, or tidies up after one that was complete, and says what it did.
/// A file that has been edited since is left as it is.
pub fn recover(root: &Path) -> Result<Option<String>, Error> {
    let _lock = disk::lock(root).map_err(at(root))?;
    journal::recover(root)
}

fn steps<'a>(root: &Path, changes: &'a [Change]) -> Result<Vec<Step<'a>>, Error> {
    let mut seen = BTreeSet::new();
    let step = |change: &'a Change| {
        let given = change.path.as_path();
        let path = disk::plain(given.strip_prefix(root).ok().filter(|_| given.is_absolute()).unwrap_or(given))?;
        if !seen.insert(path.clone()) {
            return Err(Error::Twice(path));
        }
        Ok(Step { path, before: change.before.as_deref(), after: change.after.as_deref() })
    };
    changes.iter().map(step).collect()
}

fn check(root: &Path, steps: &[Step]) -> Result<(), Error> {
    let check = |step: &Step| match disk::read(root, &step.path)?.as_deref() == step.before {
        true => Ok(()),
        false => Err(Error::ChangedOnDisk(step.path.clone())),
    };
    steps.par_iter().find_map_first(|step| check(step).err()).map_or(Ok(()), Err)
}

fn stage(root: &Path, steps: &[Step], journal: &Journal) -> Result<(), Error> {
    for directory in journal.new_directories() {
        fs::create_dir(root.join(directory)).map_err(at(directory))?;
    }
    let flush = Flush::of(steps.len());
    let stage = |index: usize, step: &Step| {
        let path = root.join(&step.path);
        let existing = step.before.map(|_| fs::metadata(&path)).transpose()?;
        let write = |to: &Path, content: &[u8]| {
            let mut file = create_like(to, existing.as_ref())?;
            file.write_all(content).and_then(|()| flush.file(&file))
        };
        if let Some(before) = step.before {
            let backup = journal.backup(index);
            fs::hard_link(&path, &backup).or_else(|_| write(&backup, before))?;
        }
        step.after.map_or(Ok(()), |after| write(&journal.staged(index), after))
    };
    steps.par_iter().enumerate().try_for_each(|(index, step)| stage(index, step).map_err(at(&step.path)))?;
    flush.finish(&journal.directories()).map_err(at(root))
}

fn replace_all(root: &Path, steps: &[Step], journal: &mut Journal) -> Result<(), Error> {
    journal.enter(Phase::Replacing)?;
    // Waiting for the disk took long enough for an editor to save a file.
    check(root, steps)?;
    for (index, step) in steps.iter().enumerate() {
        let path = root.join(&step.path);
        let replaced =
            if step.after.is_some() { fs::rename(journal.staged(index), path) } else { fs::remove_file(path) };
        replaced.map_err(at(&step.path))?;
    }
    Flush::of(steps.len()).finish(&journal.directories()).map_err(at(root))?;
    journal.enter(Phase::Done)
}
