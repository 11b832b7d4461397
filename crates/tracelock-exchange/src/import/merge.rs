//! Decides, field by field, whose value stands: theirs, ours, or neither until someone chooses.

use foldhash::HashSet;
use rayon::prelude::*;
use serde_json::Value;
use tracelock_core::Text;
use tracelock_core::model::{EntityId, Model};
use tracelock_core::text::{first_line, with_article};

use super::items::{Item, made_title};
use super::state::State;
use super::{Options, Side};
use crate::base::{self, Base};
use crate::fields::{self, Fields};

/// A field's new value, or `None` if it goes.
pub type Changes = Vec<(Text, Option<Value>)>;

#[derive(Default)]
pub struct Merged {
    pub added: Vec<Item>,
    pub changed: Vec<(EntityId, Changes)>,
    pub deleted: Vec<EntityId>,
    /// In the model, but no longer in the file.
    pub removed: Vec<Text>,
    pub clashes: Vec<String>,
    pub warnings: Vec<String>,
    pub unchanged: usize,
}

pub struct Merge<'a> {
    pub model: &'a Model,
    pub options: &'a Options,
    /// For each table, the keys that it has a say in.
    pub keys: Vec<Vec<Text>>,
    pub source: Text,
    /// The cells of the rows that were left out. An id among them is still in the file.
    pub left_out: &'a HashSet<String>,
}

impl Merge<'_> {
    pub fn run(&self, items: Vec<Item>, state: &mut State) -> Merged {
        let mut merged = Merged::default();
        if items.iter().all(|item| self.model.find(&item.id).is_none()) {
            // Nothing of it is here, so whatever was known of these ids is of a model that has gone.
            let ids: HashSet<_> = items.iter().map(|item| &item.id).collect();
            state.0.retain(|(id, _), _| !ids.contains(id));
            self.find_removed(&items, state, &mut merged);
            let base = |item: &Item| ((item.id.clone(), self.source.clone()), Base::of(&item.id, &item.fields));
            state.0.extend(items.par_iter().map(base).collect::<Vec<_>>());
            return Merged { added: items, ..merged };
        }
        self.find_removed(&items, state, &mut merged);
        let lacks_text = |item: &Item| {
            let base = state.0.get(&(item.id.clone(), self.source.clone()));
            !self.keys[item.table].iter().any(|key| key == "description")
                && base.is_some_and(|it| it.get("description").is_some())
        };
        if items.iter().any(lacks_text) {
            let fix = "if it has a new heading, name it with --map COLUMN=description";
            merged.warnings.push(format!("the column that held the description is gone, so the old texts stay; {fix}"));
        }
        for item in items {
            let origin = item.exported.as_ref().map_or(self.source.clone(), |base| Text::from("@") + &base.digest());
            let (entry, exported) = ((item.id.clone(), origin), item.exported.clone());
            let base = state.0.remove(&entry).or_else(|| exported.clone());
            let base = match self.model.find(&item.id) {
                Some(id) => self.merge(id, item, base, &mut merged),
                None => self.add(item, base, &mut merged),
            };
            state.0.extend((Some(&base) != exported.as_ref()).then_some((entry, base)));
        }
        merged
    }

    fn find_removed(&self, items: &[Item], state: &mut State, merged: &mut Merged) {
        let ids: HashSet<_> = items.iter().map(|item| &item.id).collect();
        let kinds: HashSet<_> = items.iter().filter(|item| item.exported.is_some()).map(|item| item.kind).collect();
        // An export may have been narrowed, or be older than an entity, so it is no ground to delete one.
        if !kinds.is_empty() {
            let missing = self.model.entities().filter(|(_, it)| kinds.contains(&it.kind) && !ids.contains(&it.id));
            return merged.removed.extend(missing.map(|(_, entity)| entity.id.clone()));
        }
        state.0.retain(|(id, origin), _| {
            if *origin != self.source || ids.contains(id) || self.left_out.contains(id.as_str()) {
                return true;
            }
            let Some(entity) = self.model.find(id) else { return false };
            if self.options.delete_removed {
                merged.deleted.push(entity)
            } else {
                merged.removed.push(id.clone())
            }
            !self.options.delete_removed
        });
    }

    /// An item that has a base but no entity was deleted here.
    fn add(&self, item: Item, base: Option<Base>, merged: &mut Merged) -> Base {
        let hash = |key: &Text| fields::get(&item.fields, key).map(|value| base::of_value(key, value));
        let now = Base::of(&item.id, &item.fields);
        match (base, self.options.prefer) {
            (Some(base), _) if self.keys[item.table].iter().all(|key| base.get(key) == hash(key)) => return base,
            (Some(base), None) => {
                merged.clashes.push(format!("{} was deleted here, and changed in the file", item.id));
                return base;
            }
            (Some(_), Some(Side::Ours)) => {}
            (None, _) | (_, Some(Side::Theirs)) => merged.added.push(item),
        }
        now
    }

    fn merge(&self, id: EntityId, item: Item, base: Option<Base>, merged: &mut Merged) -> Base {
        let entity = &self.model[id];
        let mut base = base.unwrap_or_else(|| Base::of(&item.id, &Vec::new()));
        if entity.kind != item.kind {
            let [ours, theirs] = [entity.kind, item.kind].map(|kind| with_article(kind.noun()));
            merged
                .clashes
                .push(format!("{} is {ours} here, and {theirs} in the file; move it, or map its kind", item.id));
            return base;
        }
        let (our_fields, clashes) = (fields::of_entity(entity, &self.model.policy), merged.clashes.len());
        let mut changes = Changes::new();
        for key in self.keys[item.table].iter().filter(|key| !(item.has_made_title && *key == "title")) {
            let values = [&our_fields, &item.fields].map(|fields| fields::get(fields, key));
            let [ours, theirs] = values.map(|value| value.map(|value| base::of_value(key, value)));
            // Several people may each edit a copy of one export, so each copy is held against what was exported.
            let (seen, then) = (base.get(key), item.exported.as_ref().unwrap_or(&base).get(key));
            if theirs == then && ours == seen && seen != then {
                merged.warnings.push(format!(
                    "{} `{key}` is as it was exported; an edit that was imported earlier stays",
                    item.id
                ));
            }
            let side = match () {
                _ if [then, seen, ours].contains(&theirs) => Some(Side::Ours),
                _ if ours == then => Some(Side::Theirs),
                _ => self.options.prefer,
            };
            let Some(side) = side else {
                let [ours, theirs] = excerpts(values.map(|value| value.map(|value| fields::text(key, value))));
                merged.clashes.push(format!("{} `{key}` is {ours} here, and {theirs} in the file", item.id));
                continue;
            };
            changes.extend((side == Side::Theirs).then(|| (key.clone(), values[1].cloned())));
            if theirs != then {
                base.set(key, theirs);
            }
        }
        if item.has_made_title {
            self.follow_with_title(&item, our_fields, &mut base, &mut changes);
        }
        match changes.is_empty() {
            true => merged.unchanged += usize::from(merged.clashes.len() == clashes),
            false => merged.changed.push((id, changes)),
        }
        base
    }

    /// A title that was made from the text follows it. One that was written here stays.
    fn follow_with_title(&self, item: &Item, mut ours: Fields, base: &mut Base, changes: &mut Changes) {
        let hash = |fields: &Fields| fields::get(fields, "title").map(|title| base::of_value("title", title));
        let title = fields::get(&ours, "title").and_then(Value::as_str).map(Text::from).unwrap_or_default();
        let has_column = self.keys[item.table].iter().any(|key| key == "title");
        let is_emptied = has_column && hash(&ours) == base.get("title") && hash(&ours) != hash(&item.fields);
        if is_emptied || (!changes.is_empty() && title == made_title(&item.id, &ours)) {
            ours.retain(|(key, _)| changes.iter().all(|change| change.0 != *key));
            ours.extend(changes.iter().filter_map(|(key, value)| Some((key.clone(), value.clone()?))));
            let made = made_title(&item.id, &ours);
            changes.extend((made != title).then(|| ("title".into(), Some(made.as_str().into()))));
        }
        if has_column {
            base.set("title", hash(&item.fields));
        }
    }
}

/// Each text from a little before the point where the two part.
fn excerpts(texts: [Option<std::borrow::Cow<str>>; 2]) -> [String; 2] {
    const LENGTH: usize = 70;
    let texts = texts.map(|text| tracelock_core::model::words(text.as_deref().unwrap_or_default()));
    let shared = texts[0].chars().zip(texts[1].chars()).take_while(|(a, b)| a == b).count();
    let skipped = if shared < LENGTH - 20 { 0 } else { shared - 20 };
    texts.map(|text| {
        let rest: String = text.chars().skip(skipped).collect();
        let (shown, dots) = (first_line(&rest, LENGTH), |is_cut| if is_cut { "…" } else { "" });
        match text.is_empty() {
            true => "empty".into(),
            false => format!("\"{}{shown}{}\"", dots(skipped > 0), dots(shown.len() < rest.trim().len())),
        }
    })
}
