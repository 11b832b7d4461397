//! Making, changing, renaming and deleting an entity.

use std::path::{Component, Path};

use serde_json::{Value, json};
use tracelock_core::Text;
use tracelock_core::model::{EntityId, Field, Kind, Relation};
use tracelock_core::text::{counted, nfc};
use tracelock_input::files::as_argument;
use tracelock_model::edit::{self, Edit, Map};
use tracelock_model::forms::{self, Format};
use tracelock_project::Need;
use tracelock_project::edit::Draft;

use super::{Drafted, Ground, references};
use crate::refusal::{Conflict, Refusal};

fn id_in(fields: &Map) -> Option<Text> {
    fields.get("id").and_then(Value::as_str).map(|id| nfc(id.trim()).into()).filter(|id: &Text| !id.is_empty())
}

impl Ground<'_> {
    /// The entity, if it is still as the page has shown it.
    pub(super) fn as_seen(&self, id: &str, version: &str) -> Result<EntityId, Refusal> {
        let stale =
            |what| Refusal::conflict("stale-form", format!("{id} has {what} since it was opened; nothing was saved"));
        let found = self.snapshot.model().find(id).ok_or_else(|| stale("been renamed or deleted"))?;
        if crate::forms::written(self.snapshot, found)?.version == version { Ok(found) } else { Err(stale("changed")) }
    }

    pub(super) fn editable(&self, id: &str, version: &str) -> Result<EntityId, Refusal> {
        let id = self.as_seen(id, version)?;
        self.check_writable([id].into_iter()).map(|()| id)
    }

    pub(super) fn check_writable(&self, mut ids: impl Iterator<Item = EntityId>) -> Result<(), Refusal> {
        ids.find(|&id| self.snapshot.format_of(id) == Format::ReadOnly).map_or(Ok(()), |id| {
            let why = format!("{} is in a format that is only read here; edit its file", self.snapshot.model()[id].id);
            Err(Refusal::conflict("read-only", why))
        })
    }

    fn check_free(&self, id: &str) -> Result<(), Refusal> {
        let taken = Conflict::new("duplicate-id", format!("the model has {id} already"));
        self.snapshot
            .model()
            .find(id)
            .map_or(Ok(()), |_| Err(Refusal::conflict("refused", "the id is taken").because([taken])))
    }

    pub(super) fn create(
        &self,
        kind: Kind,
        is_markdown: bool,
        file: &str,
        mut fields: Map,
    ) -> Result<Drafted, Refusal> {
        let id = id_in(&fields).ok_or_else(|| Refusal::conflict("refused", "the new entity needs an id"))?;
        self.check_free(&id)?;
        let path = if is_markdown {
            Path::new(file).join(id.replace(|c: char| !c.is_alphanumeric() && c != '-', "_") + ".md")
        } else {
            file.into()
        };
        let files = &self.snapshot.loaded().files;
        let known = files.files.iter().find(|it| it.found.shown == as_argument(&path));
        let is_plain =
            |part: Component| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."));
        let is_in_root = files
            .roots
            .iter()
            .any(|root| path.strip_prefix(&root.directory).is_ok_and(|it| it.components().all(is_plain)));
        let path = match known {
            Some(known) if Format::of(known) == Format::Yaml => known.found.path.clone(),
            None if is_in_root && !path.exists() => path,
            _ => {
                return Err(Refusal::conflict(
                    "refused",
                    format!("{} is taken, or is no place for a model file", as_argument(&path)),
                ));
            }
        };
        // Whoever fills in the form approves the text that the editor shows.
        let (model, waived) = (self.snapshot.model(), fields.get(Relation::Waives.name()).and_then(Value::as_str));
        if let Some(requirement) = waived.and_then(|id| model.find(id)).filter(|_| kind == Kind::Waiver) {
            fields
                .entry(Field::Fingerprint.name())
                .or_insert(model.fingerprint(&model[requirement]).to_string().into());
        }
        if is_markdown && !fields.contains_key("type") {
            fields.shift_insert(0, "type".into(), json!(forms::element_type(kind)));
        }
        let add = [Edit::Add { section: kind.section(), fields }];
        let draft =
            Draft::of(&path, &as_argument(&path), |source| edit::apply(&source.text, &source.path, &add).map(Some))?;
        Ok(Drafted { expected: Some((id, None)), ..Vec::from_iter(draft).into() })
    }

    pub(super) fn update(&self, id: EntityId, new: Map) -> Result<Drafted, Refusal> {
        let name = &self.snapshot.model()[id].id;
        if id_in(&new).is_some_and(|new| new != *name) {
            return Err(Refusal::conflict("refused", "an id is changed by renaming, which takes its references along"));
        }
        let is_markdown = self.snapshot.format_of(id) == Format::Markdown;
        if is_markdown && new.get("notes") != crate::forms::written(self.snapshot, id)?.fields.get("notes") {
            return Err(Refusal::conflict("refused", "a Markdown element has no notes; put that in its text"));
        }
        let drafts = self.snapshot.loaded().edit_entities([id].into_iter(), |_, fields| fields.clone_from(&new))?;
        Ok(Drafted { expected: Some((name.clone(), None)), ..drafts.into() })
    }

    pub(super) fn rename(&self, id: EntityId, to: &str) -> Result<Drafted, Refusal> {
        let (model, to) = (self.snapshot.model(), &*nfc(to));
        let (old, referrers) = (&model[id].id, references::referrers(model, id));
        self.check_free(to)?;
        self.check_writable(referrers.iter().copied())?;
        let mut drafts =
            self.snapshot.loaded().edit_entities(referrers.iter().copied().chain([id]), |each, fields| {
                match each == id {
                    true => drop(fields.insert("id".into(), to.into())),
                    false => references::replace(self.snapshot, each, fields, id, Some(to)),
                }
            })?;
        let renamed = self.suppose(&self.snapshot.project, &drafts, Need::NoEvidence)?;
        drafts.extend(self.edit_lock(|lock| _ = lock.follow_rename(old, to, &renamed.model))?);
        let notices = self.left_behind(id, "still").into_iter().collect();
        Ok(Drafted { drafts, notices, expected: Some((to.into(), Some(old.clone()))) })
    }

    pub(super) fn delete(&self, id: EntityId, unlink: bool) -> Result<Drafted, Refusal> {
        let model = self.snapshot.model();
        let (name, referrers) = (&model[id].id, references::referrers(model, id));
        if !unlink && !referrers.is_empty() {
            let conflict = |&it: &EntityId| Conflict {
                entities: vec![model[it].id.clone()],
                ..Conflict::new("referenced", format!("{} refers to {name}", model[it].id))
            };
            return Err(Refusal::conflict("referenced", format!("others refer to {name}"))
                .because(referrers.iter().map(conflict)));
        }
        self.check_writable(referrers.iter().copied())?;
        let mut drafts =
            self.snapshot.loaded().edit_or_remove(referrers.iter().copied().chain([id]), |each, mut fields| {
                references::replace(self.snapshot, each, &mut fields, id, None);
                (each != id).then_some(fields)
            })?;
        drafts.extend(self.edit_lock(|lock| lock.forget(name))?);
        Ok(Drafted { notices: self.left_behind(id, "will still").into_iter().collect(), ..drafts.into() })
    }

    /// The editor changes no source code.
    fn left_behind(&self, id: EntityId, still: &str) -> Option<Conflict> {
        let (loaded, name) = (self.snapshot.loaded(), &self.snapshot.model()[id].id);
        let cases = loaded.evidence.cases().filter(|(_, case)| case.tags().contains(name)).count();
        let annotations =
            loaded.options.annotated.iter().flat_map(|it| &it.all).filter(|it| it.ids.contains(name)).count();
        let message = format!(
            "{} and {} {still} name {name}; change those in the source code",
            counted(cases, "tagged case"),
            counted(annotations, "annotation")
        );
        (cases + annotations > 0).then(|| Conflict::new("unknown-id", message))
    }
}
