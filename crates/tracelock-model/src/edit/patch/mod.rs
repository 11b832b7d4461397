//! Copies a text in one pass, and writes anew where its data is to differ.

mod inline;
mod pairing;
mod replace;
mod stacked;

use std::ops::Range;

use serde_json::Value;

use self::pairing::Pairing;
use super::align::Origins;
use super::data::Scalars;
use super::entities::Intent;
use super::layout::{Document, Form, Layout, Member, Node};
use super::write::{Writer, brackets, is_scalar, members};
use super::{Problem, lines, problem};
use crate::definitions::rewrite::line_ending;

type Outcome = Result<(), Problem>;

/// Where a member stands.
#[derive(Clone, Copy)]
struct Context<'a> {
    /// That of its key or dash; `None` among members that share lines.
    column: Option<usize>,
    is_in_flow: bool,
    is_root: bool,
    scalars: Scalars,
    /// Those of its items, if they are known.
    origins: Option<&'a Origins>,
}

struct Patch<'a> {
    text: &'a str,
    layout: &'a Layout<'a>,
    intent: &'a Intent,
    document: usize,
    ending: &'static str,
    out: String,
    /// How far the text is copied or passed over.
    at: usize,
    /// The indentation of the new block scalar that `out` ends in.
    open_block: Option<usize>,
}

pub(super) fn documents(
    text: &str,
    layout: &Layout,
    old: &[Value],
    intent: &Intent,
    scalars: Scalars,
) -> Result<String, Problem> {
    let (out, ending) = (String::with_capacity(text.len()), line_ending(text));
    let mut patch = Patch { text, layout, intent, document: 0, ending, out, at: 0, open_block: None };
    let context = Context { column: Some(0), is_in_flow: layout.style.is_json, is_root: true, scalars, origins: None };
    for (index, (document, new)) in layout.documents.iter().zip(&intent.documents).enumerate() {
        patch.document = index;
        match new {
            Some(new) => patch.value(&document.root, &old[index], new, context)?,
            None => patch.remove_document(document)?,
        }
    }
    patch.copy_to(text.len());
    for (index, new) in intent.documents.iter().enumerate().skip(old.len()) {
        if intent.documents[..index].iter().any(Option::is_some) {
            patch.write("---\n");
        }
        new.iter().for_each(|new| patch.write_with(|writer| writer.document(new)));
    }
    Ok(patch.out)
}

impl<'a> Patch<'a> {
    fn copy(&mut self, range: Range<usize>) {
        let mut text = &self.text[range];
        // A comment or spaces must not become part of a new block scalar above them.
        while let Some(limit) = self.open_block.filter(|_| !text.is_empty()) {
            let indent = lines::indent(text);
            text = &text[if indent >= limit { indent + 1 - limit } else { 0 }..];
            if !lines::rest(text, 0).trim_ascii().is_empty() {
                self.open_block = None;
                break;
            }
            let (blank, rest) = text.split_at(lines::after(text, 0));
            self.out.push_str(blank);
            text = rest;
        }
        self.out.push_str(text);
    }

    fn copy_to(&mut self, end: usize) {
        self.copy(self.at..end.max(self.at));
        self.at = end.max(self.at);
    }

    fn write(&mut self, text: &str) {
        self.open_block = self.open_block.filter(|_| text.trim_matches('\n').is_empty());
        self.out.push_str(&text.replace('\n', self.ending));
    }

    fn write_with(&mut self, write: impl FnOnce(&mut Writer)) {
        let mut writer = Writer::new(self.layout.style);
        write(&mut writer);
        self.write(&writer.text);
        self.open_block = writer.open_block;
    }

    /// Deals with the text up to some point in or after `member`. The caller copies the rest.
    fn value(&mut self, member: &Member, old: &Value, new: &Value, context: Context) -> Outcome {
        let node = &member.value;
        let is_in_place = |origins: &Origins| origins.iter().enumerate().all(|(index, origin)| *origin == Some(index));
        if old == new && context.origins.is_none_or(is_in_place) {
            return Ok(());
        }
        if matches!(node.form, Form::Alias) {
            return Err(problem(node.start, "this value comes from an alias", "write it out here, then edit it"));
        }
        self.check_unaliased(node)?;
        let is_alike = !is_scalar(old) && !is_scalar(new) && old.is_array() == new.is_array();
        let (was_empty, is_empty) = (node.members.is_empty(), members(new).next().is_none());
        match node.form {
            Form::Block if is_alike && (!is_empty || member.key.is_some()) => {
                if is_empty {
                    self.copy_to(self.after_properties(member));
                    self.write(&format!(" {}", brackets(new).concat()));
                }
                let pairing = Pairing::new(self, node, old, new, context)?;
                self.stacked(member, &pairing, context)
            }
            Form::Flow if is_alike && !was_empty => {
                let pairing = Pairing::new(self, node, old, new, context)?;
                let context = Context { is_in_flow: true, ..context };
                match self.is_stacked(node) && (!is_empty || self.first_comment(node).is_some()) {
                    true => self.stacked(member, &pairing, context),
                    false => self.inline(node, &pairing, context),
                }
            }
            _ => self.replace(member, old, new, context),
        }
    }

    /// The end of the member's mark, anchor and tag.
    fn after_properties(&self, member: &Member) -> usize {
        let mut end = member.mark;
        loop {
            let next = lines::next_token(self.text, end);
            if next >= member.value.start {
                return end;
            }
            end = next + self.text[next..member.value.start].split_ascii_whitespace().next().map_or(1, str::len);
        }
    }

    fn check_unaliased(&self, node: &Node) -> Outcome {
        if !self.layout.aliased.contains(&node.anchor) {
            return Ok(());
        }
        let cause = "an alias or a merge key repeats this value elsewhere, so the edit would reach further than meant";
        Err(problem(node.start, cause, "write the value out where it is repeated, then edit it"))
    }

    fn check_removable(&self, node: &Node) -> Outcome {
        self.check_unaliased(node)?;
        node.members.iter().try_for_each(|member| self.check_removable(&member.value))
    }

    /// The offset of the first comment between the start and the end of a collection.
    fn first_comment(&self, node: &Node) -> Option<usize> {
        let within = |start: usize, end: usize| Some(start + self.text.get(start..end)?.find('#')?);
        let mut at = node.start;
        for member in &node.members {
            let found = within(at, member.start).or_else(|| within(member.mark, member.value.start));
            if let Some(found) = found.or_else(|| self.first_comment(&member.value)) {
                return Some(found);
            }
            at = member.value.end;
        }
        within(at, node.end).filter(|_| matches!(node.form, Form::Flow))
    }

    fn remove_document(&mut self, Document { marker, root }: &Document) -> Outcome {
        self.check_removable(&root.value)?;
        let start = lines::with_comments_above(self.text, self.at, root.value.start);
        if let Some(marker) =
            marker.filter(|&marker| marker < start && lines::rest(self.text, marker).trim_end() == "---")
        {
            self.copy_to(marker);
            self.at = lines::after(self.text, marker);
        }
        self.copy_to(start);
        self.at = lines::with_comments_below(self.text, root.value.end, 0);
        Ok(())
    }
}
