//! Rewrites the tags of Python tests so that each names its decided owner. Nothing here writes to disk.
//!
//! `read` outlines each file, and `locate` finds each case's test. `intent` says what every test is to declare,
//! `steps` which declarations change for that, and `write` makes the text. `refusals` and `guards` stop what is
//! unsafe.

mod code;
mod file;
pub mod guards;
mod intent;
mod locate;
mod only;
mod outcome;
mod read;
mod refusals;
mod steps;
mod write;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tracelock_core::Text;

use crate::python::{Refusal, Sources};
use code::Code;
use only::Only;
use read::{Outline, Packages};

/// A case of the worksheet.
#[derive(Clone, Debug)]
pub struct Case {
    pub key: String,
    /// `classname::name`.
    pub path: String,
    /// Its source file, if the evidence names one.
    pub file: Option<String>,
    pub owner: Owner,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Owner {
    Id(Text),
    /// It verifies nothing.
    None,
    /// Not yet decided.
    Open,
}

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub root: &'a Path,
    /// Decided and open cases.
    pub cases: &'a [Case],
    /// Files and directories, absolute or from the root. Empty for the whole tree.
    pub only: &'a [PathBuf],
    pub line_length: usize,
    /// An undecided test with several ids loses them, and is not refused.
    pub drop_unassigned: bool,
    pub trust_main_guard: bool,
    pub partial: bool,
}

#[derive(Debug)]
pub struct Rewritten {
    /// Below the root, with `/`.
    pub path: Text,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    pub before_text: String,
    pub after_text: String,
    pub settled: Vec<Settled>,
}

/// A decided case that has exactly its owner once its file is written.
#[derive(Debug)]
pub struct Settled {
    pub case: usize,
    pub file: Text,
    /// The classes and the function.
    pub test: Vec<Text>,
    /// What stands between the brackets.
    pub parameters: Option<String>,
}

/// Files are in the order of their paths. A `usize` in a list is an index into [`Request::cases`].
#[derive(Debug, Default)]
pub struct Outcome {
    pub write: Vec<Rewritten>,
    /// Each with the cause.
    pub held_back: Vec<(Rewritten, String)>,
    pub refusals: Vec<Refusal>,
    /// Decided cases in files that need no change.
    pub unchanged: Vec<usize>,
    /// Decided cases whose module, which is given by its path, does not define their test.
    pub not_defined: Vec<(usize, Text)>,
    pub no_python_test: Vec<usize>,
    /// Cases that have an owner, but whose test declares no id.
    pub untagged: Vec<usize>,
    /// How many decided cases lie outside [`Request::only`].
    pub outside_only: usize,
    pub files_read: usize,
}

pub fn rewrite(request: &Request) -> Result<Outcome, String> {
    let sources = Sources::read(request.root)?;
    let only = Only::new(request.root, request.only)?;
    let outlines: Vec<_> = (sources.files.par_iter())
        .map(|source| Outline::read(Code { path: &source.path, text: &source.text }, &source.tree, &sources.names))
        .collect();
    let packages = Packages::new(&outlines);
    let mut outcome = Outcome { files_read: sources.files.len(), ..Outcome::default() };
    let found = locate::cases(request.cases, &sources, &outlines, &only, &mut outcome);
    let files: Vec<_> = (outlines.into_par_iter().zip(found).zip(&sources.files).enumerate())
        .filter(|(_, ((_, found), source))| {
            !found.is_empty() || only.includes(&source.path) && is_collected(&sources, &source.path)
        })
        .map(|(index, ((outline, found), _))| file::rewrite(request, &sources, index, outline, &found, &packages))
        .collect();
    outcome.gather(request, &sources, files);
    // Freeing the syntax trees takes a good part of the time that parsing did, and nothing has to wait for it.
    drop(packages);
    std::thread::spawn(move || drop(sources));
    Ok(outcome)
}

/// Whether pytest would find a file by itself. By default it keeps out of directories that hold copies.
fn is_collected(sources: &Sources, path: &str) -> bool {
    let is_passed_over = |name: &str| name.starts_with('.') || matches!(name, "build" | "dist" | "venv");
    sources.names.is_test_file(path) && !path.rsplit('/').skip(1).any(is_passed_over)
}
