//! Result files that people and scripts write, in JSON or YAML. The first mistake refuses the file.

use std::io::Read;

use rayon::prelude::*;
use tracelock_core::source::SourceFile;
use tracelock_core::suggest;
use tracelock_input::text;
use tracelock_input::tree::{self, Entries, Entry, Node, Problem, Tree};

use crate::error::ReadError;
use crate::formats::Input;
use crate::json;

#[derive(Clone, Copy)]
pub struct Document<'s>(&'s SourceFile);

/// Calls `each` with the root of every document in the file.
pub fn read(input: Input, each: impl FnMut(Document, Node) -> Result<(), ReadError>) -> Result<(), ReadError> {
    let name = input.file.shown.to_ascii_lowercase();
    let is_json = !name.ends_with(".yaml") && !name.ends_with(".yml") && name.contains(".json");
    let size = input.bytes.get_ref().metadata()?.len();
    let mut bytes = Vec::with_capacity(size.min(1 << 26) as usize + 1);
    let stream: Box<dyn Read> = if is_json { Box::new(json::shortened(input.bytes)) } else { Box::new(input.bytes) };
    if stream.take(text::MAX_SIZE + 1).read_to_end(&mut bytes)? as u64 > text::MAX_SIZE {
        return Err(ReadError::new("the file is larger than 1 GiB; split it"));
    }
    read_text(text::from_bytes(bytes, &input.file.shown)?, is_json, each)
}

pub fn read_text(
    source: SourceFile,
    is_json: bool,
    mut each: impl FnMut(Document, Node) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let (tree, problems) = match is_json {
        true => Tree::from_json_outline(&source.text).map_err(|error| json::explain(&error, "JSON"))?,
        false => Tree::from_yaml(&source.text),
    };
    if let Some(problem) = problems.first() {
        return Err(Document(&source).refuse(problem));
    }
    if tree.documents().next().is_none() {
        return Err(ReadError::new("the file is empty"));
    }
    tree.documents().try_for_each(|root| each(Document(&source), root))
}

impl Document<'_> {
    fn refuse(self, problem: &Problem) -> ReadError {
        ReadError::at(self.0, problem.offset, format!("{}; {}", problem.cause, problem.fix))
    }

    /// Has `read` make something of each record and its position, in parallel, and hands that to `take` in order.
    pub fn each_record<T: Send>(
        self,
        records: &[Node],
        read: impl Fn(Node, usize) -> Result<T, ReadError> + Sync,
        mut take: impl FnMut(T) + Send,
    ) -> Result<(), ReadError> {
        const BATCH: usize = 1024;
        let mut ready = Vec::new();
        for (number, batch) in records.chunks(BATCH).chain([&[][..]]).enumerate() {
            let read_one = |(index, record): (usize, &Node)| {
                record
                    .read_in_full(|record| read(record, number * BATCH + index + 1))
                    .map_err(|problem| self.refuse(&problem))?
            };
            let (taken, next) = rayon::join(
                || ready.drain(..).try_for_each(|record: Result<T, _>| record.map(&mut take)),
                || batch.par_iter().enumerate().map(read_one).collect(),
            );
            ready = taken.map(|()| next)?;
        }
        Ok(())
    }

    pub fn fail(self, node: Node, cause: impl Into<String>) -> ReadError {
        ReadError::at(self.0, node.offset(), cause)
    }

    /// Whether `node` is on the last line, and that line has no end.
    pub fn ends_within(self, node: Node) -> bool {
        !self.0.text.get(node.offset() as usize..).unwrap_or_default().contains(['\n', ']'])
    }

    pub fn mapping<'n>(self, node: Node<'n>, what: &str) -> Result<Entries<'n>, ReadError> {
        node.entries().ok_or_else(|| self.fail(node, format!("{what} must be a mapping, not {}", node.form())))
    }

    /// A mapping that has no other keys than `known`.
    pub fn closed<'n>(self, node: Node<'n>, what: &str, known: &[&str]) -> Result<Entries<'n>, ReadError> {
        let entries = self.mapping(node, what)?;
        match entries.iter().find(|entry| !known.contains(&entry.key)) {
            Some(entry) => Err(self.unknown_key(entry, &suggest::one_of(entry.key, known))),
            None => Ok(entries),
        }
    }

    /// Where people add keys of their own, only one that looks like a slip for a `known` one is refused.
    pub fn check_for_slips(self, entries: &[Entry], known: &[&str]) -> Result<(), ReadError> {
        let mut others = entries.iter().filter(|entry| !known.contains(&entry.key));
        let slip = others.find_map(|entry| Some((entry, suggest::within(entry.key, known.iter().copied(), 1)?)));
        slip.map_or(Ok(()), |(entry, meant)| Err(self.unknown_key(entry, &format!("did you mean `{meant}`?"))))
    }

    fn unknown_key(self, entry: &Entry, fix: &str) -> ReadError {
        ReadError::at(self.0, entry.key_offset, format!("`{}` is no key here; {fix}", entry.key))
    }

    pub fn scalar<'n>(self, node: Node<'n>, key: &str) -> Result<&'n str, ReadError> {
        node.text().map(str::trim).ok_or_else(|| self.fail(node, format!("`{key}` must be text, not {}", node.form())))
    }

    /// The text under `key`, unless there is none.
    pub fn text<'n>(self, entries: &[Entry<'n>], key: &str) -> Result<Option<&'n str>, ReadError> {
        Ok(tree::get(entries, key).map(|node| self.scalar(node, key)).transpose()?.filter(|text| !text.is_empty()))
    }

    /// The text under `key` in the mapping `node`, which has these `entries`.
    pub fn required<'n>(self, node: Node, entries: &[Entry<'n>], key: &str) -> Result<&'n str, ReadError> {
        self.text(entries, key)?.ok_or_else(|| self.fail(node, format!("`{key}` is missing here")))
    }

    /// The items of the list under `key`, if there is one.
    pub fn list<'n>(
        self,
        entries: &[Entry<'n>],
        key: &str,
    ) -> Result<impl Iterator<Item = Node<'n>> + use<'n>, ReadError> {
        let items = |node: Node<'n>| {
            node.items().ok_or_else(|| self.fail(node, format!("`{key}` must be a list, not {}", node.form())))
        };
        Ok(tree::get(entries, key).map(items).transpose()?.into_iter().flatten())
    }
}
