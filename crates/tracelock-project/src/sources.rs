//! Whether the source files and functions that test cases name are there.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use tracelock_core::findings::{Finding, Rule, missing_function, missing_source_file, planned_source};
use tracelock_core::model::{EntityId, Field, Kind, Model, TestStatus};
use tracelock_input::text;
use tracelock_model::ModelFiles;
use tracelock_model::markdown::root::Root;

pub(crate) fn check(model: &Model, files: &ModelFiles) -> Vec<Finding> {
    let mut tests: HashMap<PathBuf, Vec<EntityId>> = HashMap::default();
    let repositories: Vec<_> = files.roots.iter().map(repository).collect();
    for (id, test) in model.of_kind(Kind::Test).filter(|(_, test)| test.test_status() != TestStatus::Retired) {
        let root = files.files[test.span.file as usize].root;
        let path =
            test.text(Field::SourceFile).and_then(|it| locate(it, &files.roots[root].directory, &repositories[root]));
        path.into_iter().for_each(|path| tests.entry(path).or_default().push(id));
    }
    tests.into_par_iter().flat_map_iter(|(path, tests)| check_file(model, &path, &tests)).collect()
}

fn repository(root: &Root) -> PathBuf {
    let above = || {
        Path::new(".")
            .join(&root.directory)
            .canonicalize()
            .ok()?
            .ancestors()
            .find(|it| it.join(".git").exists())
            .map(Into::into)
    };
    root.repository.clone().or_else(above).unwrap_or_default()
}

/// `None` for a file on another machine.
fn locate(written: &str, model: &Path, repository: &Path) -> Option<PathBuf> {
    match written.split_once(':') {
        Some(("model", path)) => Some(model.join(path)),
        Some(("repo", path)) => Some(repository.join(path)),
        Some(("file", path)) => Some(path.trim_start_matches("//").trim_start_matches("localhost").into()),
        Some((_, rest)) if rest.starts_with("//") => None,
        _ => Some(model.join(written)),
    }
}

fn check_file(model: &Model, path: &Path, tests: &[EntityId]) -> Vec<Finding> {
    let size = path.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
    let bytes = size.filter(|&size| size <= text::MAX_SIZE).and_then(|_| std::fs::read(path).ok());
    let code = bytes.as_ref().map(|bytes| text::decode(bytes).0);
    let extension = path.extension().and_then(|it| it.to_str()).unwrap_or_default();
    let defined = code.as_ref().map(|code| definitions(code, extension)).unwrap_or_default();
    let mut found = Vec::new();
    for (id, test) in tests.iter().map(|&id| (id, &model[id])) {
        let Some(written) = test.field(Field::SourceFile) else { continue };
        let rule =
            |rule: &'static Rule| if test.test_status() == TestStatus::Active { rule } else { &planned_source::RULE };
        if !path.exists() {
            let message = format!("the source file of {} does not exist: {}", test.id, written.value);
            let fix = "correct the path; it starts at the model, or with `repo:` at the repository";
            found.push(rule(&missing_source_file::RULE).raise(message, fix).on(model, test, written.span));
        }
        for claim in model.claims_of(id) {
            // A name such as `stops in time` is a string in the code.
            let is_there = |name: &str, code: &str| {
                defined.contains(name) || (!name.chars().all(is_in_word) && code.contains(name))
            };
            if let Some((name, _)) =
                claim.matcher.leaf().zip(code.as_ref()).filter(|(name, code)| !is_there(name, code))
            {
                let message = format!("{} does not define `{name}`, a function of {}", written.value, test.id);
                found.push(
                    rule(&missing_function::RULE)
                        .raise(message, "correct the name or the file")
                        .on(model, test, claim.span),
                );
            }
        }
    }
    found
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The names that `code` defines, as far as its lines show. In a language that is not known here, all its words.
fn definitions<'c>(code: &'c str, extension: &str) -> HashSet<&'c str> {
    let is_definition: fn(&str, &str) -> bool = match extension {
        "rs" => |before, _| ends_in_word(before, "fn"),
        "kt" | "kts" => |before, _| ends_in_word(before, "fun"),
        "sh" | "bash" => |before, after| ends_in_word(before, "function") || after.starts_with("()"),
        "c" | "cc" | "cpp" | "cxx" | "h" | "hpp" | "java" => |before, after| {
            let has_type =
                before.ends_with(|c| is_in_word(c) || "*&>]:".contains(c)) && !ends_in_word(before, "return");
            let is_macro_argument =
                before.split('(').next().is_some_and(|name| name.contains("TEST")) && before.contains('(');
            is_macro_argument
                || (after.starts_with('(') && (has_type || before.is_empty()) && !after.trim_end().ends_with(';'))
        },
        _ => |_, _| true,
    };
    let is_known = !is_definition("", "");
    let lines = code
        .lines()
        .map(str::trim_start)
        .filter(|line| !is_known || !["//", "/*", "* ", "# "].iter().any(|it| line.starts_with(it)));
    let mut names = HashSet::default();
    for line in lines {
        for word in line.split(|c| !is_in_word(c)).filter(|word| !word.is_empty()) {
            let start = word.as_ptr() as usize - line.as_ptr() as usize;
            names.extend(
                is_definition(line[..start].trim_end(), line[start + word.len()..].trim_start()).then_some(word),
            );
        }
    }
    names
}

fn ends_in_word(text: &str, word: &str) -> bool {
    text.strip_suffix(word).is_some_and(|rest| !rest.ends_with(is_in_word))
}
