//! Keys that are not known are passed over, and every scalar is text.

use std::sync::Arc;

use rayon::prelude::*;
use tracelock_core::Text;
use tracelock_core::findings::{Finding, lock_invalid};
use tracelock_core::lock::coverage::{Coverage, Covered, CoveringTest};
use tracelock_core::source::SourceFile;
use tracelock_core::specification::{Account, PARTS, Specification, Step};
use tracelock_core::text::nfc;
use tracelock_input::tree::{self, Entry, Node, Tree};

use super::layout::{Block, Layout};
use super::{SCHEMA_VERSION, plain};
use crate::Reader;

struct Parser<'a> {
    reader: Reader<'a>,
    /// Where in the file the text starts that is being read.
    base: u32,
    update: &'a str,
}

/// `update` is the command that writes the lock anew.
pub fn read(source: &SourceFile, update: &str) -> Result<Coverage, Vec<Finding>> {
    let mut parser = Parser::new(source, 0, update);
    let in_blocks = Layout::of(&source.text).and_then(|layout| blocks(source, &layout));
    // An alias may lead from one block into another, and a fault is best told of the whole.
    let mut coverage = in_blocks.unwrap_or_else(|| parser.document(&source.text));
    coverage.sort_by(|a, b| a.id.cmp(&b.id));
    for pair in coverage.windows(2).filter(|pair| pair[0].id == pair[1].id) {
        parser.fail(pair[1].offset, format!("{} is listed twice", pair[1].id));
    }
    if parser.reader.findings.is_empty() { Ok(coverage) } else { Err(parser.reader.findings) }
}

/// The requirement in each block, if each can be read on its own.
pub(super) fn blocks(source: &SourceFile, layout: &Layout) -> Option<Coverage> {
    let mut head = Parser::new(source, 0, "");
    head.document(layout.head);
    let read = |block: &Block| {
        let (mut parser, (tree, problems)) =
            (Parser::new(source, block.offset as u32, ""), Tree::from_yaml(block.text));
        let mut items = tree.documents().flat_map(Node::one_or_many);
        let covered = parser.requirement(items.next()?);
        covered.filter(|_| items.next().is_none() && problems.is_empty() && parser.reader.findings.is_empty())
    };
    head.reader.findings.is_empty().then(|| {
        layout.blocks.par_iter().map(|block| plain::read(block, layout.indent.len()).or_else(|| read(block))).collect()
    })?
}

impl<'a> Parser<'a> {
    fn new(source: &'a SourceFile, base: u32, update: &'a str) -> Self {
        Self { reader: Reader::new(source, 0).raising(&lock_invalid::RULE), base, update }
    }

    fn fail(&mut self, offset: u32, cause: impl Into<String>) {
        self.reader.fail(offset, cause, format!("restore the lock from version control, or run {}", self.update));
    }

    fn document(&mut self, text: &str) -> Coverage {
        if let Some(at) = text.find("\n<<<<<<< ").map(|at| at + 1).or(text.starts_with("<<<<<<< ").then_some(0)) {
            self.fail(at as u32, "the lock holds git conflict markers");
            return Coverage::new();
        }
        let (tree, problems) = Tree::from_yaml(text);
        let entries = tree.documents().next().and_then(Node::entries).unwrap_or_default();
        match tree::get(&entries, "schema_version") {
            _ if !problems.is_empty() => self.reader.report(problems),
            _ if tree.documents().count() > 1 => self.fail(0, "the lock has several YAML documents"),
            Some(version) if version.text() == Some(SCHEMA_VERSION) => {
                let items = self.items(&entries, "requirements");
                return items.into_iter().filter_map(|item| self.requirement(item)).collect();
            }
            Some(version) => self.fail(version.offset(), format!("`schema_version` is not {SCHEMA_VERSION}")),
            None => self.fail(0, format!("this is no coverage lock: it lacks `schema_version: {SCHEMA_VERSION}`")),
        }
        Coverage::new()
    }

    fn items<'n>(&mut self, entries: &[Entry<'n>], key: &str) -> Vec<Node<'n>> {
        tree::get(entries, key).map(|list| self.reader.list(list, key).collect()).unwrap_or_default()
    }

    fn text<'n>(&mut self, entries: &[Entry<'n>], key: &str) -> &'n str {
        tree::get(entries, key).and_then(|node| self.reader.text(node, key)).unwrap_or_default()
    }

    fn name(&mut self, node: Node, entries: &[Entry], key: &str) -> Option<Text> {
        let name = self.text(entries, key);
        if name.is_empty() {
            self.fail(node.offset(), format!("this entry has no `{key}`"));
        }
        (!name.is_empty()).then(|| nfc(name).into())
    }

    fn requirement(&mut self, node: Node) -> Option<Covered> {
        let entries = self.reader.mapping(node, "a requirement")?;
        let id = self.name(node, &entries, "id")?;
        let [version, description] = ["version", "description"].map(|key| self.text(&entries, key).into());
        let mut tests: Vec<_> =
            self.items(&entries, "test_cases").into_iter().filter_map(|item| self.test(item)).collect();
        tests.sort_by(|a, b| a.uid.cmp(&b.uid));
        for pair in tests.windows(2).filter(|pair| pair[0].uid == pair[1].uid) {
            self.fail(pair[1].offset, format!("{id} lists {} twice", pair[1].uid));
        }
        Some(Covered { id, version, description, tests, offset: self.base + node.offset() })
    }

    fn test(&mut self, node: Node) -> Option<CoveringTest> {
        let entries = self.reader.mapping(node, "a test case")?;
        let uid = self.name(node, &entries, "uid")?;
        let behaviour = PARTS.map(|part| Text::from(self.text(&entries, part)));
        let account = match tree::get(&entries, "spec") {
            Some(specification) if behaviour.iter().any(|part| !part.is_empty()) => {
                self.fail(specification.offset(), format!("{uid} has both a `spec` and Given/When/Then"));
                return None;
            }
            Some(specification) => self.specification(specification)?,
            None => Account::Behaviour(behaviour),
        };
        Some(CoveringTest { uid: uid.as_str().into(), account, offset: self.base + node.offset() })
    }

    fn specification(&mut self, node: Node) -> Option<Account> {
        let entries = self.reader.mapping(node, "`spec`")?;
        let label = self.name(node, &entries, "ref")?;
        let [goal, focus] = ["goal", "focus"].map(|key| self.text(&entries, key).into());
        let steps = self.items(&entries, "steps").into_iter().filter_map(|step| {
            let entries = self.reader.mapping(step, "a step")?;
            let [precondition, action, expected] = Step::PARTS.map(|key| self.text(&entries, key).into());
            Some(Step { title: String::new(), precondition, action, expected })
        });
        Some(Account::Formal(
            label,
            Some(Arc::new(Specification { title: String::new(), goal, focus, steps: steps.collect() })),
        ))
    }
}
