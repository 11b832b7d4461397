//! A file as people save it, around the YAML or JSON that is edited.

use std::borrow::Cow;

use serde_json::Value;
use tracelock_input::tree::{Problem, Tree};

use super::data::{self, Scalars};
use super::entities::Intent;
use super::layout::Layout;
use super::{markdown, patch, problem};
use crate::definitions::rewrite::{has_extension, line_ending};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Yaml,
    Json,
    Markdown,
}

impl Syntax {
    pub fn of(path: &str) -> Self {
        match () {
            _ if crate::markdown::is_markdown(path) => Self::Markdown,
            _ if has_extension(path, &["json"]) => Self::Json,
            _ => Self::Yaml,
        }
    }
}

pub(super) struct File<'t> {
    pub syntax: Syntax,
    byte_order_mark: &'t str,
    /// The YAML or JSON. Its last line has an ending, so that it is like any other.
    data: Cow<'t, str>,
    /// The line that closes front matter.
    fence: &'t str,
    pub body: &'t str,
}

impl<'t> File<'t> {
    pub fn new(whole: &'t str, syntax: Syntax) -> Result<Self, Problem> {
        let text = whole.strip_prefix('\u{feff}').unwrap_or(whole);
        let (end, body) = if syntax == Syntax::Markdown { markdown::split(text)? } else { (text.len(), text.len()) };
        let mut data = Cow::Borrowed(&text[..end]);
        // The parser would stop at a NUL, and break the line at a carriage return.
        let is_stray = |at: &usize| !data[*at..].starts_with("\r\n");
        if let Some(at) = memchr::memchr2_iter(0, b'\r', data.as_bytes()).find(is_stray) {
            let fix = "remove it, and save the file with LF or CRLF line endings";
            return Err(problem(at, "a file with a NUL or a lone carriage return cannot be edited", fix));
        }
        if !data.is_empty() && !data.ends_with('\n') {
            data.to_mut().push_str(line_ending(text));
        }
        let byte_order_mark = &whole[..whole.len() - text.len()];
        Ok(Self { syntax, byte_order_mark, data, fence: &text[end..body], body: &text[body..] })
    }

    /// What is not fully understood is not edited.
    pub fn tree(&self) -> Result<Tree<'_>, Problem> {
        let (tree, problems) = Tree::from_yaml(&self.data);
        problems.into_iter().next().map_or(Ok(tree), Err)
    }

    /// A file that is JSON stays so, whatever its name.
    pub fn is_json(&self) -> bool {
        match self.data.trim_start().chars().next() {
            None => self.syntax == Syntax::Json,
            Some('{' | '[') => Tree::from_json_outline(&self.data).is_ok(),
            Some(_) => false,
        }
    }

    /// The text that holds `intent`. `old` is the data of `tree`.
    pub fn rewrite(&self, tree: &Tree, old: &[Value], intent: &Intent, scalars: Scalars) -> Result<String, Problem> {
        let is_json = self.is_json();
        if (is_json || self.syntax == Syntax::Markdown) && matches!(intent.documents[..], [None]) {
            return Ok(String::new());
        }
        let layout = if is_json { Layout::of_json(&self.data, tree) } else { Layout::of_yaml(&self.data) };
        let layout = layout.filter(|layout| layout.documents.len() == old.len()).ok_or_else(|| unsafe_edit(0))?;
        let ending = line_ending(&self.data);
        let mut text = patch::documents(&self.data, &layout, old, intent, scalars)?;
        if matches!(self.data, Cow::Owned(_)) && text.ends_with('\n') {
            text.truncate(text.len() - if text.ends_with("\r\n") { 2 } else { 1 });
        }
        text.insert_str(0, self.byte_order_mark);
        let body = markdown::body_to_write(self.body, intent.body.as_deref(), ending);
        let is_fence_open = !body.is_empty() && !self.fence.ends_with('\n');
        text.extend([self.fence, if is_fence_open { ending } else { "" }, &body]);
        self.check(&text, intent, &body, scalars).map_err(|offset| unsafe_edit(self.near(&text, offset)))?;
        Ok(text)
    }

    /// Fails with the offset in `text` at which it departs from `intent`.
    fn check(&self, text: &str, intent: &Intent, body: &str, scalars: Scalars) -> Result<(), u32> {
        let written = File::new(text, self.syntax).map_err(|problem| problem.offset)?;
        let tree = written.tree().map_err(|problem| problem.offset)?;
        // Broken JSON may still be YAML.
        if self.is_json() && !written.data.trim().is_empty() && !written.is_json() {
            return Err(0);
        }
        let meant = || intent.documents.iter().flatten();
        if tree.documents().count() != meant().count() || written.body != body {
            return Err(0);
        }
        tree.documents()
            .zip(meant())
            .find_map(|(node, meant)| data::difference(node, meant, scalars))
            .map_or(Ok(()), Err)
    }

    /// The start of the line that has the number of the one at `offset` in `new`.
    fn near(&self, new: &str, offset: u32) -> usize {
        let line = new.bytes().take(offset as usize).filter(|&byte| byte == b'\n').count();
        self.data.match_indices('\n').take(line).last().map_or(0, |(at, _)| at + 1)
    }
}

fn unsafe_edit(offset: usize) -> Problem {
    let cause = "as the file is laid out near here, it would not hold the intended data after the edit";
    problem(offset, cause, "make this change in a text editor")
}
