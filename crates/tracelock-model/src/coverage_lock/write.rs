//! What has not changed keeps its bytes, so that a diff shows what a reviewer has to look at.

use foldhash::HashMap;
use rayon::prelude::*;
use tracelock_core::lock::coverage::Covered;
use tracelock_core::source::SourceFile;
use tracelock_core::specification::{Account, PARTS, Specification, Step};
use tracelock_core::text::{has_crlf, quoted};

use super::layout::{Layout, is_comment_or_blank};
use super::plain::{needs_escape, needs_no_quotes};
use super::{SCHEMA_VERSION, read};

const HEADER: &str = "# The tests that cover each requirement. Committing this file is what claims the coverage.\n\
                      # `tracelock coverage-lock update` writes it.\n";

/// The text of a lock that holds `coverage`, as close to `old` as can be.
pub fn write(coverage: &[Covered], old: &SourceFile) -> String {
    let has_crlf = has_crlf(&old.text);
    let ended = |text: String| if has_crlf { text.replace('\n', "\r\n") } else { text };
    let layout = Layout::of(&old.text).filter(|_| !coverage.is_empty());
    let layout = layout.as_ref().and_then(|layout| Some((layout, read::blocks(old, layout)?)));
    let (head, indent) = layout
        .as_ref()
        .map_or_else(|| (ended(new_head(&old.text, coverage)), "  "), |(it, _)| (it.head.into(), it.indent));
    let blocks = layout.iter().flat_map(|(layout, read)| read.iter().zip(&layout.blocks));
    let blocks: HashMap<_, _> = blocks.map(|(covered, block)| (&covered.id, (covered, block))).collect();
    let text_of = |covered: &Covered| match blocks.get(&covered.id) {
        Some((same, block)) if *same == covered && block.text.ends_with('\n') => block.text.into(),
        known => ended(
            known.map(|(_, block)| comments_in(block.text, indent)).unwrap_or_default()
                + &requirement(covered, indent.len()),
        ),
    };
    head + &coverage.par_iter().map(text_of).collect::<String>()
}

/// The comment lines of a block, to stand above what replaces it.
fn comments_in(block: &str, indent: &str) -> String {
    let mut text_indent = usize::MAX;
    let is_comment = |line: &&str| {
        let depth = line.len() - line.trim_start().len();
        let is_in_text = depth > text_indent || line.trim().is_empty();
        if !is_in_text {
            text_indent = if line.ends_with(": |-") {
                line.len() - line.trim_start_matches([' ', '-']).len()
            } else {
                usize::MAX
            };
        }
        !is_in_text && is_comment_or_blank(line)
    };
    let blank = if block.starts_with(['\n', '\r']) { "\n" } else { "" };
    std::iter::once(blank)
        .chain(block.lines().filter(is_comment).flat_map(|line| [indent, line.trim(), "\n"]))
        .collect()
}

fn new_head(old: &str, coverage: &[Covered]) -> String {
    let comments: String =
        old.lines().take_while(|line| is_comment_or_blank(line)).flat_map(|line| [line, "\n"]).collect();
    let (comments, empty) =
        (if comments.trim().is_empty() { HEADER } else { &comments }, if coverage.is_empty() { " []" } else { "" });
    format!("{comments}schema_version: {SCHEMA_VERSION}\nrequirements:{empty}\n")
}

struct Writer {
    text: String,
    /// How much further than its key a list is indented.
    list_indent: usize,
}

fn requirement(covered: &Covered, indent: usize) -> String {
    let mut out = Writer { text: String::new(), list_indent: indent };
    let texts = [("id", &covered.id), ("version", &covered.version), ("description", &covered.description)];
    out.item(indent, texts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| (key, text.as_str())));
    let indent = out.list(indent + 2, "test_cases", covered.tests.is_empty());
    for test in &covered.tests {
        out.item(indent, [("uid", &*test.uid)]);
        match &test.account {
            Account::Behaviour(parts) => {
                PARTS.iter().zip(parts).for_each(|(key, text)| out.entry(indent + 2, key, text))
            }
            Account::Formal(label, specification) => {
                out.specification(indent + 2, label, specification.as_deref().unwrap_or(&Specification::default()))
            }
        }
    }
    out.text
}

impl Writer {
    fn line(&mut self, indent: usize, parts: &[&str]) {
        self.text.extend(std::iter::repeat_n(" ", indent).chain(parts.iter().copied()).chain(["\n"]));
    }

    /// Returns the indent of its items.
    fn list(&mut self, indent: usize, key: &str, is_empty: bool) -> usize {
        self.line(indent, &[key, if is_empty { ": []" } else { ":" }]);
        indent + self.list_indent
    }

    fn item<'t>(&mut self, indent: usize, entries: impl IntoIterator<Item = (&'t str, &'t str)>) {
        let dash = self.text.len() + indent;
        entries.into_iter().for_each(|(key, text)| self.entry(indent + 2, key, text));
        self.text.replace_range(dash..=dash, "-");
    }

    fn specification(&mut self, indent: usize, label: &str, Specification { goal, focus, steps, .. }: &Specification) {
        self.line(indent, &["spec:"]);
        [("ref", label), ("goal", goal), ("focus", focus)]
            .iter()
            .for_each(|(key, text)| self.entry(indent + 2, key, text));
        let indent = self.list(indent + 2, "steps", steps.is_empty());
        steps.iter().for_each(|step| self.item(indent, Step::PARTS.into_iter().zip(step.parts())));
    }

    /// In the plainest style that YAML 1.1 and 1.2 both read as this text.
    fn entry(&mut self, indent: usize, key: &str, text: &str) {
        if text.contains(needs_escape) || text.trim() != text || text.contains(" \n") {
            self.line(indent, &[key, ": ", &quoted(text)]);
        } else if text.contains('\n') {
            self.line(indent, &[key, ": |-"]);
            text.lines().for_each(|line| self.line(if line.is_empty() { 0 } else { indent + 2 }, &[line]));
        } else if needs_no_quotes(text) {
            self.line(indent, &[key, ": ", text]);
        } else {
            self.line(indent, &[key, ": '", &text.replace('\'', "''"), "'"]);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tracelock_core::lock::coverage::CoveringTest;

    use super::*;

    fn text() -> impl Strategy<Value = String> {
        r#"(yes|null|1\.0|- |: | #|[a-cä'"\\\[\]{}&*!|>%@`,? \t\n\r\u{85}\u{2028}]){0,8}"#
            .prop_map(|text| text.trim().into())
    }

    proptest! {
        #[test]
        fn any_text_is_read_as_it_was_written(description in text(), given in text(), goal in text(), has_crlf: bool) {
            let specification = Specification { goal, steps: vec![Step { action: given.clone(), ..Step::default() }], ..Specification::default() };
            let accounts = [Account::Behaviour([given.into(), "".into(), "b".into()]), Account::Formal("//a:b".into(), Some(specification.into()))];
            let tests = ["//A:a", "//A:b"].into_iter().zip(accounts).map(|(uid, account)| CoveringTest { uid: uid.into(), account, offset: 0 });
            let first = Covered { id: "P.A".into(), version: "1".into(), description: description.into(), tests: tests.collect(), offset: 0 };
            let coverage = vec![first.clone(), Covered { id: "P.B".into(), tests: first.tests[..1].to_vec(), ..first }];
            let old = SourceFile::new("lock", if has_crlf { "# kept\r\n" } else { "" }.into());
            let written = SourceFile::new("lock", write(&coverage, &old));
            prop_assert_eq!(&read(&written, "").unwrap(), &coverage);
            let for_the_library = SourceFile::new("lock", written.text.replace("requirements:", "requirements: # all at once"));
            prop_assert_eq!(&read(&for_the_library, "").unwrap(), &coverage);
            prop_assert_eq!(&write(&coverage, &written), &written.text);
        }
    }
}
