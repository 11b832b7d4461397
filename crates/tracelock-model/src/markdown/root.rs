//! The files at the root of a Markdown model that say how to read it: `.syscribe.toml` and `.sysmlignore`.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobMatcher};
use tracelock_core::findings::{Finding, shape};
use tracelock_core::source::{Place, SourceFile};
use tracelock_input::files::Workspace;
use tracelock_input::tree::{self, Entries, Node, Tree};

use super::ids::Ids;
use super::keys;
use crate::Reader;

pub const SETTINGS: &str = ".syscribe.toml";
pub const IGNORED: &str = ".sysmlignore";

/// A directory that was named as a model, or that holds a file that was.
#[derive(Debug, Default)]
pub struct Root {
    pub directory: PathBuf,
    /// Where `repo:` paths start, if the settings say.
    pub repository: Option<PathBuf>,
    /// Named lists of codes that fail `validate`.
    pub profiles: Vec<(String, Vec<String>)>,
    pub(crate) ids: Ids,
    ignored: Vec<(String, Option<GlobMatcher>)>,
}

impl Root {
    pub(crate) fn open(directory: &Path, workspace: &Workspace, findings: &mut Vec<Finding>) -> Self {
        let mut root = Self { directory: directory.into(), ..Self::default() };
        for (name, read) in [(SETTINGS, Self::read_settings as fn(&mut _, &_) -> _), (IGNORED, Self::read_ignored)] {
            let path = directory.join(name);
            match workspace.exists(&path).then(|| workspace.read(&path, &workspace.show(&path))) {
                Some(Ok(source)) => findings.extend(read(&mut root, &source)),
                Some(Err(error)) => findings.push(shape::RULE.raise(error.cause, error.fix).at(error.place)),
                None => {}
            }
        }
        root
    }

    /// The file has many more settings, for other concerns.
    fn read_settings(&mut self, source: &SourceFile) -> Vec<Finding> {
        fn table<'t>(reader: &mut Reader, within: &Entries<'t>, key: &str) -> Entries<'t> {
            tree::get(within, key).and_then(|node| reader.mapping(node, &format!("`{key}`"))).unwrap_or_default()
        }
        let mut reader = Reader::new(source, 0);
        let tree = Tree::from_toml(&source.text).map_err(|problem| reader.report([problem])).unwrap_or_default();
        let top = tree.documents().find_map(Node::entries).unwrap_or_default();
        let repository = tree::get(&top, "repo_root").and_then(|path| reader.text(path, "repo_root"));
        self.repository = repository.map(|path| self.directory.join(path));
        let ids = table(&mut reader, &top, "ids");
        let max_digits = tree::get(&ids, "max_digits").and_then(|node| reader.number(node, "max_digits"));
        self.ids.max_digits = max_digits.and_then(|text| text.value.parse().ok()).unwrap_or(self.ids.max_digits);
        for entry in table(&mut reader, &ids, "prefixes") {
            let prefixes = reader.names(entry.value, entry.key).into_iter();
            self.ids.prefixes.extend(prefixes.filter_map(|prefix| Some((keys::kind_of(entry.key)?, prefix.value))));
        }
        for entry in table(&mut reader, &top, "profiles") {
            let profile = reader.mapping(entry.value, "a profile").unwrap_or_default();
            let codes = tree::get(&profile, "promote").map(|codes| reader.names(codes, "promote")).unwrap_or_default();
            self.profiles.push((entry.key.into(), codes.into_iter().map(|code| code.value.into()).collect()));
        }
        reader.findings
    }

    fn read_ignored(&mut self, source: &SourceFile) -> Vec<Finding> {
        let mut findings = Vec::new();
        let lines = source.text.lines().map(str::trim).zip(1..);
        for (pattern, line) in lines.filter(|(pattern, _)| !pattern.is_empty() && !pattern.starts_with('#')) {
            // Only the star is special.
            let escaped = || pattern.split('*').map(globset::escape).collect::<Vec<_>>().join("*");
            match pattern.contains('*').then(|| Glob::new(&escaped())).transpose() {
                Ok(glob) => self.ignored.push((pattern.into(), glob.map(|glob| glob.compile_matcher()))),
                Err(error) => {
                    let place = Place { line, ..Place::start_of(&source.path) };
                    findings.push(shape::RULE.raise(error.to_string(), "write a name, a path or `dir/`").at(place));
                }
            }
        }
        findings
    }

    /// `path` is relative to the root.
    pub(crate) fn ignores(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        self.ignored.iter().any(|(pattern, glob)| match glob {
            Some(glob) => glob.is_match(name),
            None if pattern.ends_with('/') => path.starts_with(pattern),
            None => pattern == name || pattern == path,
        })
    }
}
