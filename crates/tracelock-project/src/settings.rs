//! `tracelock.toml`.

use std::path::{Path, PathBuf};

use tracelock_core::source::SourceFile;
use tracelock_input::text;
use tracelock_input::tree::{Node, Tree};
use tracelock_model::Reader;

use crate::Error;
use crate::feeds::{self, FeedSettings};

pub const FILE: &str = "tracelock.toml";
const KEYS: &[&str] = &["model", "evidence", "config"];

#[derive(Debug, Default)]
pub(crate) struct Settings {
    /// The project has the file.
    pub exists: bool,
    pub model: Vec<PathBuf>,
    /// Paths that are of no feed.
    pub evidence: Vec<PathBuf>,
    pub feeds: Vec<FeedSettings>,
    source: SourceFile,
    config: Option<Tree<'static>>,
}

impl Settings {
    /// The settings of the current directory, if it has any.
    pub fn read() -> Result<Self, Error> {
        let mut settings = Self::default();
        if Path::new(FILE).symlink_metadata().is_err() {
            return Ok(settings);
        }
        let source = text::read(Path::new(FILE), FILE)?;
        let mut reader = Reader::new(&source, 0);
        let tree = Tree::from_toml(&source.text).map_err(|problem| reader.report([problem])).unwrap_or_default();
        for entry in tree.documents().filter_map(Node::entries).flatten() {
            match entry.key {
                "model" => settings.model = paths(&mut reader, entry.value, entry.key),
                "evidence" => {
                    for item in entry.value.one_or_many() {
                        match item.entries() {
                            Some(_) => settings.feeds.push(feeds::read(&mut reader, item, &settings.feeds)),
                            None => settings.evidence.extend(paths(&mut reader, item, entry.key)),
                        }
                    }
                }
                "config" => settings.config = Some(entry.value.detach()),
                _ => reader.unknown_key(&entry, FILE, KEYS),
            }
        }
        match reader.findings {
            findings if findings.is_empty() => {
                Ok(Self { exists: true, source: SourceFile::new(FILE, source.text.clone()), ..settings })
            }
            findings => Err(Error::Invalid("settings file", findings)),
        }
    }

    /// The `[config]` table and the file that it is in, for the model to take over.
    pub fn config(&self) -> Option<(SourceFile, Tree<'static>)> {
        let config = self.config.as_ref()?.documents().next()?.detach();
        Some((SourceFile::new(FILE, self.source.text.clone()), config))
    }
}

pub(crate) fn paths(reader: &mut Reader, node: Node, key: &str) -> Vec<PathBuf> {
    node.one_or_many().filter_map(|path| reader.text(path, key)).map(PathBuf::from).collect()
}
