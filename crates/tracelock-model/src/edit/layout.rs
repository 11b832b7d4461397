//! Where each value is written. The parser tells that of scalars; the punctuation between them is found here.

use std::borrow::Cow;
use std::iter::Peekable;

use foldhash::HashSet;
use granit_parser::{Event, Parser, ScalarStyle, Span, StructureStyle};
use tracelock_input::tree::{self, Tree};

use super::lines;
use super::write::Style;
use crate::definitions::rewrite;

pub(super) struct Layout<'t> {
    /// Those that are not empty.
    pub documents: Vec<Document<'t>>,
    /// The anchors that an alias refers to.
    pub aliased: HashSet<usize>,
    pub style: Style,
}

pub(super) struct Document<'t> {
    /// The offset of its `---`.
    pub marker: Option<usize>,
    pub root: Member<'t>,
}

/// An entry of a mapping, an item of a list, or the root of a document.
pub(super) struct Member<'t> {
    pub start: usize,
    pub key: Option<Cow<'t, str>>,
    /// The offset after its `:` or `-`.
    pub mark: usize,
    pub value: Node<'t>,
}

pub(super) struct Node<'t> {
    /// After its anchor and its tag.
    pub start: usize,
    pub end: usize,
    pub anchor: usize,
    pub form: Form,
    pub members: Vec<Member<'t>>,
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Scalar(ScalarStyle),
    /// A scalar in JSON.
    Literal,
    Alias,
    Block,
    Flow,
    /// A mapping without braces, as in `[a: b]`.
    Pair,
}

impl<'t> Layout<'t> {
    /// `text` has been read before, so its nesting is within limits.
    pub fn of_yaml(text: &'t str) -> Option<Self> {
        let events = Parser::new_from_str(text).map_while(Result::ok).peekable();
        let mut reader = Reader { text, events, at: 0, aliased: HashSet::default() };
        let (mut documents, mut marker) = (Vec::new(), None);
        while let Some((event, span)) = reader.events.peek() {
            if event.is_node() {
                let is_null = matches!(event, Event::Scalar { value, style, .. }
                    if style.is_plain() && matches!(&**value, "" | "~" | "null" | "Null" | "NULL"));
                let root = reader.member(false, "")?;
                documents.extend((!is_null).then_some(Document { marker, root }));
                continue;
            }
            let range = span.byte_range()?;
            match event {
                Event::DocumentStart { explicit: true, .. } => (marker, reader.at) = (Some(range.start), range.end),
                Event::DocumentEnd { .. } => {
                    marker = None;
                    reader.take("...");
                }
                _ => {}
            }
            reader.events.next();
        }
        Some(Self { style: Style::of_yaml(text, &documents), documents, aliased: reader.aliased })
    }

    /// Not all JSON gets through the YAML parser.
    pub fn of_json(text: &'t str, tree: &'t Tree) -> Option<Self> {
        let document = |node| Some(Document { marker: None, root: json_member(text, None, node)? });
        let documents: Vec<_> = tree.documents().map(document).collect::<Option<_>>()?;
        Some(Self { style: Style::of_json(text, &documents), documents, aliased: HashSet::default() })
    }
}

fn json_member<'t>(text: &str, key: Option<(&'t str, u32)>, node: tree::Node<'t>) -> Option<Member<'t>> {
    let members: Option<Vec<_>> = match (node.entries(), node.items()) {
        (Some(entries), _) => {
            entries.iter().map(|it| json_member(text, Some((it.key, it.key_offset)), it.value)).collect()
        }
        (_, items) => items.into_iter().flatten().map(|item| json_member(text, None, item)).collect(),
    };
    let (start, members) = (node.offset() as usize, members?);
    let (form, end) = if text[start..].starts_with(['{', '[']) {
        (Form::Flow, lines::next_token(text, members.last().map_or(start + 1, |last| last.value.end)) + 1)
    } else {
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<serde_json::Value>();
        values.next()?.ok()?;
        (Form::Literal, start + values.byte_offset())
    };
    let value = Node { start, end, anchor: 0, form, members };
    Some(Member {
        start: key.map_or(start, |key| key.1 as usize),
        key: key.map(|key| key.0.into()),
        mark: start,
        value,
    })
}

struct Reader<'t, Events: Iterator> {
    text: &'t str,
    events: Peekable<Events>,
    /// The end of the last token.
    at: usize,
    aliased: HashSet<usize>,
}

impl<'t, Events: Iterator<Item = (Event<'t>, Span)>> Reader<'t, Events> {
    fn next_token(&self) -> usize {
        lines::next_token(self.text, self.at)
    }

    /// Passes `token` if it comes next.
    fn take(&mut self, token: &str) -> bool {
        let start = self.next_token();
        let is_next = self.text[start..].starts_with(token);
        if is_next {
            self.at = start + token.len();
        }
        is_next
    }

    fn member(&mut self, has_key: bool, dash: &str) -> Option<Member<'t>> {
        let (start, mut key) = (self.next_token(), None);
        if has_key {
            if self.text[start..].strip_prefix('?').is_some_and(|rest| rest.starts_with(char::is_whitespace)) {
                self.take("?");
            }
            let Event::Scalar { value, .. } = &self.events.peek()?.0 else { return None };
            key = Some(value.clone());
            self.node()?;
        }
        self.take(if has_key { ":" } else { dash });
        Some(Member { start, key, mark: self.at, value: self.node()? })
    }

    fn node(&mut self) -> Option<Node<'t>> {
        let (event, span) = self.events.next()?;
        let anchor = event.anchor_id().filter(|_| !event.is_alias());
        for _ in 0..usize::from(anchor.is_some()) + usize::from(event.tag().is_some()) {
            let rest = &self.text[self.next_token()..];
            let stops = if rest.starts_with("!<") { " \t\r\n" } else { " \t\r\n,[]{}" };
            self.take(rest.split(|c| stops.contains(c)).next()?);
        }
        let (form, range, members) = match event {
            Event::Scalar { style: style @ ScalarStyle::Plain { implicit: true, .. }, .. } => {
                (Form::Scalar(style), self.at..self.at, Vec::new())
            }
            Event::Scalar { style, .. } => (Form::Scalar(style), self.scalar(span, style)?, Vec::new()),
            Event::Alias { anchor_id, .. } => {
                self.aliased.insert(anchor_id);
                (Form::Alias, span.byte_range()?, Vec::new())
            }
            Event::MappingStart { style, .. } | Event::SequenceStart { style, .. } => {
                let start = self.next_token();
                let (form, members) = self.collection(matches!(event, Event::MappingStart { .. }), style)?;
                (form, start..self.at, members)
            }
            _ => return None,
        };
        self.at = range.end;
        Some(Node { start: range.start, end: range.end, anchor: anchor.unwrap_or_default(), form, members })
    }

    fn scalar(&self, span: Span, style: ScalarStyle) -> Option<std::ops::Range<usize>> {
        let mut range = rewrite::scalar_range(self.text, self.at, span, style)?;
        // With `+`, the blank lines that follow belong to the value.
        if rewrite::is_block(style) && self.text[range.start..].split_ascii_whitespace().next()?.contains('+') {
            let mut next = lines::after(self.text, range.end);
            while next < self.text.len() && lines::rest(self.text, next).trim_ascii().is_empty() {
                range.end = next + lines::rest(self.text, next).len();
                next = lines::after(self.text, next);
            }
        }
        Some(range)
    }

    fn collection(&mut self, is_mapping: bool, style: StructureStyle) -> Option<(Form, Vec<Member<'t>>)> {
        let form = match style {
            StructureStyle::Block => Form::Block,
            _ if self.take(if is_mapping { "{" } else { "[" }) => Form::Flow,
            _ => Form::Pair,
        };
        let mut members = Vec::new();
        while self.events.peek()?.0.is_node() {
            members.push(self.member(is_mapping, if matches!(form, Form::Block) { "-" } else { "" })?);
            if matches!(form, Form::Flow) {
                self.take(",");
            }
        }
        self.events.next();
        (!matches!(form, Form::Flow) || self.take(if is_mapping { "}" } else { "]" })).then_some((form, members))
    }
}
