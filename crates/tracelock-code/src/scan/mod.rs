//! Finds the annotations in a tree of source files.
//!
//! Tags are found as text, so no syntax error can hide one. The parser only says what surrounds them: a comment or a
//! string, and which definition. It sees only the files that may hold a tag, and of those only an excerpt.

mod arguments;
mod excerpt;
mod files;
mod forms;
mod languages;
mod lexer;
mod outline;
mod patterns;
mod plain;
mod symbols;
mod tags;
mod tracked;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tracelock_core::Text;
use tracelock_core::annotation::Annotation;
use tracelock_core::source::SourceFile;
use tracelock_input::text::{MAX_SIZE, decode};

use patterns::Patterns;

pub struct Request<'a> {
    pub root: &'a Path,
    /// Globs that replace the list of extensions.
    pub include: &'a [String],
    pub exclude: &'a [String],
    /// If there are any, only these are read, whatever the filters say. Relative to the root, or else to the current
    /// directory.
    pub files: &'a [PathBuf],
    /// `config.annotation_patterns`.
    pub patterns: &'a [String],
    /// Whether a word is, or looks like, an id.
    pub ids: &'a (dyn Fn(&str) -> bool + Sync),
}

#[derive(Debug, Default)]
pub struct Scan {
    /// By path, line and column.
    pub annotations: Vec<Annotation>,
    pub files_read: usize,
    /// What may hold a tag but could not be read, with the cause.
    pub skipped: Vec<(Text, String)>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{path} cannot be scanned: {cause}; name a directory as the root")]
    Root { path: String, cause: io::Error },
    #[error("{path} cannot be scanned: {cause}; name a source file")]
    File { path: String, cause: io::Error },
    #[error("`{glob}` is not a glob: {cause}")]
    Glob { glob: String, cause: String },
    #[error("`{pattern}` is not a regular expression: {cause}")]
    Pattern { pattern: String, cause: String },
}

pub fn scan(request: &Request) -> Result<Scan, Error> {
    let patterns = Patterns::new(request.patterns)?;
    let files::Selection { paths, skipped } = files::select(request)?;
    let reader = || Reader { request, patterns: &patterns, buffer: Vec::new(), parser: tree_sitter::Parser::new() };
    let results: Vec<_> = paths.par_iter().map_init(reader, |reader, path| reader.read(path)).collect();

    let mut scan = Scan { skipped, ..Scan::default() };
    for (path, result) in paths.iter().zip(results) {
        match result {
            Ok(annotations) => {
                scan.files_read += 1;
                scan.annotations.extend(annotations);
            }
            Err(cause) => scan.skipped.push((files::shown(path), cause.to_string())),
        }
    }
    scan.annotations.sort_by(|a, b| (&a.path, a.line, a.column).cmp(&(&b.path, b.line, b.column)));
    scan.skipped.sort();
    Ok(scan)
}

/// What one thread reuses from file to file.
struct Reader<'a> {
    request: &'a Request<'a>,
    patterns: &'a Patterns,
    buffer: Vec<u8>,
    parser: tree_sitter::Parser,
}

impl Reader<'_> {
    fn read(&mut self, path: &Path) -> io::Result<Vec<Annotation>> {
        self.buffer.clear();
        File::open(self.request.root.join(path))?.take(MAX_SIZE + 1).read_to_end(&mut self.buffer)?;
        let bytes = self.buffer.as_slice();
        if bytes.len() as u64 > MAX_SIZE {
            return Err(io::Error::other("it is larger than 1 GiB"));
        }
        // In UTF-16 and UTF-32, with or without a byte-order mark, the bytes of a tag are not next to each other.
        let is_wide = bytes.iter().take(256).any(|&byte| byte == 0);
        if !is_wide && self.patterns.is_empty() && !forms::may_be_in(bytes) {
            return Ok(Vec::new());
        }
        let (mut text, _) = decode(bytes);
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        let may_hold_tag = |text: &str| forms::may_be_in(text.as_bytes()) || self.patterns.may_be_in(text);
        if !may_hold_tag(&text) {
            return match is_wide && may_hold_tag(&text.replace('\0', "")) {
                true => Err(io::Error::other("its encoding cannot be told; save it as UTF-8")),
                false => Ok(Vec::new()),
            };
        }
        let source = SourceFile::new(&files::shown(path), text.into_owned());
        let mut tags = forms::find(&source.text);
        self.patterns.add_to(&mut tags, &source.text).map_err(io::Error::other)?;
        Ok(tags::annotations(&source, tags, &mut self.parser, self.request.ids))
    }
}
