//! Values that have no text yet, in the style of the file that they join.

use serde_json::Value;

use super::layout::{Document, Form, Member};
use super::lines;
use super::scalar::{self, Quotes, WIDTH};

/// YAML looks no further for the colon after a key.
const LONGEST_IMPLICIT_KEY: usize = 1000;

/// A document in block style, with lists of short scalars in flow style. Only text with line breaks spans lines.
pub fn to_yaml(value: &Value) -> String {
    let mut writer = Writer::new(Style { folds: false, ..Style::default() });
    writer.document(value);
    writer.text
}

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub is_json: bool,
    /// How much further than its key a mapping is indented, and a list.
    pub step: usize,
    pub list_step: usize,
    /// What lines are indented with.
    pub fill: char,
    /// What follows a comma or a colon.
    pub space: &'static str,
    /// Whether long text is folded.
    pub folds: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self { is_json: false, step: 2, list_step: 2, fill: ' ', space: " ", folds: true }
    }
}

impl Style {
    pub fn of_yaml(text: &str, documents: &[Document]) -> Self {
        let first = |is_mapping| documents.iter().find_map(|document| first_step(text, &document.root, is_mapping));
        let (step, list_step) = (first(true), first(false));
        let step = step.or(list_step).filter(|&step| step > 0).unwrap_or(2);
        Self { step, list_step: list_step.unwrap_or(step), ..Self::default() }
    }

    pub fn of_json(text: &str, documents: &[Document]) -> Self {
        let style = Self { is_json: true, ..Self::default() };
        let Some(first) = documents.first().and_then(|document| document.root.value.members.first()) else {
            return style;
        };
        if !lines::is_first_on_line(text, first.start) {
            return Self { space: if text[..first.value.start].ends_with(':') { "" } else { " " }, ..style };
        }
        let fill = if text[..first.start].ends_with('\t') { '\t' } else { ' ' };
        Self { step: lines::column(text, first.start), fill, ..style }
    }
}

/// How much further than its key the first block mapping, or list, is indented.
fn first_step(text: &str, member: &Member, is_mapping: bool) -> Option<usize> {
    let first = member.value.members.first().filter(|_| matches!(member.value.form, Form::Block))?;
    if member.key.is_some() && first.key.is_some() == is_mapping {
        return lines::column(text, first.start).checked_sub(lines::column(text, member.start));
    }
    member.value.members.iter().find_map(|member| first_step(text, member, is_mapping))
}

pub(super) fn is_scalar(value: &Value) -> bool {
    !value.is_array() && !value.is_object()
}

/// The entries of a mapping, or the items of a list.
pub(super) fn members(value: &Value) -> impl Iterator<Item = (Option<&str>, &Value)> {
    let entries = value.as_object().into_iter().flatten().map(|(key, value)| (Some(key.as_str()), value));
    entries.chain(value.as_array().into_iter().flatten().map(|item| (None, item)))
}

pub(super) fn brackets(value: &Value) -> [&'static str; 2] {
    if value.is_object() { ["{", "}"] } else { ["[", "]"] }
}

/// Its lines end in LF.
pub(super) struct Writer {
    style: Style,
    pub text: String,
    /// For text that is not a key.
    pub quotes: Quotes,
    /// The indentation of the block scalar that the text ends in.
    pub open_block: Option<usize>,
}

impl Writer {
    pub fn new(style: Style) -> Self {
        Self { style, text: String::new(), quotes: Quotes::default(), open_block: None }
    }

    fn indent(&mut self, column: usize) {
        self.text.extend(std::iter::repeat_n(self.style.fill, column));
    }

    pub fn document(&mut self, value: &Value) {
        if self.style.is_json || members(value).next().is_none() {
            self.flow(value, Some(0));
            return self.text.push('\n');
        }
        members(value).for_each(|(key, value)| self.member(key, value, 0));
    }

    /// The lines of an entry or an item in block style, where the first is indented already.
    pub fn member(&mut self, key: Option<&str>, value: &Value, column: usize) {
        match key.map(|key| scalar::on_one_line(key, Quotes::IfNeeded, false)) {
            None => self.text.push('-'),
            Some(key) if key.len() <= LONGEST_IMPLICIT_KEY => self.text.extend([&key, ":"]),
            Some(key) => self.text.extend(["? ", &key, "\n", &" ".repeat(column), ":"]),
        }
        self.after_mark(value, column, key.is_some());
    }

    /// What follows the `:` or the `-` of a member at `column`.
    pub fn after_mark(&mut self, value: &Value, column: usize, has_key: bool) {
        self.open_block = None;
        self.text.push(' ');
        let step = if value.is_array() { self.style.list_step } else { self.style.step };
        let inner = column + if has_key { step } else { 2 };
        if let Value::String(text) = value {
            let has_breaks = text.contains('\n');
            let folds = !has_breaks && has_key && self.style.folds && scalar::is_long(text);
            if !((has_breaks || folds) && self.block_scalar(text, folds, inner)) {
                self.text.extend([&scalar::on_one_line(text, self.quotes, false), "\n"]);
            }
        } else if members(value).next().is_none() {
            self.flow(value, None);
            self.text.push('\n');
        } else if !self.short_list(value, column) {
            for (index, (key, value)) in members(value).enumerate() {
                if index == 0 && has_key {
                    self.text.pop();
                    self.text.push('\n');
                }
                self.indent(if index > 0 || has_key { inner } else { 0 });
                self.member(key, value, inner);
            }
        }
    }

    /// Writes `value` on the rest of the line if it is a list of scalars that fits there.
    fn short_list(&mut self, value: &Value, column: usize) -> bool {
        let width = |item: &Value| match item {
            Value::String(text) => (!text.contains('\n')).then_some(text.len() + 2),
            _ => is_scalar(item).then_some(6),
        };
        let total = value.as_array().and_then(|items| items.iter().map(width).sum::<Option<usize>>());
        // The rest is left for the key.
        let fits = total.is_some_and(|total| column + total <= WIDTH * 4 / 5);
        if fits {
            self.flow(value, None);
            self.text.push('\n');
        }
        fits
    }

    /// Says whether a block scalar can hold `text`.
    pub fn block_scalar(&mut self, text: &str, folds: bool, indent: usize) -> bool {
        let Some((header, lines)) = scalar::as_block(text, folds, indent) else { return false };
        self.text.extend([header, "\n"]);
        for line in lines {
            self.indent(if line.is_empty() { 0 } else { indent });
            self.text.extend([line, "\n"]);
        }
        self.open_block = Some(indent);
        true
    }

    /// JSON has a line for each member if there is the `indent` of the line that it starts on.
    pub fn flow(&mut self, value: &Value, indent: Option<usize>) {
        match value {
            Value::String(text) if !self.style.is_json => {
                self.text.push_str(&scalar::on_one_line(text, self.quotes, true))
            }
            Value::Array(_) | Value::Object(_) => {
                let indent = indent.filter(|_| self.style.is_json && members(value).next().is_some());
                let inner = indent.map(|indent| indent + self.style.step);
                let [open, close] = brackets(value);
                self.text.push_str(open);
                for (index, (key, value)) in members(value).enumerate() {
                    if index > 0 {
                        self.text.extend([",", if inner.is_none() { self.style.space } else { "" }]);
                    }
                    self.new_line(inner);
                    self.flow_member(key, value, inner);
                }
                self.new_line(indent);
                self.text.push_str(close);
            }
            _ => self.text.push_str(&value.to_string()),
        }
    }

    pub fn flow_member(&mut self, key: Option<&str>, value: &Value, indent: Option<usize>) {
        if let Some(key) = key {
            let is_json = self.style.is_json;
            let key = if is_json {
                Value::from(key).to_string().into()
            } else {
                scalar::on_one_line(key, Quotes::IfNeeded, true)
            };
            self.text.extend([&key, ":", self.style.space]);
        }
        self.flow(value, indent);
    }

    fn new_line(&mut self, indent: Option<usize>) {
        if let Some(indent) = indent {
            self.text.push('\n');
            self.indent(indent);
        }
    }
}
