//! The commits that changed a model, or one entity of it.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde::Serialize;
use tracelock_core::model::Entity;
use tracelock_core::text::nfc;
use tracelock_input::files::is_glob;
use tracelock_model::CONFIGURATION;
use tracelock_project::{Error, Loaded, Project, Request, settings};

use crate::changes::{change, find};
use crate::log::Logged;
use crate::mention::Search;
use crate::past::{Past, settings_of};
use crate::{EntityChange, FieldChange, Repository};

#[derive(Debug, Serialize, schemars::JsonSchema)]
pub struct Commit {
    pub commit: String,
    /// `Name <email>`.
    pub author: String,
    /// In ISO 8601.
    pub date: String,
    pub subject: String,
    /// Only in the history of an entity.
    pub changes: Vec<EntityChange>,
}

#[derive(Debug, Serialize)]
pub struct Rewording {
    pub name: String,
    #[serde(flatten)]
    pub change: FieldChange,
}

impl Repository {
    /// Up to `limit` commits, newest first. A merge counts only for what differs from all of its parents.
    pub fn history(
        &self,
        project: &Project,
        request: &Request,
        id: Option<&str>,
        limit: usize,
    ) -> Result<Vec<Commit>, Error> {
        let (past, id) = (Past::new(self, project, request)?, id.map(nfc));
        let mut search = id.as_deref().map(|id| Search::new(&past, id));
        let (mut commits, mut is_model_file) = (Vec::new(), HashMap::default());
        past.walk(|mut logged| {
            let counts = match &mut search {
                Some(search) => {
                    logged.commit.changes.extend(change_in(&logged, search)?);
                    !logged.commit.changes.is_empty()
                }
                None => past.touches_model(&logged, &mut is_model_file)?,
            };
            commits.extend((counts && limit > 0).then_some(logged.commit));
            Ok(commits.len() >= limit)
        })?;
        Ok(commits)
    }

    /// What has changed in an entity since the newest commit in which it had the fingerprint that the lock holds.
    pub fn reworded(
        &self,
        project: &Project,
        request: &Request,
        loaded: &Loaded,
        id: &str,
    ) -> Result<Option<Vec<Rewording>>, Error> {
        let (id, model) = (&*nfc(id), &loaded.model);
        let locked = loaded.lock().and_then(|lock| lock.content.texts.as_ref()?.iter().find(|text| text.id == id));
        let Some((locked, now)) = locked.zip(find(model, id)) else { return Ok(None) };
        let past = Past::new(self, project, request)?;
        let (mut search, mut then) = (Search::new(&past, id), None);
        past.walk(|logged| {
            if search.may_change(&logged.files) {
                let old = search.model(&logged.commit.commit)?;
                let is_locked =
                    |it: &&Entity| [old.fingerprint(it), model.fingerprint(it)].contains(&locked.fingerprint);
                then = find(&old, id).filter(is_locked).cloned();
            }
            Ok(then.is_some())
        })?;
        let fields = then.map(|then| change(Some(&then), Some(now)).map(|it| it.fields).unwrap_or_default());
        // No fingerprint covers the notes.
        let reworded = |(name, change)| (name != "notes").then_some(Rewording { name, change });
        Ok(fields.map(|fields| fields.into_iter().filter_map(reworded).collect()))
    }
}

fn change_in(logged: &Logged, search: &mut Search) -> Result<Option<EntityChange>, Error> {
    if !search.may_change(&logged.files) {
        return Ok(None);
    }
    let new = search.entity(&logged.commit.commit)?;
    let mut olds = logged.parents.iter().map(|parent| search.entity(parent)).collect::<Result<Vec<_>, _>>()?;
    olds.resize(olds.len().max(1), None);
    let against_each: Option<Vec<_>> = olds.iter().map(|old| change(old.as_ref(), new.as_ref())).collect();
    Ok(against_each.and_then(|changes| changes.into_iter().next()))
}

impl Past<'_> {
    /// Goes back through the commits that may have touched the model, until `is_done`.
    fn walk(&self, mut is_done: impl FnMut(Logged) -> Result<bool, Error>) -> Result<(), Error> {
        let Some(head) = self.repository.resolve("HEAD")? else { return Ok(()) };
        self.repository.log(&head, &self.places(&head)?, |logged| {
            let is_done = is_done(logged)?;
            self.objects.check()?;
            Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })
    }

    /// The files and directories in which the model lies, or lay under earlier settings.
    fn places(&self, head: &str) -> Result<Vec<String>, Error> {
        let inside = |path: &Path| self.repository.inside(path);
        let settings: Vec<_> = [settings::FILE, CONFIGURATION].iter().filter_map(|it| inside(it.as_ref())).collect();
        let mut paths: BTreeSet<PathBuf> = self.at(None).project.model_paths(self.request).into_iter().collect();
        self.repository.log(head, &settings, |logged| {
            paths.extend(self.at(Some(&logged.commit.commit)).project.model_paths(self.request));
            Ok(ControlFlow::Continue(()))
        })?;
        let version = self.at(Some(head));
        let files = version.project.model_files_if_any(self.request)?;
        for file in &files.files {
            let is_listed = file.listing.as_ref().is_some_and(|it| !it.is_configuration);
            paths.extend(file.found.path.parent().filter(|_| is_listed).map(PathBuf::from));
        }
        paths.extend(settings_of(&files));
        let before_glob = |path: &PathBuf| match version.revision.find(path) {
            Some(_) => path.clone(),
            None => path.components().take_while(|part| !is_glob(part.as_ref())).collect(),
        };
        let mut places: BTreeSet<_> =
            paths.iter().filter_map(|path| inside(&before_glob(path))).chain(settings).collect();
        // What links lead to may lie anywhere.
        for file in version.locate(&files.files).into_iter().flatten() {
            if !places.iter().any(|place| Path::new(&file.path).starts_with(place)) {
                places.insert(file.path.rsplit_once('/').map_or(&*file.path, |(directory, _)| directory).into());
            }
        }
        Ok(places.into_iter().collect())
    }

    /// `known` says of each path that has been met whether it is a file of the model.
    fn touches_model(&self, logged: &Logged, known: &mut HashMap<String, bool>) -> Result<bool, Error> {
        for commit in [&logged.commit.commit].into_iter().chain(&logged.parents) {
            let answers: Vec<_> = logged.files.iter().map(|file| known.get(&file.path).copied()).collect();
            if answers.contains(&Some(true)) || !answers.contains(&None) {
                break;
            }
            let version = self.at(Some(commit));
            known.extend(version.paths(&version.project.model_files_if_any(self.request)?).map(|path| (path, true)));
        }
        let touches = logged.files.iter().any(|file| known.get(&file.path) == Some(&true));
        known.extend(logged.files.iter().filter(|_| !touches).map(|file| (file.path.clone(), false)));
        Ok(touches)
    }
}
