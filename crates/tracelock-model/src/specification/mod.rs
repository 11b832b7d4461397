//! Test specifications in reStructuredText: a goal, a focus and steps.
//!
//! What docutils warns about is refused, and what is accepted has the text of docutils' tree. Markup that this
//! reader does not know is refused too, since a guess could hide a change from the lock.

mod blocks;
mod directives;
mod enumerator;
mod inline;
mod lines;
mod lists;
mod markers;
mod paragraphs;
mod punctuation;
mod roles;
mod structure;
mod tables;
#[cfg(test)]
mod tests;

use tracelock_core::specification::Specification;
use tracelock_input::tree::Problem;

/// Reads decoded text without a BOM. Problems come in the order of their places.
pub fn read(text: &str) -> Result<Specification, Vec<Problem>> {
    let mut reader = Reader::default();
    let source = lines::Source::new(text);
    let lines = source.lines(&mut reader.problems);
    let blocks = reader.blocks(&lines);
    let specification = structure::specification(&blocks, &mut reader.problems);
    if reader.problems.0.is_empty() {
        return Ok(specification);
    }
    let mut problems = reader.problems.0;
    for problem in &mut problems {
        problem.offset = source.original_offset(problem.offset);
    }
    problems.sort_by_key(|problem| problem.offset);
    Err(problems)
}

#[derive(Default)]
struct Reader {
    problems: Problems,
    /// How many blocks enclose the one being read.
    depth: usize,
}

/// Their offsets count in the text with its tabs expanded.
#[derive(Default)]
struct Problems(Vec<Problem>);

impl Problems {
    fn add(&mut self, offset: usize, cause: impl Into<String>, fix: &'static str) {
        self.0.push(Problem { offset: offset.try_into().unwrap_or(u32::MAX), cause: cause.into(), fix });
    }

    fn unsupported(&mut self, offset: usize, what: &str, fix: &'static str) {
        self.add(offset, format!("{what} is not supported in a test specification"), fix);
    }
}

/// The words of all parts, one space apart.
fn one_line(parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut line = String::new();
    for part in parts {
        for word in part.as_ref().split_whitespace() {
            if !line.is_empty() {
                line.push(' ');
            }
            line.push_str(word);
        }
    }
    line
}
