//! Changes to the lock.

use tracelock_core::lock::LockContent;
use tracelock_core::model::EntityId;
use tracelock_core::text::listed;
use tracelock_project::edit::Draft;
use tracelock_project::relock::Edits;
use tracelock_project::{Error, Request};

use super::{Drafted, Ground};
use crate::refusal::{Conflict, Refusal};

impl Ground<'_> {
    /// `None` if there is no sound lock, or it stays as it is.
    pub(super) fn edit_lock(&self, change: impl FnOnce(&mut LockContent)) -> Result<Option<Draft>, Error> {
        let loaded = self.snapshot.loaded();
        let Some((file, lock)) = loaded.lock_file.as_ref().zip(loaded.lock()) else { return Ok(None) };
        let mut content = lock.content.clone();
        change(&mut content);
        if lock.content.changes_to(&content).is_empty() {
            return Ok(None);
        }
        Draft::of(&file.path, &file.shown, |_| Ok(Some(file.text_of(&content))))
    }

    pub(super) fn review(&self, id: EntityId) -> Result<Drafted, Refusal> {
        let model = self.snapshot.model();
        let draft = self.edit_lock(|lock| lock.fingerprint_texts(model, &[id]))?;
        if draft.is_none() && self.snapshot.assessment().is_suspect(id) {
            return Err(Refusal::conflict(
                "read-only",
                "its text is held by a coverage lock; run `tracelock coverage-lock update`",
            ));
        }
        Ok(Vec::from_iter(draft).into())
    }

    /// `seen` is the diff that the user has agreed to.
    pub(super) fn relock(&self, allow_removals: bool, seen: Option<&str>) -> Result<Drafted, Refusal> {
        let edits = Edits { allow_removals: allow_removals.then(Vec::new), ..Edits::default() };
        let relocked =
            self.snapshot.project.relock(&Request { scan: None, documents: None, ..self.request.clone() }, &edits)?;
        let draft = Draft::of(&relocked.path, &relocked.shown, |_| Ok(Some(relocked.text())))?;
        if seen.is_some_and(|seen| seen != draft.as_ref().map(Draft::diff).unwrap_or_default()) {
            return Err(Refusal::conflict(
                "changed-on-disk",
                "the model or the results have changed since the dry run; look again",
            ));
        }
        let kept = listed(relocked.kept.iter().map(|it| tracelock_core::key::join(&it.target, &it.entry.path)));
        let suspect = listed(relocked.loaded.model.ids_of(&relocked.suspect));
        let notices = [
            ("kept", "the lock keeps these, although no result has them", kept),
            ("suspect", "these wait for a review of their text", suspect),
        ];
        let notices = notices
            .into_iter()
            .filter(|it| !it.2.is_empty())
            .map(|(code, what, which)| Conflict::new(code, format!("{what}: {which}")));
        Ok(Drafted { notices: notices.collect(), ..Vec::from_iter(draft).into() })
    }
}
