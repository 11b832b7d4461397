//! A file's new text, with a copy that is quick to parse.

use std::ops::Range;

use tree_sitter::Tree;

use crate::python::{self, Refusal};
use crate::rewrite::code::first_item;
use crate::rewrite::read::Outline;
use crate::rewrite::refusals::unfaithful_rewrite;

/// A range of a text, and what takes its place.
pub type Splice = (Range<usize>, String);

pub struct Draft {
    pub text: String,
    /// The same with the bodies of functions blanked out. They are most of a file, and are never edited.
    hollow: String,
}

impl Draft {
    pub fn new(outline: &Outline) -> Self {
        let text = outline.code.text;
        let blank = |line: &str| {
            let code = line.trim_end_matches(['\n', '\r']);
            " ".repeat(code.len()) + &line[code.len()..]
        };
        let bodies = outline.function_bodies().map(|body| {
            let range = first_item(body).unwrap_or(body).start_byte()..body.end_byte();
            let mut blanks: String = text[range.clone()].split_inclusive(['\n', '\r']).map(blank).collect();
            blanks.replace_range(..1, "0");
            (range, blanks)
        });
        Self { text: text.into(), hollow: spliced(text, &bodies.collect::<Vec<_>>()) }
    }

    /// `splices` are in order and apart.
    pub fn edited(&self, splices: &[Splice]) -> Self {
        Self { text: spliced(&self.text, splices), hollow: spliced(&self.hollow, splices) }
    }

    /// Its nodes have their places in `text`.
    pub fn parse(&self, old: &Outline) -> Result<Tree, Refusal> {
        python::parse(&self.hollow).map_err(|(line, cause)| unfaithful_rewrite::unparsed(old, line, &cause))
    }
}

fn spliced(text: &str, splices: &[Splice]) -> String {
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for (range, new) in splices {
        result.extend([&text[done..range.start], new]);
        done = range.end;
    }
    result + &text[done..]
}
