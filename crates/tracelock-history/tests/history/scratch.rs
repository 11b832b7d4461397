use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use tempfile::TempDir;
use tracelock_history::{Repository, Status};
use tracelock_project::{Error, Loaded, Need, Project, Request};

pub const AUTHOR: &str = "Editor <editor@example.com>";

/// A project is in the current directory, which all tests share.
static CURRENT_DIRECTORY: Mutex<()> = Mutex::new(());

pub struct Scratch {
    pub top: TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Scratch {
    /// A repository with the project in its directory `project`.
    pub fn new(project: &str) -> Self {
        let _turn = CURRENT_DIRECTORY.lock().unwrap_or_else(PoisonError::into_inner);
        let top = tempfile::tempdir().unwrap();
        std::env::set_current_dir(&top).unwrap();
        git("init --quiet --initial-branch=main");
        // Whatever the machine's user has configured.
        for (key, value) in [("commit.gpgSign", "false"), ("tag.gpgSign", "false"), ("core.hooksPath", ".git/hooks")] {
            git(&format!("config {key} {value}"));
        }
        std::fs::create_dir_all(top.path().join(project)).unwrap();
        std::env::set_current_dir(top.path().join(project)).unwrap();
        Self { top, _turn }
    }
}

pub fn git(words: &str) -> String {
    let identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"];
    let output = Command::new("git").args(identity).args(words.split(' ')).output().unwrap();
    assert!(output.status.success(), "git {words}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().into()
}

pub fn write(path: &str, text: &str) {
    std::fs::create_dir_all(Path::new(path).parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
}

pub fn replace(path: &str, old: &str, new: &str) {
    let text = std::fs::read_to_string(path).unwrap();
    assert!(text.contains(old), "{path} lacks {old}");
    write(path, &text.replacen(old, new, 1));
}

pub fn commit_all(subject: &str) {
    git("add --all");
    git(&format!("commit --quiet -m {subject}"));
}

pub fn open() -> (Repository, Project, Request) {
    let project = Project::open(std::env::current_dir().unwrap()).unwrap();
    (Repository::open(&project).unwrap(), project, Request::default())
}

pub fn with_loaded<T>(
    act: impl FnOnce(&Repository, &Project, &Request, &Loaded) -> Result<T, Error>,
) -> Result<T, String> {
    let (repository, project, request) = open();
    act(&repository, &project, &request, &project.load(&request, Need::NoEvidence).unwrap())
        .map_err(|it| it.to_string())
}

pub fn status() -> Status {
    with_loaded(Repository::status).unwrap()
}

pub fn pending() -> Vec<String> {
    status().pending.iter().map(|file| format!("{:?} {}", file.status, file.path)).collect()
}

pub fn diff(old: &str, new: &str) -> Value {
    let (repository, project, request) = open();
    json!(repository.diff(&project, &request, old, new).unwrap())
}

/// `CHANGE ID` of each.
pub fn summary(changes: &Value) -> Vec<String> {
    changes.as_array().unwrap().iter().map(|it| format!("{} {}", it["change"], it["id"]).replace('"', "")).collect()
}

/// The subject of each commit and, for an entity, how it changed and the fields that were modified.
pub fn history(id: Option<&str>) -> Vec<String> {
    let (repository, project, request) = open();
    let commits = repository.history(&project, &request, id, usize::MAX).unwrap();
    let lines = commits.iter().map(|commit| match commit.changes.first().map(|it| (json!(it.change), &it.fields)) {
        None => commit.subject.clone(),
        Some((change, fields)) if change == "modified" => {
            format!("{} {}", commit.subject, Vec::from_iter(fields.keys().cloned()).join(","))
        }
        Some((change, _)) => format!("{} {}", commit.subject, change.as_str().unwrap()),
    });
    lines.collect()
}

/// Locks the present text of `id`.
pub fn lock(path: &str, id: &str) {
    let fingerprint =
        with_loaded(|_, _, _, Loaded { model, .. }| Ok(model.fingerprint(&model[model.find(id).unwrap()]))).unwrap();
    write(path, &format!("schema: tracelock/lock/v1\ncases: {{}}\ntexts:\n  {id}: \"{fingerprint}\"\n"));
}

pub fn reworded(id: &str) -> Value {
    json!(
        with_loaded(|repository, project, request, loaded| repository.reworded(project, request, loaded, id)).unwrap()
    )
}
