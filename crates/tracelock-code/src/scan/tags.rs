//! Turns the tags of one file into annotations.

use std::path::Path;

use tracelock_core::Text;
use tracelock_core::annotation::Annotation;
use tracelock_core::source::SourceFile;
use tree_sitter::Parser;

use super::arguments::{self, IsId, PROSE};
use super::forms::{Content, Form, Tag};
use super::languages::{self, Language};
use super::lexer::{Lexer, Token, line_end};
use super::outline::{Outline, Part, Role};
use super::plain;
use super::symbols::{self, Binding};

pub fn annotations(source: &SourceFile, mut tags: Vec<Tag>, parser: &mut Parser, is_id: IsId) -> Vec<Annotation> {
    let language = languages::of(Path::new(&*source.path));
    // Elsewhere, `verifies` is just a word.
    tags.retain(|tag| tag.form != Form::Call || language.is_some_and(|it| it.hooks.contains(&Form::Call)));
    let starts: Vec<usize> = tags.iter().map(|tag| tag.start).collect();
    let parse = |language| Outline::around(&starts, &source.text, language, parser);
    let outline = language.filter(|_| !tags.is_empty()).and_then(parse);
    let file = File { source, text: &source.text, language: language.filter(|_| outline.is_some()), is_id };
    let outline = outline.unwrap_or_default();

    let mut found: Vec<Annotation> = Vec::new();
    // A pattern of the project may match what another form matches too. The built-in form counts.
    let (built_in, own): (Vec<_>, Vec<_>) = tags.iter().partition(|it| matches!(it.content, Content::Arguments(_)));
    let mut taken = std::collections::BTreeMap::new();
    for tag in built_in.into_iter().chain(own) {
        let is_repeat = match &tag.content {
            Content::Captured(ids, _) => taken.range(..ids.end).next_back().is_some_and(|(_, &end)| end > ids.start),
            Content::Arguments(_) => false,
        };
        if !is_repeat && let Some((annotation, end)) = file.annotation(tag, &outline) {
            taken.insert(tag.start, end);
            found.push(annotation);
        }
    }
    found
}

struct File<'a> {
    source: &'a SourceFile,
    text: &'a str,
    language: Option<&'a Language>,
    is_id: IsId<'a>,
}

/// What a tag stands in.
#[derive(Clone, Copy)]
enum Setting {
    Code(Lexer),
    /// A comment, or a file without a grammar, and the offset at which the tag must have ended.
    Prose(usize),
}

impl File<'_> {
    /// The annotation, and the offset at which its tag ends.
    fn annotation(&self, tag: &Tag, outline: &Outline) -> Option<(Annotation, usize)> {
        let setting = self.setting(tag.start, outline)?;
        let (found, end) = match (&tag.content, setting) {
            (Content::Captured(ids, end), _) => (arguments::in_words(&self.text[ids.clone()], self.is_id), *end),
            (&Content::Arguments(open), Setting::Code(lexer)) => self.ids_in_code(tag.form, open, lexer),
            (&Content::Arguments(open), Setting::Prose(limit)) => self.ids_in_prose(tag.form, open, limit),
        };
        let mut ids: Vec<Text> = Vec::new();
        for id in found {
            ids.extend((!ids.contains(&id)).then_some(id));
        }
        let Binding { symbol, test } = self.binding(tag, end, outline);
        // Outside a test, `verifies` may be anyone's function.
        let is_in_test =
            || outline.at(tag.start).filter_map(|it| it.definition()).any(|it| matches!(it.role, Role::Test(_)));
        ids.retain(|id| tag.form != Form::Call || (self.is_id)(id) || is_in_test());
        if ids.is_empty() {
            return None;
        }
        let is_hook = matches!(setting, Setting::Code(_))
            && self.language.is_some_and(|it| it.hooks.contains(&tag.form))
            // A marker that is no decorator by itself, as in `pytest.param`, is for only some of the test's cases.
            && (tag.form != Form::Marker || self.text[tag.start..].starts_with('@'));
        let place = self.source.place(tag.start as u32);
        let annotation = Annotation {
            ids,
            relation: tag.form.relation(&place.file),
            path: Text::from(&*place.file),
            line: place.line,
            column: place.column,
            symbol,
            text: if let Setting::Prose(limit) = setting {
                description(&self.text[end.min(limit)..limit])
            } else {
                None
            },
            test: test.filter(|_| is_hook),
        };
        Some((annotation, end))
    }

    /// `None` in a string.
    fn setting(&self, offset: usize, outline: &Outline) -> Option<Setting> {
        let Some(language) = self.language else { return Some(Setting::Prose(self.text.len())) };
        let Some(item) = outline.at(offset).next() else { return Some(Setting::Code(language.lexer)) };
        match item.part {
            Part::String => None,
            Part::Docstring => Some(Setting::Prose(item.range.end)),
            Part::Comment => Some(Setting::Prose(self.comments_end(item.range.end, outline))),
            Part::Unparsed => {
                let mut at = item.range.start;
                while at <= offset {
                    match (language.lexer)(self.text.as_bytes(), at) {
                        Some((Token::String, end)) if end > offset => return None,
                        Some((Token::Comment, end)) if end > offset => return Some(Setting::Prose(end)),
                        token => at = token.map_or(at + 1, |(_, end)| end),
                    }
                }
                Some(Setting::Code(language.lexer))
            }
            _ => Some(Setting::Code(language.lexer)),
        }
    }

    /// The end of the comments on the lines after the comment that ends at `end`.
    fn comments_end(&self, mut end: usize, outline: &Outline) -> usize {
        for _ in 0..plain::LINES_OF_A_TAG {
            let next = self.text.len() - self.text[end..].trim_start().len();
            match outline.at(next).next().filter(|it| matches!(it.part, Part::Comment)) {
                Some(comment) if self.text[..next].trim_end_matches([' ', '\t']).ends_with('\n') => {
                    end = comment.range.end
                }
                _ => break,
            }
        }
        end
    }

    fn ids_in_code(&self, form: Form, open: usize, lexer: Lexer) -> (Vec<Text>, usize) {
        let (arguments, Some(length)) = arguments::split(&self.text[open..], lexer) else {
            return self.ids_in_prose(form, open, self.text.len());
        };
        let arguments = match form {
            // The first is the test's context, and the third a level.
            Form::Call if !plain::word(&arguments[0]).0.is_empty() => arguments.get(1..2).unwrap_or_default(),
            Form::Call => &[],
            Form::Case => &arguments[1..],
            _ => &arguments,
        };
        (arguments.iter().flat_map(|it| arguments::in_code(it, lexer, self.is_id)).collect(), open + length)
    }

    /// A tag that is never closed ends with its line.
    fn ids_in_prose(&self, form: Form, open: usize, limit: usize) -> (Vec<Text>, usize) {
        let text = &self.text[..limit.max(open + 1)];
        let end = plain::closing_bracket(text, open).map_or_else(|| line_end(text.as_bytes(), open), |close| close + 1);
        let (arguments, _) = arguments::split(&text[open..end], PROSE);
        let arguments = match form {
            Form::Call => &[],
            Form::Case => &arguments[1..],
            _ => &arguments[..],
        };
        (arguments.iter().flat_map(|it| arguments::in_prose(it, self.is_id)).collect(), end)
    }

    fn binding(&self, tag: &Tag, end: usize, outline: &Outline) -> Binding {
        match tag.form {
            Form::Case => match plain::test_macro(&self.text[tag.start..]).map(|it| (it.symbol, it.role)) {
                Some((symbol, Role::Test(test))) => Binding { symbol: Some(symbol), test: Some(test) },
                _ => Binding::default(),
            },
            Form::Macro | Form::Call => symbols::enclosing(self.text, outline, tag.start),
            _ if self.language.is_none() => symbols::next_in_plain(self.text, tag.start, end),
            _ => symbols::next(self.text, outline, tag.start, end),
        }
    }
}

/// What follows a `:` at the start of `rest`, up to the end of the line or of the comment.
fn description(rest: &str) -> Option<String> {
    let line = rest.lines().next()?.trim().strip_prefix(':')?;
    let text = ["*/", "-->", "\"\"\"", "'''"].iter().fold(line, |text, close| text.strip_suffix(close).unwrap_or(text));
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}
