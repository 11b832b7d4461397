//! Puts the project into words for a model, within bounds, and apart from the instructions.

use std::collections::HashSet;

use tracelock_core::annotation::Relation;
use tracelock_core::members::Member;
use tracelock_core::model::{EntityId, Field, Model};
use tracelock_core::text::{counted, first_line};

use crate::Context;
use crate::excerpts::{Spot, excerpts};

/// In bytes. No workflow has more than five sections.
const SECTION_LIMIT: usize = 16_000;
/// In characters.
const FIELD_LIMIT: usize = 3_000;

/// The project's text stands only on lines that start with `| `, so none of it can pose as an instruction's line.
pub(crate) struct Prompt<'a> {
    pub context: &'a Context<'a>,
    pub model: &'a Model,
    pub text: String,
}

impl<'a> Prompt<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self { context, model: context.assessment.model, text: String::new() }
    }

    /// Adds as many of the `items` as fit, and returns how many those are.
    pub fn section(&mut self, heading: &str, items: impl ExactSizeIterator<Item = String>) -> usize {
        self.text += &format!("# {heading}\n");
        let (limit, count) = (self.text.len() + SECTION_LIMIT, items.len());
        let mut shown = 0;
        for item in items {
            let data = as_data(&cut(&item, SECTION_LIMIT));
            if shown > 0 && self.text.len() + data.len() > limit {
                break;
            }
            self.text += &data;
            shown += 1;
        }
        if count == 0 {
            self.text += "There are none.\n";
        } else if shown < count {
            self.text += &format!("[cut: {} more of {count} did not fit]\n", count - shown);
        }
        self.text.push('\n');
        shown
    }

    /// Each entity in full, once.
    pub fn entities(&mut self, heading: &str, ids: impl IntoIterator<Item = EntityId>) {
        let context = self.context;
        let mut seen = HashSet::new();
        let ids: Vec<_> = ids.into_iter().filter(|&id| seen.insert(id)).collect();
        self.section(heading, ids.into_iter().map(|id| describe(context, id)));
    }

    /// Each entity on one line.
    pub fn index(&mut self, heading: &str, ids: impl IntoIterator<Item = EntityId>) {
        let context = self.context;
        let ids: Vec<_> = ids.into_iter().collect();
        self.section(heading, ids.into_iter().map(|id| headline(context, id)));
    }

    pub fn cases(&mut self, heading: &str, members: &[(EntityId, Member)]) {
        let model = self.model;
        let line = |(id, member): &(EntityId, Member)| {
            let message = first_line(member.result.map_or("", |result| result.message()), 200);
            let (case, level) = (member.describe(model), member.level.name);
            format!("{case}: {}, for {}, at level {level}. {message}", member.state, model[*id].id)
        };
        self.section(heading, members.iter().map(line));
    }

    pub fn sources(&mut self, heading: &str, spots: impl IntoIterator<Item = Spot>) {
        self.section(heading, excerpts(spots, self.context.read_source).into_iter());
    }

    /// Where the source code says that it implements or verifies `id`.
    pub fn annotations(&self, id: EntityId, relation: Relation) -> Vec<Spot> {
        let annotated = self.context.assessment.attribution.options.annotated.iter();
        let places = annotated.flat_map(|all| all.of(id, relation).map(|it| all.place(it)));
        places
            .map(|place| Spot { file: place.file.to_string(), line: place.line as usize, name: String::new() })
            .collect()
    }

    /// `id`, then all that its verdict rests on, nearest first.
    pub fn with_descendants(&self, id: EntityId) -> Vec<EntityId> {
        let (mut ids, mut seen, mut next) = (vec![id], HashSet::from([id]), 0);
        while let Some(&parent) = ids.get(next) {
            ids.extend(self.model.children(parent).iter().filter(|&&child| seen.insert(child)));
            next += 1;
        }
        ids
    }

    /// The entities that `id` is there for.
    pub fn parents(&self, id: EntityId) -> Vec<EntityId> {
        let is_parent = |parent: &EntityId| self.model.children(*parent).contains(&id);
        self.model.entities().map(|(parent, _)| parent).filter(is_parent).collect()
    }
}

fn as_data(text: &str) -> String {
    let breaks = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
    text.replace("\r\n", "\n").split(breaks).flat_map(|line| ["| ", line.trim_end(), "\n"]).collect()
}

pub(crate) fn cut(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{} [cut: {}]", &text[..end], counted(text[end..].chars().count(), "more character")),
        None => text.into(),
    }
}

fn headline(context: &Context, id: EntityId) -> String {
    let entity = &context.assessment.model[id];
    let verdict = if entity.kind.is_judged() { format!(", {}", context.assessment.status(id)) } else { String::new() };
    format!("{} ({}{verdict}): {}", entity.id, entity.kind.noun(), cut(entity.title(), 300))
}

fn describe(context: &Context, id: EntityId) -> String {
    let model = context.assessment.model;
    let entity = &model[id];
    // Who owns an entity is personal data, and no review needs it.
    let fields = entity.fields.iter().filter(|(field, _)| !matches!(field, Field::Title | Field::Owner));
    let mut lines = vec![headline(context, id)];
    lines.extend(fields.map(|(field, text)| format!("{field}: {}", cut(text.value.trim(), FIELD_LIMIT))));
    lines.extend(entity.links.iter().map(|link| format!("{}: {}", link.relation, link.to)));
    lines.extend(model.demand(entity).map(|level| format!("demands evidence at level: {}", level.name)));
    lines
        .extend(entity.open_notes().map(|note| format!("open note ({}): {}", note.kind, cut(&note.text, FIELD_LIMIT))));
    lines.join("\n  ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_break_leads_out_of_the_data() {
        assert_eq!(as_data("a\r\n# b\rc\u{2028}d"), "| a\n| # b\n| c\n| d\n");
    }

    #[test]
    fn a_cut_falls_between_characters_and_is_named() {
        assert_eq!(cut("äöüß", 2), "äö [cut: 2 more characters]");
        assert_eq!(cut("äö", 2), "äö");
    }
}
