//! `tracelock.toml`.

use std::path::{Path, PathBuf};

use tracelock_core::Text;
use tracelock_core::findings::Finding;
use tracelock_core::setup::Setup;
use tracelock_core::source::SourceFile;
use tracelock_input::files::slashed;
use tracelock_input::text;
use tracelock_input::tree::{Node, Tree};
use tracelock_model::Reader;
use tracelock_model::definitions::setup;

use crate::feeds::{self, FeedSettings};
use crate::{CoverageChoice, Error, ScanChoice};

pub const FILE: &str = "tracelock.toml";
const KEYS: &[&str] = &["model", "evidence", "config", "trlc", "tag_properties", "test_specs", "coverage_lock", "scan"];

#[derive(Debug, Default)]
pub(crate) struct Settings {
    /// The project has the file.
    pub exists: bool,
    pub model: Vec<PathBuf>,
    /// Paths that are of no feed.
    pub evidence: Vec<PathBuf>,
    pub feeds: Vec<FeedSettings>,
    /// More names for the property that holds a test's ids.
    pub tag_properties: Vec<Text>,
    /// The label and the file of each formal test specification.
    pub specifications: Vec<(String, PathBuf)>,
    pub coverage_locks: Vec<CoverageChoice>,
    pub scan: ScanChoice,
    pub setup: Setup,
    source: SourceFile,
    trlc: Option<Tree<'static>>,
    config: Option<Tree<'static>>,
}

impl Settings {
    /// The settings in `named`, or else those of the current directory, if it has any.
    pub fn read(named: Option<&Path>) -> Result<Self, Error> {
        let path = named.unwrap_or(Path::new(FILE));
        if named.is_none() && path.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        match Self::parse(&text::read(path, &slashed(path))?) {
            (settings, findings) if findings.is_empty() => Ok(settings),
            (_, findings) => Err(Error::Invalid("settings file", findings)),
        }
    }

    /// What can be made of `source`, and what is wrong with it.
    pub fn parse(source: &SourceFile) -> (Self, Vec<Finding>) {
        let mut settings = Self::default();
        let mut reader = Reader::new(source, 0);
        let tree = Tree::from_toml(&source.text).map_err(|problem| reader.report([problem])).unwrap_or_default();
        let entries = tree.documents().find_map(Node::entries).unwrap_or_default();
        settings.setup = setup::read(&mut reader, &entries, Path::new(""));
        for entry in entries {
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
                "trlc" => settings.trlc = Some(entry.value.detach()),
                "tag_properties" => {
                    settings.tag_properties =
                        entry.value.one_or_many().filter_map(|it| reader.text(it, entry.key)).map(Text::from).collect()
                }
                "test_specs" => {
                    for it in reader.mapping(entry.value, "`test_specs`").unwrap_or_default() {
                        settings
                            .specifications
                            .extend(reader.text(it.value, it.key).map(|path| (it.key.into(), path.into())));
                    }
                }
                "coverage_lock" => {
                    settings.coverage_locks =
                        entry.value.one_or_many().map(|it| CoverageChoice::read(&mut reader, it)).collect()
                }
                "scan" => settings.scan = ScanChoice::read(&mut reader, entry.value),
                key if setup::KEYS.contains(&key) => {}
                _ => reader.unknown_key(&entry, FILE, &[KEYS, setup::KEYS].concat()),
            }
        }
        (Self { exists: true, source: SourceFile::new(&source.path, source.text.clone()), ..settings }, reader.findings)
    }

    /// The file that they were read from, if any.
    pub fn path(&self) -> Option<PathBuf> {
        self.exists.then(|| (*self.source.path).into())
    }

    /// The tables that the model takes over, and the file that they are in.
    pub fn of_model(&self) -> tracelock_model::Settings {
        let [config, trlc] = [&self.config, &self.trlc].map(|tree| Some(tree.as_ref()?.documents().next()?.detach()));
        tracelock_model::Settings {
            source: SourceFile::new(if self.exists { &self.source.path } else { FILE }, self.source.text.clone()),
            config,
            trlc,
            setup: self.setup.clone(),
        }
    }
}

pub(crate) fn paths(reader: &mut Reader, node: Node, key: &str) -> Vec<PathBuf> {
    node.one_or_many().filter_map(|path| reader.text(path, key)).map(PathBuf::from).collect()
}
