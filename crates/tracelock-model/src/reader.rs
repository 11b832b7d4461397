//! Takes typed values out of a tree, and turns what does not fit into findings.

use tracelock_core::Text;
use tracelock_core::findings::{Finding, Rule, shape};
use tracelock_core::selector::Matcher;
use tracelock_core::source::{Located, Place, SourceFile, Span};
use tracelock_core::suggest::one_of;
use tracelock_core::text::nfc;
use tracelock_input::tree::{Entries, Entry, Node, Problem};

pub struct Reader<'a> {
    source: &'a SourceFile,
    file: u32,
    /// The rule for a value of the wrong form.
    malformed: &'static Rule,
    /// The id of the entity that is being read.
    pub(crate) entity: Text,
    pub findings: Vec<Finding>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a SourceFile, file: u32) -> Self {
        Self { source, file, malformed: &shape::RULE, entity: Text::default(), findings: Vec::new() }
    }

    pub(crate) fn raising(self, malformed: &'static Rule) -> Self {
        Self { malformed, ..self }
    }

    pub(crate) fn span(&self, node: Node) -> Span {
        self.span_at(node.offset())
    }

    pub(crate) fn span_at(&self, offset: u32) -> Span {
        Span { file: self.file, offset }
    }

    /// Whether the file stands for its directory.
    pub(crate) fn is_index(&self) -> bool {
        self.source.path.rsplit('/').next() == Some("_index.md")
    }

    pub(crate) fn raise(
        &mut self,
        rule: &'static Rule,
        offset: u32,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        self.findings.push(rule.raise(message, fix).at(self.source.place(offset)).about(&self.entity));
    }

    pub fn fail(&mut self, offset: u32, message: impl Into<String>, fix: impl Into<String>) {
        self.raise(self.malformed, offset, message, fix);
    }

    pub fn report(&mut self, problems: impl IntoIterator<Item = Problem>) {
        problems.into_iter().for_each(|problem| self.fail(problem.offset, problem.cause, problem.fix));
    }

    fn wrong_form(&mut self, node: Node, what: &str, wanted: &str, fix: &str) {
        self.fail(node.offset(), format!("{what} must be {wanted}, not {}", node.form()), fix);
    }

    /// Reports `entry` as not being one of `allowed`, under the rule for malformed values.
    pub fn unknown_key(&mut self, entry: &Entry, within: &str, allowed: &[&str]) {
        self.fail(entry.key_offset, format!("`{}` is not a key of {within}", entry.key), one_of(entry.key, allowed));
    }

    /// Null counts as an empty mapping.
    pub fn mapping<'n>(&mut self, node: Node<'n>, what: &str) -> Option<Entries<'n>> {
        let entries = if node.is_null() { Some(Entries::new()) } else { node.entries() };
        if entries.is_none() {
            self.wrong_form(node, what, "a mapping", "write `key: value` pairs here");
        }
        entries
    }

    /// A mapping, less the keys that are not `allowed`.
    pub fn closed<'n>(&mut self, node: Node<'n>, what: &str, allowed: &[&str]) -> Entries<'n> {
        let mut entries = self.mapping(node, what).unwrap_or_default();
        entries
            .iter()
            .filter(|entry| !allowed.contains(&entry.key))
            .for_each(|entry| self.unknown_key(entry, what, allowed));
        entries.retain(|entry| allowed.contains(&entry.key));
        entries
    }

    /// Text that is not blank, if the key is there.
    pub(crate) fn optional(&mut self, entries: &[Entry], key: &str) -> Option<Located<Text>> {
        let node = entries.iter().find(|entry| entry.key == key)?.value;
        self.not_blank(node, key)
    }

    fn not_blank(&mut self, node: Node, key: &str) -> Option<Located<Text>> {
        if node.is_null() || node.text().is_some_and(|text| text.trim().is_empty()) {
            self.fail(node.offset(), format!("`{key}` is blank"), "fill it in, or remove it");
        }
        self.located(node, key)
    }

    /// Empty if the mapping `within` lacks it.
    pub fn required(&mut self, within: Node, entries: &[Entry], key: &str) -> Located<Text> {
        if entries.iter().all(|entry| entry.key != key) && (within.is_null() || within.entries().is_some()) {
            self.fail(within.offset(), format!("`{key}` is missing"), "add it");
        }
        self.optional(entries, key).unwrap_or(Located { value: Text::default(), span: self.span(within) })
    }

    /// A list of texts, of which none may be repeated.
    pub(crate) fn distinct(&mut self, node: Node, key: &str) -> Vec<Located<Text>> {
        let mut texts: Vec<_> = self.list(node, key).filter_map(|item| self.not_blank(item, key)).collect();
        let mut seen = foldhash::HashSet::default();
        for repeat in texts.extract_if(.., |text| !seen.insert(text.value.clone())) {
            self.fail(repeat.span.offset, format!("`{key}` has `{}` twice", repeat.value), "keep one");
        }
        texts
    }

    pub fn place(&self, offset: u32) -> Place {
        self.source.place(offset)
    }

    /// Null counts as an empty list.
    pub fn list<'n>(&mut self, node: Node<'n>, key: &str) -> impl Iterator<Item = Node<'n>> + use<'n> {
        if node.items().is_none() && !node.is_null() {
            self.wrong_form(node, &format!("`{key}`"), "a list", "start each item with `- `, or put them in [ ]");
        }
        node.items().into_iter().flatten()
    }

    /// Trimmed text; `None` if there is none.
    pub fn text<'n>(&mut self, node: Node<'n>, key: &str) -> Option<&'n str> {
        if node.text().is_none() && !node.is_null() {
            self.wrong_form(
                node,
                &format!("`{key}`"),
                "text",
                "put it in quotes if it holds `: ` or starts with [ or {",
            );
        }
        node.text().map(str::trim).filter(|text| !text.is_empty())
    }

    pub(crate) fn located(&mut self, node: Node, key: &str) -> Option<Located<Text>> {
        Some(Located { value: nfc(self.text(node, key)?).into(), span: self.span(node) })
    }

    pub(crate) fn number(&mut self, node: Node, key: &str) -> Option<Located<Text>> {
        let text = self.located(node, key)?;
        let is_number = text.value.parse::<f64>().is_ok_and(f64::is_finite);
        if !is_number {
            self.fail(node.offset(), format!("`{key}` must be a number, not `{}`", text.value), "write digits alone");
        }
        is_number.then_some(text)
    }

    pub(crate) fn boolean(&mut self, node: Node, key: &str) -> Option<bool> {
        if node.boolean().is_none() {
            self.fail(
                node.offset(),
                format!("`{key}` must be true or false"),
                "write `true` or `false`, without quotes",
            );
        }
        node.boolean()
    }

    /// The name of a test function.
    pub(crate) fn function(&mut self, node: Node, key: &str) -> Option<Located<Matcher>> {
        let is_text = node.text().is_some() || node.is_null();
        let name = nfc(self.text(node, key).or(is_text.then_some(""))?);
        let refuse = |why| {
            self.fail(node.offset(), format!("\"{name}\" is not a function: {why}"), "write its name, or remove it")
        };
        Some(Located { value: Matcher::function(&name).map_err(refuse).ok()?, span: self.span(node) })
    }

    /// The project's own fields, sorted by name.
    pub(crate) fn custom_fields(&mut self, node: Node, key: &str) -> Vec<(Text, serde_json::Value)> {
        let fields = self.mapping(node, &format!("`{key}`")).unwrap_or_default();
        let mut fields: Vec<(Text, _)> = fields.iter().map(|field| (field.key.into(), field.value.to_json())).collect();
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        fields
    }

    /// A list of names, or one string of them with commas between. A name that is repeated counts once.
    pub(crate) fn names(&mut self, node: Node, key: &str) -> Vec<Located<Text>> {
        let mut names: Vec<Located<Text>> = match node.text() {
            Some(text) => {
                let names = text.split(',').map(str::trim).filter(|name| !name.is_empty());
                names.map(|name| Located { value: nfc(name).into(), span: self.span(node) }).collect()
            }
            None => self.list(node, key).filter_map(|item| self.located(item, key)).collect(),
        };
        if names.len() > 1 {
            let mut seen = std::collections::HashSet::new();
            names.retain(|name| seen.insert(name.value.clone()));
        }
        names
    }

    /// One of the `names` of an enum. Where `off` is one of them, so is YAML's `false`.
    pub(crate) fn choice<T>(
        &mut self,
        node: Node,
        key: &str,
        names: &[&str],
        parse: fn(&str) -> Option<T>,
    ) -> Option<T> {
        let typed = self.text(node, key)?;
        let value =
            parse(if node.boolean() == Some(false) { "off" } else { typed }).or_else(|| parse(&typed.to_lowercase()));
        if value.is_none() {
            self.fail(node.offset(), format!("`{typed}` is not a value of `{key}`"), one_of(typed, names));
        }
        value
    }
}
