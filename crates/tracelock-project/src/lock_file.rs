//! The lock on disk, in whatever state it is.

use std::path::{Path, PathBuf};

use tracelock_core::findings::{Finding, lock_invalid};
use tracelock_core::lock::{Lock, LockCommand, LockContent};
use tracelock_core::model::Model;
use tracelock_core::source::{Place, SourceFile};
use tracelock_core::text::has_crlf;
use tracelock_model::{ModelFile, lock};

use crate::{LockChoice, Project, Request};

#[derive(Debug)]
pub struct LockFile {
    pub path: PathBuf,
    pub shown: String,
    pub state: LockState,
    /// Its lines end in CRLF.
    crlf: bool,
    /// What people have written into it.
    comments: lock::Comments,
}

#[derive(Debug)]
pub enum LockState {
    Sound(Lock),
    /// There is no such file, or it is blank.
    Absent,
    /// It holds git's conflict markers: the place of the first, and what each side has.
    Conflict(Place, Box<[SourceFile; 2]>),
    Broken(Vec<Finding>),
}

impl Project {
    pub(crate) fn lock_file(&self, request: &Request, model: &Model, files: &[ModelFile]) -> Option<LockFile> {
        let path = match &request.lock {
            LockChoice::None => return None,
            LockChoice::Path(path) => path.clone(),
            LockChoice::Configured => {
                let configured = model.policy.sets_lock.as_ref()?;
                let beside = files.get(configured.span.file as usize).and_then(|file| file.found.path.parent());
                beside.unwrap_or(Path::new("")).join(&configured.value)
            }
        };
        let shown = self.workspace.show(&path);
        let (mut crlf, mut comments) = Default::default();
        let draft = request.drafts.iter().find(|draft| draft.shown == shown).and_then(|draft| draft.text.clone());
        let state =
            match draft.map_or_else(|| self.workspace.read(&path, &shown), |text| Ok(SourceFile::new(&shown, text))) {
                Err(_) if path.try_exists().is_ok_and(|exists| !exists) => LockState::Absent,
                Err(error) => LockState::Broken(vec![lock_invalid::RULE.raise(error.cause, error.fix).at(error.place)]),
                Ok(source) => {
                    crlf = has_crlf(&source.text);
                    comments = lock::Comments::of(&source.text);
                    state_of(source, &model.policy.main_repo)
                }
            };
        Some(LockFile { path, shown, state, crlf, comments })
    }
}

fn state_of(source: SourceFile, main_repo: &str) -> LockState {
    if source.is_blank() {
        return LockState::Absent;
    }
    if let Some((offset, sides)) = lock::sides(&source) {
        return LockState::Conflict(source.place(offset), Box::new(sides));
    }
    match lock::read(&source, main_repo) {
        Ok(content) => LockState::Sound(Lock { source: source.without_text(), content }),
        Err(findings) => LockState::Broken(findings),
    }
}

impl LockFile {
    /// `content`, with this file's comments and line endings.
    pub fn text_of(&self, content: &LockContent) -> String {
        let text = self.comments.restore(lock::write(content));
        if self.crlf { text.replace('\n', "\r\n") } else { text }
    }

    /// The lock, or why it cannot be used.
    pub fn sound(&self, command: &LockCommand) -> Result<&Lock, Vec<Finding>> {
        let raise = |message, fix, place| Err(vec![lock_invalid::RULE.raise(message, fix).at(place)]);
        match &self.state {
            LockState::Sound(lock) => Ok(lock),
            LockState::Absent => raise(
                "the lock is absent or blank",
                format!("run {}", command.relock(&[])),
                Place::start_of(&self.shown),
            ),
            LockState::Conflict(place, _) => {
                let fix = format!("run {}, which joins both sides", command.relock(&[]));
                raise("the lock holds git conflict markers", fix, place.clone())
            }
            LockState::Broken(findings) => Err(findings.clone()),
        }
    }
}
