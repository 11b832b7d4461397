//! Runs `tracelock.hooks.collect_check` in a tree, and reads what it recorded.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use serde::Deserialize;
use serde_json::json;
use tracelock_core::Text;

use super::{Check, Copied};
use crate::process::{self, Capture, Scratch, Tail};

const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);
/// pytest's exit status when it has found no test.
const NO_TESTS: i32 = 5;

#[derive(Deserialize)]
pub struct Collection {
    pub items: Vec<Item>,
    /// Collectors, each with its reason.
    pub skipped: Vec<String>,
    /// The symbolic links that pytest came to.
    pub links: Vec<String>,
    /// Rewritten files whose original ran in the copy's collection.
    pub bypassed: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Item {
    pub nodeid: String,
    pub file: Text,
    pub test: Vec<Text>,
    pub parameters: Option<String>,
    pub is_selected: bool,
    pub ids: BTreeSet<Text>,
    pub ids_of_all_scopes: BTreeSet<Text>,
    pub level: String,
    pub artifact: BTreeMap<String, String>,
    /// Why its markers cannot be read.
    pub malformed: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Original,
    Copy,
}

pub struct Pytest<'a> {
    check: &'a Check<'a>,
    original: &'a Path,
    copied: &'a Copied,
    scratch: &'a Path,
    python: PathBuf,
    python_path: OsString,
}

impl<'a> Pytest<'a> {
    pub fn prepare(
        check: &'a Check,
        original: &'a Path,
        copied: &'a Copied,
        scratch: &'a Scratch,
    ) -> Result<Self, String> {
        let package = scratch.path().join("python");
        for (name, text) in tracelock_python::FILES {
            let path = package.join(name);
            let written = fs::create_dir_all(path.parent().unwrap_or(&package)).and_then(|()| fs::write(&path, text));
            written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        }
        let inherited = env::var_os("PYTHONPATH").filter(|paths| !paths.is_empty());
        let python_path = env::join_paths([package].into_iter().chain(inherited.iter().flat_map(env::split_paths)));
        let python_path = python_path.map_err(|error| format!("cannot set PYTHONPATH: {error}"))?;
        Ok(Self { check, original, copied, scratch: scratch.path(), python: interpreter(check.python), python_path })
    }

    pub fn collect(&self, side: Side) -> Result<Collection, String> {
        let (name, tree) = match side {
            Side::Original => ("original", "the tree as it is"),
            Side::Copy => ("copy", "the rewritten copy"),
        };
        let own = self.scratch.join(name);
        let command = self.command(side, &own).map_err(|error| format!("cannot prepare pytest's run: {error}"))?;
        let mut output = Tail::new(Capture::SHORT);
        let exit = process::stream(command, TIME_LIMIT, |bytes| _ = output.write_all(bytes))
            .map_err(|error| format!("{error}; name the project's interpreter with --python"))?;
        let answer = fs::read(own.join("answer.json")).map(|bytes| serde_json::from_slice::<Collection>(&bytes));
        let cause = match (exit.map(process::shell_status), answer) {
            (None, _) => format!("it did not end within {} minutes", TIME_LIMIT.as_secs() / 60),
            (Some(0 | NO_TESTS), Ok(Ok(found))) if !found.items.is_empty() || self.check.expected.is_empty() => {
                return Ok(found);
            }
            (Some(0 | NO_TESTS), Ok(Ok(_))) => "it found no tests".into(),
            (Some(0), Ok(Err(error))) => format!("its record cannot be read: {error}"),
            (Some(0), Err(_)) => "it ended before the collection did".into(),
            (Some(status), _) => format!("it exited with status {status}"),
        };
        Err(output.take().below(&format!(
            "`{} -m pytest --collect-only` fails in {tree}: {cause}; see --python, --pytest-args and --no-collect-check",
            self.python.display()
        )))
    }

    /// What the run would write to its tree goes to the directory `own`.
    fn command(&self, side: Side, own: &Path) -> Result<Command, Box<dyn std::error::Error>> {
        let text = |path: &Path| {
            let text = path.to_str().ok_or_else(|| format!("the path {} is not UTF-8", path.display()))?;
            // Python spells a Windows path without the prefix that `canonicalize` adds.
            Ok::<_, String>(text.trim_start_matches(r"\\?\").to_owned())
        };
        let root = text(if side == Side::Copy { &self.copied.root } else { self.original })?;
        let cache = format!("cache_dir={}", text(&own.join("cache"))?);
        // The warning is about the very tags that are to be rewritten, and a project may have made it an error.
        let ours = ["--collect-only", "--color=no", "-o", &cache, "-W", "ignore:[RR-E101]"].map(String::from);
        let ignored = self.copied.skipped.iter().map(|path| format!("--ignore={}", path.display()));
        let request = json!({
            "arguments": ours.into_iter().chain(ignored).chain(self.check.pytest_args.to_vec()).collect::<Vec<_>>(),
            "original": text(self.original)?,
            "is_copy": side == Side::Copy,
            "rewritten": self.check.files.iter().map(|(path, _)| path).collect::<Vec<_>>(),
            "answer": text(&own.join("answer.json"))?,
        });
        let request_file = own.join("request.json");
        fs::create_dir(own).and_then(|()| fs::write(&request_file, request.to_string()))?;
        let mut command = process::command(&[&self.python], root.as_ref())?;
        command.args(["-m", "tracelock.hooks.collect_check"]).arg(request_file).stdin(Stdio::null());
        command.env("PYTHONPATH", &self.python_path).env("PYTHONDONTWRITEBYTECODE", "1").env("PWD", root);
        command.env("COVERAGE_FILE", own.join("coverage")).env("HYPOTHESIS_STORAGE_DIRECTORY", own.join("hypothesis"));
        // Parameters that come from a set must be numbered alike in both runs.
        command.env("PYTHONHASHSEED", "0");
        Ok(command)
    }
}

/// Links are not resolved: a virtualenv's interpreter is one, and knows its packages by where the link lies.
fn interpreter(given: Option<&Path>) -> PathBuf {
    let program = |directory: &Path, name: &str| {
        Some(directory.join(name).with_extension(env::consts::EXE_EXTENSION)).filter(|path| path.is_file())
    };
    let beside_us = || program(env::current_exe().ok()?.parent()?, "python");
    let activated = || {
        let environment = PathBuf::from(env::var_os("VIRTUAL_ENV").filter(|path| !path.is_empty())?);
        program(&environment.join(if cfg!(windows) { "Scripts" } else { "bin" }), "python")
    };
    let on_path = |name| env::split_paths(&env::var_os("PATH")?).find_map(|directory| program(&directory, name));
    let found = given.map(Path::to_owned).or_else(beside_us).or_else(activated);
    let found = found.or_else(|| on_path("python3")).or_else(|| on_path("python")).unwrap_or_else(|| "python3".into());
    // It is started in other directories.
    if found.components().count() > 1 { std::path::absolute(&found).unwrap_or(found) } else { found }
}
