//! The members that a collection is to have, and how a new one is written beside the old.

use foldhash::HashMap;
use granit_parser::ScalarStyle;
use serde_json::Value;

use super::{Context, Outcome, Patch};
use crate::edit::layout::{Form, Member, Node};
use crate::edit::scalar::{self, Quotes};
use crate::edit::write::{is_scalar, members};
use crate::edit::{Map, Problem, align, lines, problem};

pub(super) enum Step<'v> {
    /// The old member at `index`, in the place of that at `slot`. The two differ if members change their order.
    Keep {
        index: usize,
        slot: usize,
        old: &'v Value,
        new: &'v Value,
    },
    Insert {
        key: Option<&'v str>,
        new: &'v Value,
    },
}

pub(super) struct Pairing<'v> {
    pub steps: Vec<Step<'v>>,
}

impl<'v> Pairing<'v> {
    pub fn new(patch: &Patch, node: &Node, old: &'v Value, new: &'v Value, context: Context) -> Result<Self, Problem> {
        let steps = match (old, new) {
            (Value::Object(old), Value::Object(new)) => entries(node, old, new)?,
            (Value::Array(old), Value::Array(new)) => items(old, new, context.origins),
            _ => Vec::new(),
        };
        let mut is_kept = vec![false; node.members.len()];
        for step in &steps {
            if let Step::Keep { index, .. } = step {
                is_kept[*index] = true;
            }
        }
        let mut removed = node.members.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept);
        removed.try_for_each(|(member, _)| patch.check_removable(&member.value))?;
        Ok(Self { steps })
    }
}

fn items<'v>(old: &'v [Value], new: &'v [Value], known: Option<&align::Origins>) -> Vec<Step<'v>> {
    let origins = known.cloned().unwrap_or_else(|| align::items(old, new));
    let mut slots: Vec<_> = origins.iter().flatten().copied().collect();
    slots.sort_unstable_by(|a, b| b.cmp(a));
    let step = |(origin, new): (Option<usize>, _)| match origin {
        Some(index) => Step::Keep { index, slot: slots.pop().unwrap_or(index), old: &old[index], new },
        None => Step::Insert { key: None, new },
    };
    origins.into_iter().zip(new).map(step).collect()
}

/// Old keys keep their order. A new one follows the key that it follows in `new`.
fn entries<'v>(node: &Node, old: &'v Map, new: &'v Map) -> Result<Vec<Step<'v>>, Problem> {
    let keys = || node.members.iter().map(|member| member.key.as_deref().unwrap_or_default());
    let written: HashMap<&str, usize> = keys().zip(0..).collect();
    let is_merged = |key: &str| !written.contains_key(key);
    if let Some((key, _)) = old.iter().find(|(key, value)| is_merged(key) && new.get(*key) != Some(value)) {
        let at = written.get("<<").map_or(node.start, |&index| node.members[index].start);
        return Err(problem(at, format!("`{key}` comes from a merge key"), "write it out here, then edit it"));
    }
    let (mut following, mut last) = (HashMap::<_, Vec<_>>::default(), None);
    for (key, new) in new {
        match written.get(key.as_str()) {
            None if !old.contains_key(key) => {
                following.entry(last).or_default().push(Step::Insert { key: Some(key), new })
            }
            index => last = index.or(written.get("<<")).copied(),
        }
    }
    let mut steps = following.remove(&None).unwrap_or_default();
    for (index, key) in keys().enumerate() {
        // Only a merge key is written and yet no part of the data.
        let values = old.get(key).map_or(Some((&Value::Null, &Value::Null)), |old| Some(old).zip(new.get(key)));
        steps.extend(values.map(|(old, new)| Step::Keep { index, slot: index, old, new }));
        steps.extend(following.remove(&Some(index)).into_iter().flatten());
    }
    Ok(steps)
}

pub(super) fn quotes_of(node: &Node) -> Quotes {
    match node.form {
        Form::Scalar(ScalarStyle::SingleQuoted { .. }) => Quotes::Single,
        Form::Scalar(ScalarStyle::DoubleQuoted { .. }) => Quotes::Double,
        _ => Quotes::IfNeeded,
    }
}

fn has_prose(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.contains('\n') || scalar::is_long(text))
        || members(value).any(|(_, value)| has_prose(value))
}

impl Patch<'_> {
    /// Copies a member of the collection that has `parent` as its context, up to its value's end at least.
    pub(super) fn keep(&mut self, member: &Member, old: &Value, new: &Value, parent: Context) -> Outcome {
        let key = member.key.as_deref().unwrap_or_default();
        let origins = parent.is_root.then(|| self.intent.origins.get(&(self.document, key.into()))).flatten();
        let scalars = parent.scalars.under(key, || new.is_object());
        self.at = member.start;
        self.value(member, old, new, Context { is_root: false, scalars, origins, ..parent })?;
        self.copy_to(member.value.end);
        Ok(())
    }

    /// A new item takes after the last of `siblings`.
    pub(super) fn insert(&mut self, key: Option<&str>, new: &Value, siblings: &[Member], context: Context) {
        let text = self.text;
        let sibling = siblings.last().filter(|_| key.is_none());
        let is_flow_line = |node: &Node| matches!(node.form, Form::Flow) && !text[node.start..node.end].contains('\n');
        let is_one_line = context.column.is_some() && sibling.is_some_and(|it| is_flow_line(&it.value));
        self.write_with(|writer| {
            writer.quotes = sibling.filter(|_| is_scalar(new)).map(|it| quotes_of(&it.value)).unwrap_or_default();
            let Some(column) = context.column.filter(|_| !context.is_in_flow) else {
                return writer.flow_member(key, new, context.column.filter(|_| !is_one_line));
            };
            let Some(sibling) = sibling else { return writer.member(key, new, column) };
            // As in `-   id: REQ-1`.
            let padding = lines::indent(&text[sibling.mark..sibling.value.start]).saturating_sub(1);
            let padding = if lines::is_first_on_line(text, sibling.value.start) { 0 } else { padding };
            writer.text.extend(["-", &" ".repeat(padding)]);
            if is_one_line && !is_scalar(new) && !has_prose(new) {
                writer.text.push(' ');
                writer.flow(new, None);
                writer.text.push('\n');
            } else {
                writer.after_mark(new, column + padding, false);
            }
        });
    }
}
