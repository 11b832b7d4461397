//! The names that pytest collects: its defaults, and whatever any settings file in the tree adds.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet};
use tracelock_input::text::decode;

const FILES: [&str; 7] =
    ["pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];

pub fn holds_settings(file_name: &OsStr) -> bool {
    FILES.iter().any(|name| file_name == *name)
}

pub struct PytestNames {
    files: GlobSet,
    /// Patterns of `python_files` with a `/`, which match the end of a path.
    paths: GlobSet,
    classes: Names,
    functions: Names,
}

impl Default for PytestNames {
    fn default() -> Self {
        Self::read(&[])
    }
}

impl PytestNames {
    /// A file that cannot be read adds nothing: pytest would not start with it.
    pub(super) fn read(settings: &[PathBuf]) -> Self {
        let read = |path: &PathBuf| Some((path.clone(), decode(&fs::read(path).ok()?).0.into_owned()));
        let texts: Vec<_> = settings.iter().filter(|path| path.is_file()).filter_map(read).collect();
        let patterns = |key: &str, defaults: &[&str]| -> Vec<String> {
            let configured = texts.iter().filter(|(_, text)| text.contains(key));
            let configured = configured.flat_map(|(path, text)| option(path, text, key));
            defaults.iter().map(ToString::to_string).chain(configured).collect()
        };
        let (paths, files): (Vec<_>, Vec<_>) =
            patterns("python_files", &["test_*.py", "*_test.py"]).into_iter().partition(|it| it.contains('/'));
        Self {
            files: globs(files),
            paths: globs(paths.iter().map(|path| format!("**/{path}"))),
            classes: Names::new(patterns("python_classes", &["Test"])),
            functions: Names::new(patterns("python_functions", &["test"])),
        }
    }

    /// `path` has `/` between its parts.
    pub fn is_test_file(&self, path: &str) -> bool {
        self.files.is_match(path.rsplit('/').next().unwrap_or(path)) || self.paths.is_match(path)
    }

    pub fn is_test_class(&self, name: &str) -> bool {
        self.classes.matches(name)
    }

    pub fn is_test_function(&self, name: &str) -> bool {
        self.functions.matches(name)
    }

    pub fn is_test_name(&self, name: &str) -> bool {
        self.is_test_function(name) || self.is_test_class(name)
    }
}

struct Names {
    prefixes: Vec<String>,
    globs: GlobSet,
}

impl Names {
    fn new(patterns: Vec<String>) -> Self {
        let (wild, prefixes): (Vec<_>, _) = patterns.into_iter().partition(|it| it.contains(['*', '?', '[']));
        Self { prefixes, globs: globs(wild) }
    }

    fn matches(&self, name: &str) -> bool {
        self.prefixes.iter().any(|prefix| name.starts_with(prefix))
            || !self.globs.is_empty() && self.globs.is_match(name)
    }
}

fn globs(patterns: impl IntoIterator<Item = String>) -> GlobSet {
    GlobSet::new(patterns.into_iter().filter_map(|pattern| Glob::new(&pattern).ok())).unwrap_or_default()
}

fn option(path: &Path, text: &str, key: &str) -> Vec<String> {
    let is_toml = path.extension().is_some_and(|extension| extension == "toml");
    let values = if is_toml { toml_option(text, key).unwrap_or_default() } else { ini_option(text, key) };
    let words = values.iter().flat_map(|value| value.split_whitespace());
    words.map(|word| word.trim_matches(['"', '\''])).filter(|word| !word.is_empty()).map(Into::into).collect()
}

fn toml_option(text: &str, key: &str) -> Option<Vec<String>> {
    let document: toml::Table = text.parse().ok()?;
    let pytest = document.get("pytest").or_else(|| document.get("tool")?.get("pytest"))?;
    let value = pytest.get("ini_options").unwrap_or(pytest).get(key)?;
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    Some(items.iter().filter_map(toml::Value::as_str).map(Into::into).collect())
}

/// The lines of a value, which goes on while they are indented.
fn ini_option(text: &str, key: &str) -> Vec<String> {
    let (mut is_in_section, mut is_in_value, mut lines) = (false, false, Vec::new());
    for line in text.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with(['#', ';'])) {
        let mut value = line;
        if line.starts_with('[') {
            (is_in_section, is_in_value) = (line.starts_with("[pytest]") || line.starts_with("[tool:pytest]"), false);
        } else if !line.starts_with(char::is_whitespace) {
            let (name, rest) = line.split_once(['=', ':']).unwrap_or_default();
            (is_in_value, value) = (is_in_section && name.trim() == key, rest);
        }
        lines.extend(is_in_value.then(|| value.to_string()));
    }
    lines
}
