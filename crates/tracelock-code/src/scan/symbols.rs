//! The definition that a tag belongs to.

use tracelock_core::annotation::TaggedTest;

use super::lexer::{line_end, line_start};
use super::outline::{Definition, Item, Outline, Part, Role};
use super::plain;

/// How far below a comment its definition may start.
const LINES_BELOW: usize = 7;

#[derive(Default)]
pub struct Binding {
    pub symbol: Option<String>,
    pub test: Option<TaggedTest>,
}

impl From<Option<Definition>> for Binding {
    fn from(definition: Option<Definition>) -> Self {
        Self { symbol: definition.map(|it| it.symbol), test: None }
    }
}

/// For a tag from `start` to `end` that stands before, or at the end of, the first line of its definition.
pub fn next(text: &str, outline: &Outline, start: usize, end: usize) -> Binding {
    let line = line_start(text.as_bytes(), start);
    let (from, reach) = match outline.at(start).next() {
        Some(Item { part: Part::Docstring, range, .. }) => match outline.at(start).find(|it| it.definition().is_some())
        {
            Some(owner) => return bind(outline, owner),
            None => (range.end, LINES_BELOW),
        },
        Some(Item { part: Part::Comment, range, .. }) if text[line..range.start.max(line)].trim().is_empty() => {
            (start, LINES_BELOW)
        }
        _ if outline.at(start).any(|it| matches!(it.part, Part::Attribute)) => (start, usize::MAX),
        _ => (line + text[line..].len() - text[line..].trim_start().len(), LINES_BELOW),
    };
    let is_near = |&code: &usize| text[end.min(code)..code].matches('\n').count() <= reach;
    let Some(code) = next_code(text, outline, from, reach == usize::MAX).filter(is_near) else {
        return Binding::default();
    };
    let rest_of_line = code..line_end(text.as_bytes(), code);
    // Some grammars count the attributes as part of the definition.
    let decorated = || outline.at(from).skip_while(|it| !matches!(it.part, Part::Attribute)).nth(1);
    let decorated = || decorated().filter(|it| it.range.start >= line_start(text.as_bytes(), from));
    let starting = outline.starting_in(from.min(code)..rest_of_line.end).filter(|it| it.range.end > code);
    match starting.chain(decorated()).find(|it| it.definition().is_some()) {
        Some(item) => bind(outline, item),
        None if outline.has_errors || outline.at(code).any(|it| matches!(it.part, Part::Macro)) => {
            plain::definition(&text[code..]).into()
        }
        None => Binding::default(),
    }
}

/// The first code from `at` on that is no comment or attribute, unless a blank line comes first.
fn next_code(text: &str, outline: &Outline, mut at: usize, passes_blanks: bool) -> Option<usize> {
    loop {
        let code = text.len() - text[at..].trim_start().len();
        // Some comments take their line break with them.
        let gap = &text[at - usize::from(text[..at].ends_with('\n'))..code];
        if code == text.len() || (!passes_blanks && gap.matches('\n').count() > 1) {
            return None;
        }
        let passed = outline.at(code).take_while(|it| it.definition().is_none());
        match passed.filter(|it| matches!(it.part, Part::Comment | Part::Attribute)).last() {
            Some(item) => at = item.range.end,
            None => return Some(code),
        }
    }
}

/// As [`next`], in a language without a grammar.
pub fn next_in_plain(text: &str, start: usize, end: usize) -> Binding {
    let own = &text[line_start(text.as_bytes(), start)..];
    let is_passed = |line: &str| plain::is_comment(line) || plain::is_attribute(line);
    if !is_passed(own) {
        return plain::definition(own).into();
    }
    text[end..].lines().skip(1).take(LINES_BELOW).find(|line| !is_passed(line)).and_then(plain::definition).into()
}

/// For a tag in the body of its definition.
pub fn enclosing(text: &str, outline: &Outline, start: usize) -> Binding {
    let is_function =
        |item: &Item| item.definition().is_some_and(|it| matches!(it.role, Role::Function | Role::Test(_)));
    let innermost = outline.at(start).find(|it| it.definition().is_some());
    match innermost {
        Some(item) if is_function(item) => {
            let mut between = outline.at(start).take_while(|it| it.definition().is_none());
            let is_direct = !between.any(|it| matches!(it.part, Part::Closure));
            let binding = bind(outline, item);
            Binding { test: binding.test.filter(|_| is_direct), ..binding }
        }
        _ => {
            let bound = outline.at(start).find(|it| it.definition().is_some() || matches!(it.part, Part::Macro));
            let floor = bound.map_or(0, |it| line_start(text.as_bytes(), it.range.start));
            plain::definition_above(text, floor, start).into()
        }
    }
}

fn bind(outline: &Outline, item: &Item) -> Binding {
    Binding { symbol: item.definition().map(|it| it.symbol.clone()), test: outline.test(item) }
}
