//! The spellings of a tag, and where they stand in a text.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use tracelock_core::annotation::Relation;

use super::lexer::is_word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `@rr(…)`, or a pattern of the project.
    Link,
    Implements,
    /// A pytest marker, or `@rr.verifies`.
    Marker,
    /// A macro in the body of a test.
    Macro,
    /// `RR_CASE(name, …)`.
    Case,
    /// node's `verifies(t, …)`.
    Call,
}

const SPELLINGS: [(&str, Form); 10] = [
    ("@rr.implements", Form::Implements),
    ("@rr.verifies", Form::Marker),
    ("@rr", Form::Link),
    ("mark.rr", Form::Marker),
    ("mark.requirements", Form::Marker),
    ("rr::verifies!", Form::Macro),
    ("verifies!", Form::Macro),
    ("RR_VERIFIES", Form::Macro),
    ("RR_CASE", Form::Case),
    ("verifies", Form::Call),
];

static SEARCHER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let spellings = SPELLINGS.map(|(spelling, _)| spelling);
    AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(spellings).expect("the spellings are few")
});

/// A piece of text that is spelt like a tag.
pub struct Tag {
    pub form: Form,
    pub start: usize,
    pub content: Content,
}

pub enum Content {
    /// The offset of the bracket that opens the arguments.
    Arguments(usize),
    /// What a pattern of the project captured, and where its match ends.
    Captured(Range<usize>, usize),
}

pub fn may_be_in(bytes: &[u8]) -> bool {
    tags(bytes).next().is_some()
}

pub fn find(text: &str) -> Vec<Tag> {
    tags(text.as_bytes()).collect()
}

fn tags(bytes: &[u8]) -> impl Iterator<Item = Tag> {
    SEARCHER.find_iter(bytes).filter_map(|found| {
        let (spelling, form) = SPELLINGS[found.pattern().as_usize()];
        let (before, after) = (&bytes[..found.start()], &bytes[found.end()..]);
        let is_inside_word =
            !spelling.starts_with('@') && before.last().is_some_and(|&it| is_word(it) && it.is_ascii());
        let blanks = after.iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
        let continued = after[blanks..].strip_prefix(b"\\").map(<[u8]>::trim_ascii_start);
        let gap = continued.map_or(blanks, |rest| after.len() - rest.len());
        let brackets: &[u8] = if spelling.ends_with('!') { b"([{" } else { b"(" };
        let is_tag = !is_inside_word && after.get(gap).is_some_and(|it| brackets.contains(it));
        // A marker starts with its decorator, or with its module.
        let lead = ["@pytest.", "pytest.", "@"].into_iter().find(|it| before.ends_with(it.as_bytes()));
        let start = found.start() - lead.filter(|_| spelling.starts_with("mark")).map_or(0, str::len);
        is_tag.then_some(Tag { form, start, content: Content::Arguments(found.end() + gap) })
    })
}

impl Form {
    pub fn relation(self, path: &str) -> Relation {
        match self {
            Self::Implements => Relation::Implements,
            Self::Link if !is_test_path(path) => Relation::Implements,
            _ => Relation::Verifies,
        }
    }
}

fn is_test_path(path: &str) -> bool {
    let (directories, name) = path.rsplit_once('/').unwrap_or(("", path));
    directories.split('/').any(|it| matches!(it, "test" | "tests" | "testing" | "spec" | "__tests__"))
        || name.starts_with("test_")
        || ["_test.", "_tests.", ".test.", ".spec."].iter().any(|it| name.contains(it))
}
