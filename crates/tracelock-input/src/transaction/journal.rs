//! The record of a change under way. Its file name says which phase the change is in.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::disk::{self, Flush, if_present};
use super::{Error, Step, at};
use crate::replace::TEMPORARY_PREFIX;

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// Every file is as it was.
    Staging,
    /// Some may be new.
    Replacing,
    /// All are new.
    Done,
}

impl Phase {
    fn file(self) -> PathBuf {
        let name = match self {
            Self::Staging => "staging",
            Self::Replacing => "replacing",
            Self::Done => "done",
        };
        format!("{TEMPORARY_PREFIX}journal.{name}").into()
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Record {
    /// Keeps the temporary files apart from those of a change with another root.
    process: u32,
    /// Parents come first.
    new_directories: BTreeSet<PathBuf>,
    files: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    path: PathBuf,
    before: Option<String>,
    after: Option<String>,
}

fn digest(content: Option<&[u8]>) -> Option<String> {
    content.map(|content| blake3::hash(content).to_string())
}

pub struct Journal<'a> {
    root: &'a Path,
    phase: Phase,
    record: Record,
}

impl<'a> Journal<'a> {
    pub(super) fn begin(root: &'a Path, steps: &[Step]) -> Result<Self, Error> {
        let created = steps.iter().filter(|step| step.before.is_none());
        let parents = created.flat_map(|step| step.path.ancestors().skip(1));
        let entry =
            |step: &Step| Entry { path: step.path.clone(), before: digest(step.before), after: digest(step.after) };
        let record = Record {
            process: std::process::id(),
            new_directories: parents.filter(|parent| !root.join(parent).join(".").exists()).map(Into::into).collect(),
            files: steps.iter().map(entry).collect(),
        };
        let path = root.join(Phase::Staging.file());
        let write = || {
            let mut file = fs::File::create_new(&path)?;
            file.write_all(&serde_json::to_vec(&record)?)?;
            file.sync_all().and_then(|()| disk::flush_directory(root))
        };
        write().inspect_err(|_| _ = fs::remove_file(&path)).map_err(at(&path))?;
        Ok(Self { root, phase: Phase::Staging, record })
    }

    fn find(root: &'a Path) -> Result<Option<Self>, Error> {
        for phase in [Phase::Staging, Phase::Replacing, Phase::Done] {
            let Some(content) = disk::read(root, &phase.file())? else { continue };
            let record: Record = match serde_json::from_slice(&content) {
                Ok(record) => record,
                // It was cut off while it was written, and nothing else had been.
                Err(_) if phase == Phase::Staging => Record::default(),
                Err(error) => {
                    let advice =
                        format!("it is damaged ({error}); check the tree against version control, and delete it");
                    return Err(at(&phase.file())(io::Error::other(advice)));
                }
            };
            for path in record.files.iter().map(|entry| &entry.path).chain(&record.new_directories) {
                disk::plain(path)?;
            }
            return Ok(Some(Self { root, phase, record }));
        }
        Ok(None)
    }

    pub fn enter(&mut self, phase: Phase) -> Result<(), Error> {
        fs::rename(self.root.join(self.phase.file()), self.root.join(phase.file())).map_err(at(&phase.file()))?;
        self.phase = phase;
        // A complete change stands. At worst, a power cut has it undone as a whole.
        disk::flush_directory(self.root)
            .or_else(|error| if phase == Phase::Done { Ok(()) } else { Err(at(self.root)(error)) })
    }

    pub fn staged(&self, index: usize) -> PathBuf {
        self.beside(index, "new")
    }

    pub fn backup(&self, index: usize) -> PathBuf {
        self.beside(index, "old")
    }

    fn beside(&self, index: usize, suffix: &str) -> PathBuf {
        let name = format!("{TEMPORARY_PREFIX}{}-{index}.{suffix}", self.record.process);
        self.root.join(self.record.files[index].path.with_file_name(name))
    }

    pub fn new_directories(&self) -> &BTreeSet<PathBuf> {
        &self.record.new_directories
    }

    /// Those in which a name changes.
    pub fn directories(&self) -> BTreeSet<PathBuf> {
        let named = self.record.files.iter().map(|entry| &entry.path).chain(self.new_directories());
        let parents: BTreeSet<_> = named.filter_map(|path| path.parent()).collect();
        parents.into_iter().map(|parent| self.root.join(parent).join(".")).filter(|parent| parent.is_dir()).collect()
    }

    /// Puts back the files that were replaced. Returns those that it left, because they have been edited since.
    pub fn undo(&mut self) -> Result<Vec<PathBuf>, Error> {
        let mut edited = Vec::new();
        if self.phase != Phase::Replacing {
            return Ok(edited);
        }
        let mut undo = || {
            for (index, entry) in self.record.files.iter().enumerate() {
                if !self.staged(index).exists() && !self.put_back(index, entry)? {
                    edited.push(entry.path.clone());
                }
            }
            Flush::of(self.record.files.len()).finish(&self.directories()).map_err(at(self.root))?;
            self.enter(Phase::Staging)
        };
        undo().map_err(|error| Error::NotUndone(error.into()))?;
        Ok(edited)
    }

    /// Whether the file is now as it was before.
    fn put_back(&self, index: usize, entry: &Entry) -> Result<bool, Error> {
        let now = match disk::read(self.root, &entry.path) {
            Err(Error::Symlink { .. }) => return Ok(false),
            content => digest(content?.as_deref()),
        };
        if now != entry.after {
            return Ok(now == entry.before);
        }
        let path = self.root.join(&entry.path);
        let restored =
            if entry.before.is_some() { fs::rename(self.backup(index), path) } else { fs::remove_file(path) };
        Ok(if_present(restored).map_err(at(&entry.path))?.is_some())
    }

    /// Removes the temporary files, and last the journal.
    pub fn tidy_up(self) -> Result<(), Error> {
        let is_unlinked =
            |path: &Path| path.parent().is_some_and(|parent| disk::refuse_links(self.root, parent).is_ok());
        for (index, _) in self.record.files.iter().enumerate().filter(|(_, entry)| is_unlinked(&entry.path)) {
            for temporary in [self.staged(index), self.backup(index)] {
                if_present(fs::remove_file(&temporary)).map_err(at(&temporary))?;
            }
        }
        for directory in self.new_directories().iter().rev().filter(|directory| is_unlinked(directory)) {
            // This fails for one that holds a file, as it should.
            _ = fs::remove_dir(self.root.join(directory));
        }
        fs::remove_file(self.root.join(self.phase.file())).map_err(at(&self.phase.file()))
    }
}

/// The caller holds the lock.
pub fn recover(root: &Path) -> Result<Option<String>, Error> {
    let Some(mut journal) = Journal::find(root)? else { return Ok(None) };
    let mut told = String::from(match journal.phase {
        Phase::Staging => "an interrupted change had left every file as it was; its temporary files are removed",
        Phase::Replacing => "an interrupted change is undone",
        Phase::Done => "an interrupted change had written every file; its temporary files are removed",
    });
    let edited: Vec<_> = journal.undo()?.iter().map(|path| path.display().to_string()).collect();
    if !edited.is_empty() {
        told += &format!(", except in files that were edited since and may still hold it: {}", edited.join(", "));
    }
    journal.tidy_up().map(|()| Some(told))
}
