//! Changes to a lock that need no evidence, and the difference between two locks.

use super::{LockContent, LockEntry, LockedTarget, by_id, by_label, by_path, pair_up};
use crate::model::{EntityId, Model};
use crate::text::nfc;
use crate::{Text, key, label, suggest};

/// An edit that names something that is not there. The text says what, and what may have been meant.
#[derive(Debug)]
pub struct EditError(pub String);

/// One line that differs between two locks.
#[derive(Debug, PartialEq, Eq, serde::Serialize)]
#[serde(tag = "of", rename_all = "lowercase")]
pub enum Change {
    /// A case with its owners before and after; no owners where it is not listed.
    Case { key: String, before: Vec<Text>, after: Vec<Text> },
    /// An entity, and whether it has a fingerprint before and after.
    Text { id: Text, before: bool, after: bool },
}

fn not_found<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> EditError {
    let hint = suggest::closest(name, known).map(|similar| format!("; did you mean `{similar}`?")).unwrap_or_default();
    EditError(format!("the lock has no {what} `{name}`{hint}"))
}

fn canonical(written: &str, model: &Model) -> Result<Text, EditError> {
    label::canonical(written, &model.policy.main_repo)
        .map_err(|why| EditError(format!("`{written}` is neither a case key (TARGET#PATH) nor a target: {why}")))
}

impl LockContent {
    pub fn changes_to(&self, new: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        for (target, old, new) in pair_up(by_label(&self.targets), by_label(&new.targets)) {
            for (path, old, new) in pair_up(by_path(old.unwrap_or_default()), by_path(new.unwrap_or_default())) {
                let [before, after] = [old, new].map(|entry| entry.map_or(&[][..], |entry| &entry.owners));
                if before != after {
                    changes.push(Change::Case {
                        key: key::join(target, path),
                        before: before.into(),
                        after: after.into(),
                    });
                }
            }
        }
        for (id, old, new) in pair_up(by_id(&self.texts), by_id(&new.texts)) {
            if old.map(|text| text.fingerprint) != new.map(|text| text.fingerprint) {
                changes.push(Change::Text { id: id.into(), before: old.is_some(), after: new.is_some() });
            }
        }
        changes
    }

    /// The position of the target that `written` names.
    pub fn locate(&self, written: &str, model: &Model) -> Result<usize, EditError> {
        let label = canonical(written, model)?;
        let position = self.targets.iter().position(|target| target.label == label);
        position.ok_or_else(|| not_found("target", &label, self.targets.iter().map(|target| target.label.as_str())))
    }

    /// Removes one case, or every case of a target, and returns what it removed.
    pub fn remove(&mut self, case_or_target: &str, model: &Model) -> Result<Vec<LockEntry>, EditError> {
        let (target, path) = key::split(case_or_target).map_or((case_or_target, None), |(t, p)| (t, Some(nfc(p))));
        let position = self.locate(target, model)?;
        let entries = &mut self.targets[position].entries;
        let removed: Vec<_> =
            entries.extract_if(.., |entry| path.as_deref().is_none_or(|p| *p == *entry.path)).collect();
        if let Some(path) = path.filter(|_| removed.is_empty()) {
            return Err(not_found("case", &path, entries.iter().map(|entry| &*entry.path)));
        }
        self.targets.retain(|target| !target.entries.is_empty());
        Ok(removed)
    }

    /// Renames a case, a target or an entity, whichever `old` is.
    pub fn rename(&mut self, old: &str, new: &str, model: &Model) -> Result<(), EditError> {
        let target = key::split(old).map_or(old, |(target, _)| target);
        if label::canonical(target, "").is_err() {
            return self.rename_entity(old, new, model);
        }
        // A new name without a target is a path on the old target.
        let (new_target, new_path) = match (key::split(old), key::split(new)) {
            (None, _) => (new, None),
            (Some(_), Some((new_target, path))) if label::canonical(new_target, "").is_ok() => (new_target, Some(path)),
            (Some(_), None) if label::canonical(new, "").is_ok() => {
                return Err(EditError(format!(
                    "`{old}` is a case and `{new}` a target; write the new key as TARGET#PATH"
                )));
            }
            (Some(_), _) => (target, Some(new)),
        };
        let label = canonical(new_target, model)?;
        let mut entries = self.remove(old, model)?;
        if let Some(path) = new_path.map(nfc) {
            if let Some(flaw) = key::flaw(&path, &path) {
                return Err(EditError(format!("no case can have the path `{path}`: {flaw}")));
            }
            entries[0].path = path.into();
        }
        let known = self.target(&label).map_or(&[][..], |target| &target.entries);
        let clash = pair_up(by_path(known), by_path(&entries))
            .find(|(_, a, b)| a.zip(*b).is_some_and(|(a, b)| a.owners != b.owners));
        if let Some((path, ..)) = clash {
            return Err(EditError(format!("the lock already has `{}`, with another owner", key::join(&label, path))));
        }
        self.absorb(vec![LockedTarget { label, offset: 0, entries }]);
        Ok(())
    }

    /// Follows an entity's new id, which `model` has. Says whether the lock knew the old one.
    pub fn follow_rename(&mut self, old: &str, new: &str, model: &Model) -> bool {
        let Some(renamed) = model.find(new) else { return false };
        let mut found = false;
        for entry in self.targets.iter_mut().flat_map(|target| &mut target.entries) {
            if entry.owners.iter().any(|owner| owner == old) {
                found = true;
                entry.owners.retain(|owner| owner != old && owner != new);
                entry.owners.push(new.into());
                entry.owners.sort_by(|a, b| crate::order::natural(a, b));
            }
        }
        if let Some(texts) = &mut self.texts {
            if texts.iter().any(|text| text.id == old) {
                found = true;
                // A line for the new id was written unreviewed, and must not hide a rewording made with the rename.
                texts.retain(|text| text.id != new || old == new);
                texts.iter_mut().filter(|text| text.id == old).for_each(|text| text.id = new.into());
            }
            // Links are part of a fingerprint, but following a rename is no rewording.
            for text in texts {
                let Some(entity) = model.find(&text.id).map(|id| &model[id]) else { continue };
                if links_to(entity, renamed) || model.method(entity) == Some(renamed) {
                    let mut before = entity.clone();
                    before.links.iter_mut().filter(|link| link.to == new).for_each(|link| link.to = old.into());
                    let method = before
                        .fields
                        .iter_mut()
                        .filter(|(field, text)| *field == crate::model::Field::Method && text.value == new);
                    method.for_each(|(_, text)| text.value = old.into());
                    if model.fingerprint(&before) == text.fingerprint {
                        text.fingerprint = model.fingerprint(entity);
                    }
                }
            }
        }
        self.sort();
        found
    }

    /// Drops all that the lock says of an entity.
    pub fn forget(&mut self, id: &str) {
        for entries in self.targets.iter_mut().map(|target| &mut target.entries) {
            entries.iter_mut().for_each(|entry| entry.owners.retain(|owner| owner != id));
            entries.retain(|entry| !entry.owners.is_empty());
        }
        self.texts.iter_mut().for_each(|texts| texts.retain(|text| text.id != id));
        self.sort();
    }

    /// Lists a case for `owner` alone, or not at all.
    pub fn assign(&mut self, target: &str, path: &str, owner: Option<Text>) {
        self.targets
            .iter_mut()
            .filter(|it| it.label == target)
            .for_each(|it| it.entries.retain(|entry| *entry.path != *path));
        let entries =
            owner.map(|owner| LockEntry { path: path.into(), owners: [owner].into(), offset: 0 }).into_iter().collect();
        self.absorb(vec![LockedTarget { label: target.into(), offset: 0, entries }]);
    }

    fn rename_entity(&mut self, old: &str, new: &str, model: &Model) -> Result<(), EditError> {
        model.find_verifiable(new).ok_or_else(|| {
            EditError(format!("`{new}` is not a requirement, need or mitigation; rename `{old}` in the model first"))
        })?;
        let found = self.follow_rename(old, new, model);
        if found { Ok(()) } else { Err(not_found("entity", old, by_id(&self.texts).map(|(id, _)| id))) }
    }

    /// Joins the two sides of a merge conflict. No case is lost, and where fingerprints differ, the entity
    /// stays suspect: neither side has reviewed the other's text.
    pub fn merge(&mut self, theirs: Self, model: &Model) {
        if self.texts.is_some() || theirs.texts.is_some() {
            let current = |id: &str| model.find(id).map(|id| model.fingerprint(&model[id]));
            let texts = pair_up(by_id(&self.texts), by_id(&theirs.texts)).filter_map(|(id, ours, theirs)| {
                let outdated = ours.filter(|ours| Some(ours.fingerprint) != current(id));
                outdated.or(theirs).or(ours).cloned()
            });
            self.texts = Some(texts.collect());
        }
        self.absorb(theirs.targets);
    }

    /// Adds the entries for cases that are not listed yet.
    fn absorb(&mut self, targets: Vec<LockedTarget>) {
        self.targets.extend(targets);
        self.sort();
        self.drop_repeats();
    }

    /// Keeps the first of the entries for one case. The lock must be sorted.
    pub fn drop_repeats(&mut self) {
        self.targets.iter_mut().for_each(|target| target.entries.dedup_by(|later, first| later.path == first.path));
    }
}

fn links_to(entity: &crate::model::Entity, other: EntityId) -> bool {
    entity.links.iter().any(|link| link.resolved == Some(other))
}
