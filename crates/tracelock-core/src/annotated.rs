//! The annotations in a project's source code, tied to its model. They are links, and never evidence.

use crate::Text;
use crate::annotation::{Annotation, Relation};
use crate::grouped::Grouped;
use crate::model::{EntityId, Kind, Lifecycle, Model, looks_like_id};
use crate::source::Place;

#[derive(Debug, Default)]
pub struct Annotated {
    /// The way from the project to where the paths start: empty, or ending in `/`.
    pub root: String,
    /// By path and line.
    pub all: Vec<Annotation>,
    pub files_read: usize,
    /// The files that could not be read, each with the cause.
    pub skipped: Vec<(Text, String)>,
    /// A requirement that no annotation implements has a gap.
    pub expects_implementation: bool,
    by_entity: Grouped<u32>,
}

impl Annotated {
    pub fn new(model: &Model, all: Vec<Annotation>, files_read: usize, skipped: Vec<(Text, String)>) -> Self {
        let mut links: Vec<_> = (all.iter().zip(0..))
            .flat_map(|(it, at)| it.ids.iter().filter_map(move |id| Some((model.annotated_as(id)?.index(), at))))
            .collect();
        links.dedup();
        Self {
            by_entity: Grouped::new(model.len(), links.iter().copied()),
            all,
            files_read,
            skipped,
            root: String::new(),
            expects_implementation: true,
        }
    }

    /// The same annotations, tied to an edited model.
    pub fn again(&self, model: &Model) -> Self {
        Self {
            root: self.root.clone(),
            expects_implementation: self.expects_implementation,
            ..Self::new(model, self.all.clone(), self.files_read, self.skipped.clone())
        }
    }

    pub fn place(&self, annotation: &Annotation) -> Place {
        Place { line: annotation.line, column: annotation.column, ..self.file(&annotation.path) }
    }

    pub fn file(&self, path: &str) -> Place {
        Place::file(&[if path.starts_with('/') { "" } else { &self.root }, path].concat())
    }

    pub fn of(&self, id: EntityId, relation: Relation) -> impl Iterator<Item = &Annotation> {
        let named = self.by_entity.get(id.index()).iter().map(|&at| &self.all[at as usize]);
        named.filter(move |annotation| annotation.relation == relation)
    }

    /// Whether `id` is a requirement that some code should implement, and none says that it does.
    pub fn lacks_implementation(&self, model: &Model, id: EntityId) -> bool {
        let entity = &model[id];
        self.expects_implementation
            && entity.kind == Kind::Requirement
            && model.children(id).is_empty()
            && !entity.is_heading()
            && !matches!(entity.lifecycle(), Some(Lifecycle::Obsolete | Lifecycle::Unsupported))
            && self.of(id, Relation::Implements).next().is_none()
    }
}

pub(crate) fn without_version(id: &str) -> &str {
    id.split('@').next().unwrap_or(id)
}

impl Model {
    /// The entity that an annotation means by `id`.
    pub fn annotated_as(&self, id: &str) -> Option<EntityId> {
        self.find(without_version(id))
    }

    /// Tells the words that are ids, or are spelt like the model's, so that a slip is reported and not passed over.
    pub fn id_spelling(&self) -> impl Fn(&str) -> bool + Sync {
        fn family(id: &str) -> Option<&str> {
            let end = if looks_like_id(id) { id.find('-') } else { id.rfind('.') };
            end.map(|end| &id[..=end])
        }
        let patterns: Vec<_> = Kind::JUDGED.iter().filter_map(|&kind| self.policy.id_regex(kind).ok()).collect();
        let unconventional = self.entities().filter(|(_, entity)| !entity.follows_conventions);
        let families: foldhash::HashSet<&str> = unconventional.filter_map(|(_, entity)| family(&entity.id)).collect();
        move |word| {
            let id = without_version(word);
            self.find(id).is_some()
                || family(id).is_some_and(|family| families.contains(family))
                || patterns.iter().any(|pattern| pattern.is_match(id).unwrap_or(false))
        }
    }
}
