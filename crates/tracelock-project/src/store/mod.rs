//! `.tracelock/results`: a directory for each feed, rig and configuration, and in it a file for each run.
//!
//! A file is written once, under a name of its own, so neither two processes nor two branches write the same one.
//! Of the runs in a directory the latest counts.

pub mod ingest;
mod prepare;
mod reconcile;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tracelock_core::source::Place;
use tracelock_core::suggest;
use tracelock_evidence::store::{self, GONE};
pub use tracelock_evidence::store::{Key, Run};
use tracelock_input::files::{Found, Workspace};
use tracelock_input::text;

use crate::{Error, Project, Request, output};

const SUFFIX: &str = ".results";
const LOCK: &str = "lock";
/// How many of an entry's replaced runs keep their place.
const MARKERS_KEPT: usize = 100;

pub(crate) struct Store<'w> {
    project: &'w Project,
    workspace: &'w Workspace,
    /// `.tracelock`
    home: PathBuf,
}

/// The run that counts for a key, and the files of all its runs: several after a merge, or a kill.
#[derive(Debug)]
pub struct Entry {
    pub run: Run,
    files: Vec<PathBuf>,
}

impl Project {
    pub(crate) fn store(&self, request: &Request) -> Store<'_> {
        let first = self.model_paths(request).swap_remove(0);
        let beside = if self.settings.exists { Path::new("") } else { tracelock_model::directory_of(&first) };
        Store { project: self, workspace: &self.workspace, home: beside.join(".tracelock") }
    }

    /// Where the store is, and what it holds.
    pub fn stored(&self, request: &Request) -> Result<(String, Vec<Entry>), Error> {
        let store = self.store(request);
        Ok((store.shown(), store.read()?))
    }

    /// Drops the entries of a feed, or only those of one rig or configuration, and returns them.
    pub fn remove_stored(&self, request: &Request, wanted: &Key) -> Result<Vec<Entry>, Error> {
        let store = self.store(request);
        let _lock = store.exists().then(|| store.lock()).transpose()?;
        let feed = self.feed_for_path(&self.workspace.show(Path::new(&wanted.feed)));
        let is_of_feed = |run: &Run| {
            [&wanted.feed, &feed].contains(&&run.header.key.feed)
                || run.reports.iter().any(|report| report.file.feed.as_deref() == Some(&wanted.feed))
        };
        let is_wanted = |entry: &Entry| {
            let mut settings = wanted.setting().into_iter().zip(entry.run.header.key.setting());
            is_of_feed(&entry.run) && settings.all(|(wanted, own)| wanted.is_none() || wanted == own)
        };
        let (removed, kept): (Vec<_>, Vec<_>) = store.entries()?.into_iter().partition(is_wanted);
        if removed.is_empty() {
            let similar = suggest::closest(&wanted.feed, kept.iter().map(|entry| entry.run.header.key.feed.as_str()));
            let hint =
                similar.filter(|similar| *similar != wanted.feed).map(|similar| format!("did you mean {similar}?"));
            let hint = hint.unwrap_or_else(|| "`tracelock results list` shows what is".into());
            return Err(Error::Usage(format!("nothing is stored for {wanted}; {hint}")));
        }
        removed.iter().flat_map(|entry| &entry.files).try_for_each(|file| store.retire(file))?;
        Ok(removed)
    }
}

impl Store<'_> {
    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn directory(&self) -> PathBuf {
        self.home.join("results")
    }

    pub fn shown(&self) -> String {
        self.workspace.show(&self.directory())
    }

    pub fn exists(&self) -> bool {
        self.directory().symlink_metadata().is_ok() || self.workspace.exists(&self.directory())
    }

    /// The entries, as they are between two changes.
    pub fn read(&self) -> Result<Vec<Entry>, Error> {
        // Without the file nothing has ever written here, and a checkout may well be read-only.
        let _lock = File::open(self.home.join(LOCK)).and_then(|file| file.lock_shared().map(|()| file));
        self.entries()
    }

    /// Keeps all others out until the file is dropped.
    fn lock(&self) -> Result<File, Error> {
        let (path, ignore) = (self.home.join(LOCK), self.home.join(".gitignore"));
        let lock = || {
            fs::create_dir_all(&self.home)?;
            let file = File::options().create(true).append(true).open(&path)?;
            file.lock().map(|()| file)
        };
        let file = lock().map_err(|error| Error::Write(self.workspace.show(&path), error))?;
        if !ignore.exists() {
            output::write_file(&ignore, |out| writeln!(out, "/{LOCK}\n{}*", output::TEMPORARY_PREFIX))?;
        }
        Ok(file)
    }

    /// The files of all runs, in order.
    pub fn files(&self) -> Result<Vec<Found>, Error> {
        if !self.exists() {
            return Ok(Vec::new());
        }
        let damaged = |cause| Error::DamagedStore { place: Place::file(&self.shown()), cause };
        let mut files =
            self.project.find_results(&self.directory(), false).map_err(|error| damaged(error.to_string()))?;
        if !self.directory().is_dir() && !self.project.is_past() {
            return Err(damaged("it is not a directory".into()));
        }
        files.retain(|file| file.shown.ends_with(SUFFIX) && !file.shown.contains("/._"));
        files.sort_by(|a, b| a.shown.cmp(&b.shown));
        Ok(files)
    }

    fn entries(&self) -> Result<Vec<Entry>, Error> {
        let (files, damaged) = (self.files()?, |place, cause| Error::DamagedStore { place, cause });
        let runs = files.into_par_iter().with_max_len(1).map(|file| {
            let source = text::read(&file.path, &file.shown).map_err(|error| damaged(error.place, error.cause))?;
            let run = store::decode(&source.text).map_err(|it| {
                if it.is_newer {
                    Error::Usage(format!("{}: {}; upgrade it", file.shown, it.cause))
                } else {
                    damaged(Place { line: it.line, ..Place::file(&file.shown) }, it.cause)
                }
            })?;
            Ok(run.map(|run| Entry { run, files: vec![file.path] }))
        });
        let mut entries: BTreeMap<Key, Entry> = BTreeMap::new();
        for entry in runs.collect::<Vec<Result<_, Error>>>() {
            let Some(mut entry) = entry? else { continue };
            if let Some(mut other) = entries.remove(&entry.run.header.key) {
                if other.run.lateness() > entry.run.lateness() {
                    std::mem::swap(&mut other, &mut entry);
                }
                entry.run.succeed(&other.run);
                entry.files.append(&mut other.files);
            }
            entries.insert(entry.run.header.key.clone(), entry);
        }
        Ok(entries.into_values().collect())
    }

    /// The file for a run, and its text.
    fn file_for(&self, run: &Run) -> (PathBuf, String) {
        let (key, (text, checksum)) = (&run.header.key, run.encode());
        let slug = crate::slug(&key.to_string());
        let [rig, configuration] = key.setting().map(Option::unwrap_or_default);
        let hash = blake3::hash([&key.feed, rig, configuration].join("\0").as_bytes()).to_hex();
        let name =
            format!("{}-{}{SUFFIX}", run.header.ran_at.strftime("%Y%m%d-%H%M%S"), &checksum[checksum.len() - 12..]);
        (self.directory().join(format!("{slug}_{}", &hash[..8])).join(name), text)
    }

    /// Takes a run out of the store. If git tracks its file, a marker stays there: if two branches each deleted it and added
    /// a similar one, git would take that for two renames, and refuse to merge them.
    fn retire(&self, file: &Path) -> Result<(), Error> {
        let (directory, failed) =
            (file.parent().unwrap_or(file), |error| Error::Write(self.workspace.show(file), error));
        let home = self.home.canonicalize().map_err(failed)?;
        if !home.ancestors().any(|above| above.join(".git").exists()) || is_unknown_to_git(file) {
            fs::remove_file(file).map_err(failed)?;
            // It stays if it holds another run.
            let _ = fs::remove_dir(directory);
            return Ok(());
        }
        output::write_file(file, |out| out.write_all(GONE.as_bytes()))?;
        prune_markers(directory).map_err(failed)
    }
}

/// False if git cannot tell.
fn is_unknown_to_git(file: &Path) -> bool {
    let listed = std::process::Command::new("git").args(["--literal-pathspecs", "ls-files", "--"]).arg(file).output();
    listed.is_ok_and(|listed| listed.status.success() && listed.stdout.is_empty())
}

fn prune_markers(directory: &Path) -> io::Result<()> {
    let is_marker = |path: &PathBuf| path.metadata().is_ok_and(|it| it.len() <= GONE.len() as u64 + 1);
    let mut markers: Vec<_> = directory.read_dir()?.flatten().map(|entry| entry.path()).filter(is_marker).collect();
    markers.sort();
    markers.iter().rev().skip(MARKERS_KEPT).try_for_each(fs::remove_file)
}
