//! `sets lock`: works out the new lock, and writes it.

use std::path::PathBuf;

use tracelock_core::attribute::Attribution;
use tracelock_core::lock::{Change, Kept, LockContent, Removals};
use tracelock_core::model::{EntityId, Kind, Model};
use tracelock_core::order::natural;
use tracelock_model::lock;

use crate::{Error, Loaded, LockChoice, LockFile, LockState, Need, Project, Request, output};

#[derive(Debug, Default)]
pub struct Edits {
    /// Old and new names of cases, targets or entities.
    pub renames: Vec<(String, String)>,
    /// Cases or targets.
    pub removals: Vec<String>,
    /// Entities whose present text has been checked against their tests.
    pub reviewed: Vec<String>,
    /// If set, cases that a target ran without may go; so may all cases of the targets listed.
    pub allow_removals: Option<Vec<String>>,
    /// Where to write, if not to the lock that was read.
    pub out: Option<PathBuf>,
}

impl Edits {
    /// Whether the user asked for particular edits, and not for the state of the evidence.
    fn are_all(&self, request: &Request) -> bool {
        let any = !self.renames.is_empty() || !self.removals.is_empty() || !self.reviewed.is_empty();
        any && request.evidence.is_empty() && self.allow_removals.is_none()
    }
}

#[derive(Debug)]
pub struct Relocked {
    pub loaded: Loaded,
    pub path: PathBuf,
    pub shown: String,
    pub content: LockContent,
    pub changes: Vec<Change>,
    pub kept: Vec<Kept>,
    /// The entities whose text still differs from its fingerprint.
    pub suspect: Vec<EntityId>,
    pub resolved_conflict: bool,
    earlier: LockFile,
}

impl Project {
    pub fn relock(&self, request: &Request, edits: &Edits) -> Result<Relocked, Error> {
        let need = if edits.are_all(request) { Need::NoEvidence } else { Need::Evidence };
        let mut loaded = match self.load(request, need) {
            // A merge is resolved before the tests can run.
            Err(error @ (Error::NoEvidence(_) | Error::EvidencePath(_))) if request.evidence.is_empty() => {
                let without = self.load(request, Need::NoEvidence)?;
                let has_conflict = matches!(without.lock_file, Some(LockFile { state: LockState::Conflict(..), .. }));
                if has_conflict { without } else { return Err(error) }
            }
            other => other?,
        }
        .valid()?;
        let read_out = || {
            self.lock_file(
                &Request { lock: LockChoice::Path(edits.out.clone()?), ..Request::default() },
                &loaded.model,
                &[],
            )
        };
        let mut file = loaded.lock_file.take().or_else(read_out).ok_or(Error::NoLockPath)?;

        let model = &loaded.model;
        let resolved_conflict = matches!(file.state, LockState::Conflict(..));
        let (old, theirs) = contents(std::mem::replace(&mut file.state, LockState::Absent), model)?;
        let mut content = old.clone();
        theirs.into_iter().for_each(|theirs| content.merge(theirs, model));
        for (old, new) in &edits.renames {
            content.rename(old, new, model)?;
        }
        for name in &edits.removals {
            content.remove(name, model)?;
        }
        let reviewed = edits.reviewed.iter().map(|id| verifiable(model, id)).collect::<Result<Vec<_>, _>>()?;
        let mut kept = Vec::new();
        if !loaded.evidence.files.is_empty() {
            let named = edits.allow_removals.iter().flatten();
            let targets = named.map(|name| Ok(content.targets[content.locate(name, model)?].label.clone()));
            let removals =
                Removals { allowed: edits.allow_removals.is_some(), targets: targets.collect::<Result<_, Error>>()? };
            (content, kept) = content.relocked(&attribute(&loaded)?, &removals);
        }
        content.fingerprint_texts(model, &reviewed);

        let (path, shown) = edits
            .out
            .as_ref()
            .map_or((file.path.clone(), file.shown.clone()), |out| (out.clone(), self.workspace.show(out)));
        let suspect = content.reworded(model).into_iter().map(|(id, _)| id).collect();
        let changes = old.changes_to(&content);
        Ok(Relocked { loaded, path, shown, content, changes, kept, suspect, resolved_conflict, earlier: file })
    }
}

/// What the lock holds and, in a conflict, what the other side does.
fn contents(state: LockState, model: &Model) -> Result<(LockContent, Option<LockContent>), Error> {
    let invalid = |findings| Error::Invalid("lock", findings);
    match state {
        LockState::Sound(lock) => Ok((lock.content, None)),
        LockState::Absent => Ok((LockContent::default(), None)),
        LockState::Broken(findings) => Err(invalid(findings)),
        LockState::Conflict(_, sides) => {
            let [ours, theirs] = (*sides).map(|side| lock::read_side(&side, &model.policy.main_repo).map_err(invalid));
            Ok((ours?, Some(theirs?)))
        }
    }
}

fn attribute(loaded: &Loaded) -> Result<Attribution<'_>, Error> {
    let attribution = Attribution::new(&loaded.model, &loaded.evidence, None, &loaded.options);
    let describe = |(decided, code): (tracelock_core::attribute::Decided, _)| {
        let (why, fix) = attribution.explain_quarantine(decided.id);
        format!("[{code}] {}: {why}; {fix}", loaded.evidence.key(decided.case))
    };
    let mut quarantined: Vec<String> = attribution.quarantined().map(describe).collect();
    quarantined.sort_by(|a, b| natural(a, b));
    if quarantined.is_empty() { Ok(attribution) } else { Err(Error::Quarantined(quarantined)) }
}

/// The requirement, need or mitigation with this id.
pub fn verifiable(model: &Model, id: &str) -> Result<EntityId, Error> {
    model.find_verifiable(id).ok_or_else(|| {
        let hint = model.similar_id(id, Kind::is_verifiable).map(|similar| format!("; did you mean {similar}?"));
        Error::Usage(format!("{id} is not a requirement, need or mitigation{}", hint.unwrap_or_default()))
    })
}

impl Relocked {
    pub fn text(&self) -> String {
        self.earlier.text_of(&self.content)
    }

    pub fn write(&self) -> Result<(), Error> {
        let text = self.text();
        let is_current = self.path.is_file() && std::fs::read(&self.path).is_ok_and(|old| old == text.as_bytes());
        if is_current { Ok(()) } else { output::write_file(&self.path, |out| out.write_all(text.as_bytes())) }
    }
}
