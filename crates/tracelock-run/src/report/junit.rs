//! The JUnit reports that a run left in its directory.

use std::fs;
use std::path::{Path, PathBuf};

use super::outline::{Entry, Outline};
use super::{Tally, read};
use crate::Status;

const SIZE_LIMIT: u64 = 256 << 20;

#[derive(Default)]
pub struct Reports {
    /// The cases that count. A runner may drop those that only stand for something else.
    pub entries: Vec<Entry>,
    pub comments: Vec<String>,
    /// What the JUnit reader objects to.
    pub tally: Tally,
}

impl Reports {
    /// Reads every `*.xml` directly in `directory`.
    pub fn read(directory: &Path) -> Result<Self, String> {
        let mut paths: Vec<PathBuf> = fs::read_dir(directory)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
            .map_err(|error| format!("cannot list the reports: {error}"))?;
        paths.retain(|path| path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("xml")));
        paths.sort();
        if paths.is_empty() {
            return Err("the command wrote no JUnit report".into());
        }
        let mut reports = Self::default();
        for path in paths {
            let name = path.file_name().unwrap_or_default().display();
            reports.add(&path).map_err(|why| format!("the report {name} cannot be used: {why}"))?;
        }
        Ok(reports)
    }

    fn add(&mut self, path: &Path) -> Result<(), String> {
        let metadata = fs::metadata(path).map_err(|error| error.to_string())?;
        // Opening a named pipe would wait for ever.
        if !metadata.is_file() || metadata.len() > SIZE_LIMIT {
            return Err(format!("it is not a regular file of at most {} MiB", SIZE_LIMIT >> 20));
        }
        let bytes = fs::read(path).map_err(|error| error.to_string())?;
        let outline = Outline::of(&tracelock_input::text::decode(&bytes).0)?;
        // Behat writes a pending step as an error.
        let only_pending = outline.entries.iter().any(|entry| entry.is_pending)
            && outline.entries.iter().all(|entry| entry.status <= Status::Skipped);
        let thrown = if only_pending { Status::Skipped } else { Status::Failed };
        self.tally.add_problems_of(&*read(path, "junit")?, thrown);
        if outline.outside_cases != Status::Passed {
            self.tally.add(outline.outside_cases, "a suite failed or was skipped");
        }
        self.entries.extend(outline.entries);
        self.comments.extend(outline.comments);
        Ok(())
    }

    pub fn into_tally(mut self) -> Tally {
        for entry in self.entries.iter().filter(|entry| entry.status != Status::Passed) {
            self.tally.add(entry.status, format!("{} did not pass", entry.name));
        }
        Tally { tests: self.entries.len(), ..self.tally }
    }
}
