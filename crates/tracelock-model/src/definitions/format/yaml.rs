//! YAML in block style. The parser gives the structure; scalars, and the comments between them, are copied.

use std::iter::Peekable;

use granit_parser::{Event, Parser, ScalarStyle, Span};

use super::lines::Lines;
use crate::definitions::rewrite;

const STEP: usize = 2;

/// `text` has been read before, so its nesting is within limits.
pub(super) fn format(text: &str) -> Option<String> {
    let events: Vec<_> = Parser::new_from_str(text).collect::<Result<_, _>>().ok()?;
    let events = events.into_iter().peekable();
    let mut writer = Writer { text, events, at: 0, properties: Vec::new(), lines: Lines::default() };
    while let Some((event, _)) = writer.events.peek() {
        match event.is_node() {
            true => writer.node(0, true)?,
            false => _ = writer.events.next(),
        }
    }
    writer.skip_to(text.len())?;
    Some(writer.lines.finish())
}

struct Writer<'t> {
    text: &'t str,
    events: Peekable<std::vec::IntoIter<(Event<'t>, Span)>>,
    /// How much of the text is dealt with.
    at: usize,
    /// The anchor and the tag of the next node.
    properties: Vec<&'t str>,
    lines: Lines,
}

impl Writer<'_> {
    /// `indent` is that of the node's further lines. A root has no line yet; any other node continues the open one.
    fn node(&mut self, indent: usize, is_root: bool) -> Option<()> {
        self.approach()?;
        let (event, span) = self.events.next()?;
        let is_filled = self.events.peek().is_some_and(|(next, _)| next.is_node());
        let is_collection = matches!(event, Event::MappingStart { .. } | Event::SequenceStart { .. });
        let starts_own_lines = self.properties.is_empty() && is_collection && is_filled;
        if is_root && !starts_own_lines {
            if self.properties.is_empty() && is_omitted(&event) {
                return Some(());
            }
            self.lines.start(0);
        }
        self.properties.drain(..).for_each(|property| self.lines.word(property));
        match event {
            _ if is_omitted(&event) => {}
            Event::Scalar { value, style, .. } => self.scalar(span, style, &value, indent.max(STEP))?,
            Event::MappingStart { .. } if is_filled => self.mapping(indent)?,
            Event::SequenceStart { style, .. } if is_filled => {
                self.list(indent, matches!(style, granit_parser::StructureStyle::Block))?;
            }
            Event::MappingStart { .. } => self.lines.word("{}"),
            Event::SequenceStart { .. } => self.lines.word("[]"),
            _ => {
                let alias = span.byte_range()?;
                self.at = alias.end;
                self.lines.word(self.text.get(alias)?);
            }
        }
        if is_collection {
            self.events.next();
        }
        Some(())
    }

    fn mapping(&mut self, indent: usize) -> Option<()> {
        while let Some(is_alias) = self.events.peek().filter(|(e, _)| e.is_node()).map(|(key, _)| key.is_alias()) {
            self.approach()?;
            self.lines.start(indent);
            self.node(indent + STEP, false)?;
            // A colon could be part of an alias's name.
            self.lines.attach(if is_alias { " :" } else { ":" });
            self.node(indent + STEP, false)?;
        }
        Some(())
    }

    fn list(&mut self, indent: usize, has_dashes: bool) -> Option<()> {
        while self.events.peek()?.0.is_node() {
            if has_dashes {
                self.skip_to(self.text.len())?;
                self.at += usize::from(self.text.get(self.at..)?.starts_with('-'));
            } else {
                self.approach()?;
            }
            self.lines.start(indent);
            self.lines.word("-");
            self.node(indent + STEP, false)?;
        }
        Some(())
    }

    fn scalar(&mut self, span: Span, style: ScalarStyle, value: &str, indent: usize) -> Option<()> {
        let range = rewrite::scalar_range(self.text, self.at, span, style)?;
        self.at = range.end;
        let written = self.text.get(range)?;
        if rewrite::is_block(style) {
            return self.block_scalar(written, value, indent);
        }
        let mut lines = written.lines();
        self.lines.word(lines.next()?);
        for line in lines.map(|line| line.trim_start_matches([' ', '\t'])) {
            self.lines.attach(&format!("\n{}{line}", " ".repeat(if line.is_empty() { 0 } else { indent })));
        }
        Some(())
    }

    fn block_scalar(&mut self, written: &str, value: &str, indent: usize) -> Option<()> {
        let (header, body) = written.split_once('\n').unwrap_or((written, ""));
        let (marks, comment) = header.split_at(header.find('#').unwrap_or(header.len()));
        // A digit gives the indentation, which is about to change.
        self.lines.word(&marks.trim_end().replace(|c: char| c.is_ascii_digit(), &STEP.to_string()));
        if !comment.is_empty() {
            self.lines.comment(comment.trim_end(), true);
        }
        let margin = |text: &str| {
            let first = text.lines().find(|line| !line.trim_ascii().is_empty()).unwrap_or_default();
            first.len() - first.trim_start_matches(' ').len()
        };
        let old = margin(body).saturating_sub(margin(value));
        body.lines().for_each(|line| self.lines.body_line(indent, line.get(old..).unwrap_or_default()));
        // With `+`, the blank lines that follow belong to the value.
        while marks.contains('+')
            && let Some((_, rest)) = self.text.get(self.at..)?.split_once('\n')
            && let Some((blank, _)) = rest.split_once('\n').filter(|(line, _)| line.trim_ascii().is_empty())
        {
            self.lines.body_line(indent, "");
            self.at = self.text.len() - rest.len() + blank.len();
        }
        Some(())
    }

    /// Deals with all that precedes the next node.
    fn approach(&mut self) -> Option<()> {
        let (event, span) = self.events.peek()?;
        let start = span.start.byte_offset()?;
        if !is_omitted(event) {
            return self.skip_to(start);
        }
        // Where nothing is written, only an anchor or a tag tells how far to go.
        let count = usize::from(event.anchor_id().is_some()) + usize::from(event.tag().is_some());
        while self.properties.len() < count && self.skip_one()? {}
        Some(())
    }

    fn skip_to(&mut self, end: usize) -> Option<()> {
        while self.at < end && self.skip_one()? {}
        Some(())
    }

    /// Passes one thing that the parser does not report. Stops at a list's dash and a block scalar's header.
    fn skip_one(&mut self) -> Option<bool> {
        let (before, rest) = self.text.split_at_checked(self.at)?;
        let until = |stops: &[char]| rest.split(stops).next().unwrap_or_default();
        let is_line_start = before.is_empty() || before.ends_with('\n');
        let passed = match rest.chars().next() {
            Some(' ' | '\t' | '\r' | '\n') => {
                let space = &rest[..rest.len() - rest.trim_ascii_start().len()];
                if space.matches('\n').count() > 1 {
                    self.lines.blank();
                }
                space
            }
            Some('#') => {
                let is_trailing = before.trim_end_matches([' ', '\t']).ends_with(|c| c != '\n');
                let comment = until(&['\r', '\n']);
                self.lines.comment(comment.trim_end(), is_trailing);
                comment
            }
            Some('&' | '!') => {
                let stops = [' ', '\t', '\r', '\n', ',', '[', ']', '{', '}'];
                let property = until(if rest.starts_with("!<") { &stops[..4] } else { &stops });
                self.properties.push(property);
                property
            }
            Some(first) if is_line_start && ["---", "...", "%"].iter().any(|marker| rest.starts_with(marker)) => {
                let marker = if first == '%' { until(&['\r', '\n']) } else { &rest[..3] };
                self.lines.start(0);
                self.lines.word(marker.trim_end());
                marker
            }
            Some(':' | ',' | '?' | '[' | ']' | '{' | '}') => &rest[..1],
            _ => "",
        };
        self.at += passed.len();
        Some(!passed.is_empty())
    }
}

/// A value that is left out, as in `key:`.
fn is_omitted(event: &Event) -> bool {
    matches!(event, Event::Scalar { style: ScalarStyle::Plain { implicit: true, .. }, .. })
}
