//! Values that are written anew: scalars, and what changes its kind.

use granit_parser::ScalarStyle;
use serde_json::Value;

use super::pairing::quotes_of;
use super::{Context, Outcome, Patch};
use crate::coverage_lock::plain::needs_no_quotes;
use crate::definitions::rewrite::{can_be_plain, is_block};
use crate::edit::data::Scalars;
use crate::edit::layout::{Form, Member, Node};
use crate::edit::scalar::{self, Quotes};
use crate::edit::write::Writer;
use crate::edit::{align, lines, problem};

impl<'a> Patch<'a> {
    pub(super) fn replace(&mut self, member: &Member, old: &Value, new: &Value, context: Context) -> Outcome {
        let node = &member.value;
        if let (Value::Object(_), Value::Array(items), Some(_)) = (old, new, &member.key)
            && let Some(index) = align::items(std::slice::from_ref(old), items).iter().position(Option::is_some)
            && items[index].as_object().is_some_and(|fields| !fields.is_empty())
        {
            return self.make_list(member, old, items, index, context);
        }
        self.check_removable(node)?;
        if let Some(at) = self.first_comment(node) {
            return Err(problem(at, "the edit would lose this comment", "move it above the value that is replaced"));
        }
        let mut writer = Writer::new(self.layout.style);
        let bare = self.still_bare(node, old, new, context.scalars);
        let is_omitted = node.start == node.end;
        let Some(column) = context.column.filter(|_| !context.is_in_flow) else {
            writer.quotes = quotes_of(node);
            writer.flow(new, context.column);
            self.copy_to(node.start);
            if is_omitted {
                self.write(if self.text[member.start..node.start].contains(':') { " " } else { ": " });
            }
            self.write(bare.unwrap_or(&writer.text));
            self.at = node.end;
            return Ok(());
        };

        let mut comments = String::new();
        if context.is_root {
            self.copy_to(node.start);
            self.write(if lines::is_first_on_line(self.text, node.start) { "" } else { "\n" });
            writer.document(new);
        } else if let (Form::Scalar(style), Value::String(text), false) = (node.form, new, is_omitted) {
            self.copy_to(node.start);
            match bare {
                Some(bare) => writer.text.extend([bare, "\n"]),
                None => self.respell(&mut writer, member, style, text, column),
            }
        } else {
            self.copy_to(member.mark);
            let between = self.text[member.mark..node.start].lines();
            comments.extend(between.filter_map(|line| Some(&line[line.find('#')?..])).flat_map(|it| [" ", it]));
            writer.quotes = if new.is_array() { quotes_of(node) } else { Quotes::IfNeeded };
            writer.after_mark(new, column, member.key.is_some());
        }
        comments.push_str(self.trailing_comment(node));
        writer.text.insert_str(writer.text.find('\n').unwrap_or_default(), &comments);
        self.write(&writer.text);
        (self.at, self.open_block) = (lines::after(self.text, node.end), writer.open_block);
        Ok(())
    }

    /// With the space before it. That of a block scalar follows its header.
    fn trailing_comment(&self, node: &Node) -> &'a str {
        match node.form {
            Form::Scalar(style) if is_block(style) => {
                lines::rest(self.text, node.start).trim_start_matches(|c: char| !c.is_whitespace())
            }
            _ => lines::rest(self.text, node.end),
        }
    }

    /// The new text, if it can do without quotes as the old did, though new text of its kind would get them.
    fn still_bare<'v>(&self, node: &Node, old: &Value, new: &'v Value, scalars: Scalars) -> Option<&'v str> {
        let (written, text) = (&self.text[node.start..node.end], new.as_str().filter(|_| old.is_string())?);
        let is_literal = |text: &str| {
            let literal = serde_json::from_str(text).is_ok_and(|it| matches!(it, Value::Number(_) | Value::Bool(_)));
            literal && text.trim() == text
        };
        let stays_literal = scalars == Scalars::Text && is_literal(written) && is_literal(text);
        let is_plain = matches!(node.form, Form::Scalar(style) if style.is_plain());
        let is_unusual = || !needs_no_quotes(text) && (text.contains(' ') || !needs_no_quotes(written));
        let fits = || !scalar::is_long(text) && !text.contains(tracelock_core::text::is_unprintable);
        (stays_literal || (is_plain && is_unusual() && fits() && can_be_plain(text))).then_some(text)
    }

    /// Writes `text` in the `style` of the member's value if that can hold it.
    fn respell(&self, writer: &mut Writer, member: &Member, style: ScalarStyle, text: &str, column: usize) {
        let written = &self.text[member.value.start..member.value.end];
        let body = written.lines().skip(1).find(|line| !line.trim().is_empty()).filter(|_| is_block(style));
        let indent = body.map_or(column + if member.key.is_some() { self.layout.style.step } else { 2 }, lines::indent);
        let was_long_line = scalar::is_long(written) && !written.contains('\n');
        let folds = match style {
            ScalarStyle::Folded { .. } => Some(true),
            ScalarStyle::Literal { .. } => Some(false),
            ScalarStyle::DoubleQuoted { .. } => None,
            _ if text.contains('\n') => Some(false),
            _ => (style.is_plain() && member.key.is_some() && scalar::is_long(text) && !was_long_line).then_some(true),
        };
        if !folds.is_some_and(|folds| writer.block_scalar(text, folds, indent)) {
            writer.text.extend([&scalar::on_one_line(text, quotes_of(&member.value), false), "\n"]);
        }
    }

    /// A mapping that stood alone becomes the item at `index`, and keeps its layout.
    fn make_list(&mut self, member: &Member, old: &Value, items: &[Value], index: usize, context: Context) -> Outcome {
        let node = &member.value;
        let (before, after) = (&items[..index], &items[index + 1..]);
        if !matches!(node.form, Form::Block) {
            let comma = format!(",{}", self.layout.style.space);
            self.copy_to(node.start);
            self.write("[");
            for item in before {
                self.write_with(|writer| writer.flow(item, None));
                self.write(&comma);
            }
            self.value(member, old, &items[index], Context { is_in_flow: true, ..context })?;
            self.copy_to(node.end);
            for item in after {
                self.write(&comma);
                self.write_with(|writer| writer.flow(item, None));
            }
            self.write("]");
            return Ok(());
        }
        let column = lines::column(self.text, node.start);
        let margin = " ".repeat(column);
        let insert = |patch: &mut Self, item: &Value| {
            patch.write(&margin);
            patch.write_with(|writer| writer.member(None, item, column));
        };
        self.copy_to(lines::after(self.text, self.after_properties(member)));
        before.iter().for_each(|item| insert(self, item));
        let start = self.out.len();
        self.value(member, old, &items[index], context)?;
        self.copy_to(lines::with_comments_below(self.text, node.end, column));
        let mut needs_dash = true;
        for line in self.out.split_off(start).split_inclusive('\n') {
            let content = line.trim_ascii_start();
            match line.strip_prefix(&margin) {
                _ if content.is_empty() || (needs_dash && content.starts_with('#')) => self.out.push_str(line),
                Some(rest) if std::mem::take(&mut needs_dash) => self.out.extend([&margin, "- ", rest]),
                _ => self.out.extend(["  ", line]),
            }
        }
        after.iter().for_each(|item| insert(self, item));
        Ok(())
    }
}
