//! The Python files below a directory, decoded and parsed.

mod encoding;
mod names;
mod parse;

use std::fs;
use std::path::Path;

use rayon::iter::Either;
use rayon::prelude::*;
use tracelock_core::Text;
use tracelock_input::files::{as_argument, slashed};
use tree_sitter::Tree;
use walkdir::{DirEntry, WalkDir};

use encoding::Encoding;
pub use names::PytestNames;
pub use parse::parse;

/// Why a file is left as it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Refusal {
    pub path: Text,
    /// From 1.
    pub line: u32,
    /// The guard's name, in kebab case.
    pub guard: &'static str,
    pub reason: String,
    pub fix: String,
}

pub struct Source {
    /// Below the root, with `/`.
    pub path: Text,
    /// Decoded, without a BOM, and with line endings as they are.
    pub text: String,
    pub tree: Tree,
    bytes: Vec<u8>,
    encoding: Encoding,
}

impl Source {
    pub fn new(path: Text, bytes: Vec<u8>) -> Result<Self, Refusal> {
        let (encoding, text) = Encoding::decode(&bytes).map_err(|(line, cause)| {
            unreadable(&path, line, &cause, "save it as UTF-8, or name its encoding in a `# coding:` comment")
        })?;
        let tree = parse(&text)
            .map_err(|(line, cause)| unreadable(&path, line, &cause, "correct it, or move it out of the root"))?;
        Ok(Self { path, text, tree, bytes, encoding })
    }

    /// The file as it was read.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// `text` in this file's encoding, with its BOM if it has one.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>, String> {
        // Some encodings have two spellings of one character, and lines that were not edited must keep theirs.
        if self.encoding.encode(&self.text)? != self.bytes {
            return Err("writing it in its own encoding would change other bytes".into());
        }
        self.encoding.encode(text)
    }
}

pub struct Sources {
    /// Sorted by path.
    pub files: Vec<Source>,
    /// Python files and directories that could not be read, sorted by path.
    pub unreadable: Vec<Refusal>,
    pub names: PytestNames,
}

impl Sources {
    /// Reads every `*.py` below `root`. Links to directories, such as `bazel-*`, are not followed.
    pub fn read(root: &Path) -> Result<Self, String> {
        root.read_dir().map_err(|cause| format!("cannot read {}: {cause}", as_argument(root)))?;
        let shown = |path: &Path| Text::from(slashed(path.strip_prefix(root).unwrap_or(path)));
        let io_error = |path: &Path, cause: &dyn std::fmt::Display| {
            unreadable(&shown(path), 1, &cause.to_string(), "make it readable, or move it out of the root")
        };
        let (mut paths, mut settings, mut problems) = (Vec::new(), Vec::new(), Vec::new());
        for entry in WalkDir::new(root).into_iter().filter_entry(|entry| !is_skipped(entry)) {
            match entry {
                Ok(entry) if is_python(&entry) => paths.push(entry.into_path()),
                Ok(entry) if names::holds_settings(entry.file_name()) => settings.push(entry.into_path()),
                Ok(_) => {}
                Err(error) => {
                    let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    problems.push(io_error(error.path().unwrap_or(root), &cause));
                }
            }
        }
        let (mut files, mut unreadable): (Vec<_>, Vec<_>) = paths.par_iter().partition_map(|path| {
            let bytes = fs::read(path).map_err(|cause| io_error(path, &cause));
            bytes.and_then(|bytes| Source::new(shown(path), bytes)).map_or_else(Either::Right, Either::Left)
        });
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        unreadable.extend(problems);
        unreadable.sort();
        Ok(Self { files, unreadable, names: PytestNames::read(&settings) })
    }
}

fn unreadable(path: &Text, line: u32, cause: &str, fix: &str) -> Refusal {
    let reason = format!("it cannot be read: {cause}");
    Refusal { path: path.clone(), line, guard: "unreadable-file", reason, fix: fix.into() }
}

fn is_skipped(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_type().is_dir() && tracelock_input::files::holds_no_sources(entry.path())
}

/// A broken link counts, so that it is reported as unreadable.
fn is_python(entry: &DirEntry) -> bool {
    entry.path().extension().is_some_and(|extension| extension == "py")
        && (entry.file_type().is_file() || entry.path().metadata().map_or(true, |it| it.is_file()))
}
