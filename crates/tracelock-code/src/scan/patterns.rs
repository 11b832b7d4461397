//! The project's own spellings of a tag: `config.annotation_patterns`.

use fancy_regex::Regex;

use super::Error;
use super::forms::{Content, Form, Tag};
use super::lexer::line_end;
use super::plain::closing_bracket;

pub struct Patterns(Vec<Pattern>);

struct Pattern {
    /// Sees one line at a time.
    line: Regex,
    /// Rules out a whole file at once. Absent if the pattern could tell a line from a file.
    file: Option<Regex>,
}

impl Patterns {
    pub fn new(patterns: &[String]) -> Result<Self, Error> {
        let compile = |pattern: &String| {
            let fail =
                |error: fancy_regex::Error| Error::Pattern { pattern: pattern.clone(), cause: error.to_string() };
            let sees_edges = [r"\A", r"\Z", r"\z", "(?!", "(?<!"].iter().any(|it| pattern.contains(it));
            let file = Regex::new(&format!("(?m){pattern}")).ok().filter(|_| !sees_edges);
            Ok(Pattern { line: Regex::new(pattern).map_err(fail)?, file })
        };
        patterns.iter().map(compile).collect::<Result<_, _>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn may_be_in(&self, text: &str) -> bool {
        self.0.iter().any(|pattern| pattern.may_be_in(text))
    }

    /// Adds the matches in `text`, and puts all tags in order.
    pub fn add_to(&self, tags: &mut Vec<Tag>, text: &str) -> Result<(), String> {
        for pattern in self.0.iter().filter(|pattern| pattern.may_be_in(text)) {
            let mut start = 0;
            while start < text.len() {
                let end = line_end(text.as_bytes(), start);
                let mut found = pattern.matches(text, start, end)?;
                if found.is_empty()
                    && let Some(open) = text[start..end].rfind(['(', '['])
                    && let Some(close) = closing_bracket(text, start + open).filter(|&close| close > end)
                {
                    found = pattern.matches(text, start, line_end(text.as_bytes(), close))?;
                }
                tags.extend(found.into_iter().filter(|tag| tag.start < end));
                start = end + 1;
            }
        }
        tags.sort_by_key(|tag| tag.start);
        Ok(())
    }
}

impl Pattern {
    fn may_be_in(&self, text: &str) -> bool {
        self.file.as_ref().is_none_or(|file| file.is_match(text).unwrap_or(true))
    }

    fn matches(&self, text: &str, start: usize, end: usize) -> Result<Vec<Tag>, String> {
        let mut tags = Vec::new();
        for groups in self.line.captures_iter(&text[start..end]) {
            let groups = groups.map_err(|error| format!("`{}` cannot be matched: {error}", self.line.as_str()))?;
            if let (Some(all), Some(ids)) = (groups.get(0), groups.name("ids").or(groups.get(1))) {
                let indent = all.as_str().len() - all.as_str().trim_start().len();
                let content = Content::Captured(start + ids.start()..start + ids.end(), start + all.end());
                tags.push(Tag { form: Form::Link, start: start + all.start() + indent, content });
            }
        }
        Ok(tags)
    }
}
