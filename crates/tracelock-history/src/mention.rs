//! Reads one entity from no more files than can have a say in it.

use foldhash::HashMap;
use tracelock_core::model::{Entity, Model};
use tracelock_input::text;
use tracelock_model::markdown::root;
use tracelock_model::{CONFIGURATION, has_model_name};
use tracelock_project::{Error, settings};

use crate::changes::find;
use crate::log::Touched;
use crate::objects::Id;
use crate::past::{Past, Version};

/// The ends of the names of files that bear on entities without naming them.
const GENERAL: &[&str] = &[".rsl", "_index.md", CONFIGURATION, settings::FILE, root::SETTINGS, root::IGNORED];

pub struct Search<'a> {
    past: &'a Past<'a>,
    id: &'a str,
    /// For a name, and what a file holds: whether that bears on the name.
    known: HashMap<String, HashMap<Id, bool>>,
    /// By commit. One commit's parent is often the next to look at.
    entities: HashMap<String, Option<Entity>>,
}

impl<'a> Search<'a> {
    pub fn new(past: &'a Past<'a>, id: &'a str) -> Self {
        Self { past, id, known: HashMap::default(), entities: HashMap::default() }
    }

    pub fn may_change(&mut self, files: &[Touched]) -> bool {
        let is_read =
            |file: &&Touched| has_model_name(&file.path) || file.path.ends_with(".markdown") || is_general(&file.path);
        let sides =
            files.iter().filter(is_read).flat_map(|file| file.contents.iter().map(|id| (file.path.as_str(), id)));
        self.bear_on(self.id, &sides.collect::<Vec<_>>()).contains(&true)
    }

    pub fn entity(&mut self, commit: &str) -> Result<Option<Entity>, Error> {
        if !self.entities.contains_key(commit) {
            let entity = find(&self.model(commit)?, self.id).cloned();
            self.entities.insert(commit.into(), entity);
        }
        Ok(self.entities[commit].clone())
    }

    /// A model in which the entity is as it is in the whole one.
    pub fn model(&mut self, commit: &str) -> Result<Model, Error> {
        let version = self.past.at(Some(commit));
        let model = self.model_around(&version, &[self.id])?;
        // A link that is written as a qualified name turns into an id only beside its target.
        let links = find(&model, self.id).into_iter().flat_map(|entity| &entity.links);
        let is_qualified = model.sources.iter().any(|source| source.path.ends_with(".md"));
        let targets = links.filter(|link| is_qualified && link.resolved.is_none()).map(|link| link.to.as_str());
        let names: Vec<_> = targets.chain([self.id]).collect();
        if names.len() == 1 { Ok(model) } else { self.model_around(&version, &names) }
    }

    fn model_around(&mut self, version: &Version, names: &[&str]) -> Result<Model, Error> {
        let mut files = version.project.model_files_if_any(self.past.request)?;
        let (located, nothing) = (version.locate(&files.files), Id::from(""));
        let contents: Vec<_> =
            located.iter().map(|it| it.as_ref().map_or(("", &nothing), |it| (&it.path, &it.id))).collect();
        let bearing: Vec<_> = names.iter().map(|name| self.bear_on(name, &contents)).collect();
        let mut is_named = (0..contents.len()).map(|index| bearing.iter().any(|files| files[index]));
        files.files.retain(|file| {
            // TRLC's packages can be read only all together.
            is_named.next() == Some(true)
                || file.found.shown.ends_with(".trlc")
                || file.listing.as_ref().is_some_and(|it| it.is_configuration)
        });
        version.read(&files)
    }

    fn bear_on(&mut self, name: &str, files: &[(&str, &Id)]) -> Vec<bool> {
        let (objects, known) = (&self.past.objects, self.known.entry(name.into()).or_default());
        objects.fetch(files.iter().map(|(_, id)| *id).filter(|id| !id.is_empty() && !known.contains_key(*id)));
        let last = name.rsplit("::").next().unwrap_or(name);
        let bears = |&(path, id): &(&str, &Id)| {
            let is_in_text = || {
                let content = objects.content(id);
                let text = text::decode(&content).0;
                let word = if path.ends_with(".trlc") { last.rsplit('.').next().unwrap_or(last) } else { last };
                has_word(&text, word)
                    || (!path.ends_with(".md")
                        && ["config:", "config\"", "config'"].iter().any(|key| text.contains(key)))
            };
            // Other letters have several spellings.
            !id.is_empty()
                && (!name.is_ascii()
                    || is_general(path)
                    || has_word(path, last)
                    || *known.entry(id.clone()).or_insert_with(is_in_text))
        };
        files.iter().map(bears).collect()
    }
}

fn is_general(path: &str) -> bool {
    GENERAL.iter().any(|end| path.ends_with(end))
}

/// `REQ-10` does not mention `REQ-1`.
fn has_word(text: &str, word: &str) -> bool {
    text.contains(word)
        && text
            .match_indices(word)
            .any(|(at, _)| !text[at + word.len()..].starts_with(|it: char| it.is_ascii_alphanumeric()))
}
