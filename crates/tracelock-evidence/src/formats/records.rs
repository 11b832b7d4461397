//! Records: results that a person or a rig's script writes down, in `*.rr.yaml` or `*.rr.json`.

use std::io::Read;

use foldhash::HashMap;
use tracelock_core::evidence::Status;
use tracelock_core::source::SourceFile;
use tracelock_core::{Text, label, suggest};
use tracelock_input::text;
use tracelock_input::tree::{self, Entry, Node, Tree};

use super::{Format, Input};
use crate::collector::{Collector, Place};
use crate::error::ReadError;
use crate::observation::Observation;
use crate::probe::Probe;
use crate::time;

const SUFFIXES: &[&str] = &[".rr.yaml", ".rr.yml", ".rr.json"];
const KEYS: &[&str] = &[
    "name",
    "classname",
    "status",
    "requirement",
    "requirements",
    "level",
    "artifact",
    "properties",
    "message",
    "duration",
    "target",
];

pub struct Records;

impl Format for Records {
    fn name(&self) -> &'static str {
        "records"
    }

    fn suffixes(&self) -> &'static [&'static str] {
        SUFFIXES
    }

    fn recognises(&self, probe: &Probe) -> bool {
        probe.has_suffix_of(self)
    }

    fn read(&self, input: Input, out: &mut Collector) -> Result<(), ReadError> {
        let mut bytes = Vec::new();
        input.bytes.take(text::MAX_SIZE).read_to_end(&mut bytes)?;
        let source = text::from_bytes(bytes, &input.file.shown)?;
        let (tree, problems) = Tree::from_yaml(&source.text);
        if let Some(problem) = problems.first() {
            return Err(ReadError::at(&source, problem.offset, format!("{}; {}", problem.cause, problem.fix)));
        }
        if tree.documents().next().is_none() {
            return Err(ReadError::new("the file is empty"));
        }
        let mut reader = Reader { source: &source, out, places: HashMap::default() };
        tree.documents().try_for_each(|document| reader.document(document))
    }
}

/// The target of the records in a file of this name that name none.
pub fn default_target(file_name: &str) -> Option<Text> {
    let suffix = SUFFIXES.iter().find(|suffix| file_name.to_ascii_lowercase().ends_with(**suffix))?;
    Some(label::pseudo(label::RECORD, &file_name[..file_name.len() - suffix.len()]))
}

struct Reader<'r, 'c> {
    source: &'r SourceFile,
    out: &'r mut Collector<'c>,
    places: HashMap<Text, Place>,
}

impl Reader<'_, '_> {
    fn fail(&self, node: Node, cause: impl Into<String>) -> ReadError {
        ReadError::at(self.source, node.offset(), cause)
    }

    fn text<'n>(&self, node: Node<'n>, key: &str) -> Result<&'n str, ReadError> {
        node.text().ok_or_else(|| self.fail(node, format!("`{key}` must be text, not {}", node.form())))
    }

    fn field<'n>(&self, entries: &[Entry<'n>], key: &str) -> Result<Option<&'n str>, ReadError> {
        tree::get(entries, key).map(|node| self.text(node, key)).transpose()
    }

    /// People add keys of their own; only one that looks like a slip for ours is refused.
    fn check_keys(&self, entries: &[Entry], known: &[&str]) -> Result<(), ReadError> {
        for entry in entries.iter().filter(|entry| !known.contains(&entry.key)) {
            if let Some(meant) = suggest::within(entry.key, known.iter().copied(), 1) {
                return Err(ReadError::at(
                    self.source,
                    entry.key_offset,
                    format!("`{}` is no key; did you mean `{meant}`?", entry.key),
                ));
            }
        }
        Ok(())
    }

    fn document(&mut self, document: Node) -> Result<(), ReadError> {
        let entries = document.entries().unwrap_or_default();
        self.check_keys(&entries, &["target", "evidence"])?;
        let target = self.field(&entries, "target")?;
        let records = tree::get(&entries, "evidence").unwrap_or(document);
        let records =
            records.items().ok_or_else(|| self.fail(records, "expected a list of records under `evidence:`"))?;
        let mut count = 0;
        for record in records {
            count += 1;
            match record.entries() {
                Some(entries) => self.record(&entries, count, target)?,
                None => self
                    .out
                    .remark(&self.fail(record, format!("{} is not a record, and was passed over", record.form()))),
            }
        }
        if count == 0 {
            self.place(target);
        }
        Ok(())
    }

    fn place(&mut self, written: Option<&str>) -> Place {
        let file = self.out.file_name();
        let target = match written.filter(|target| !target.trim().is_empty()) {
            Some(target) => label::canonical(target, "").unwrap_or_else(|_| label::pseudo(label::RECORD, target)),
            None => default_target(file)
                .unwrap_or_else(|| label::pseudo(label::RECORD, file.rsplit_once('.').map_or(file, |(stem, _)| stem))),
        };
        *self.places.entry(target).or_insert_with_key(|target| self.out.place(target.clone()))
    }

    fn record(&mut self, entries: &[Entry], position: usize, target: Option<&str>) -> Result<(), ReadError> {
        self.check_keys(entries, KEYS)?;
        let name = self.field(entries, "name")?.map_or_else(|| format!("record-{position}"), Into::into);
        let mut case = Observation::new(self.field(entries, "classname")?.unwrap_or_default(), &name);
        for (key, prefix) in [("properties", ""), ("artifact", "artifact.")] {
            let Some(node) = tree::get(entries, key) else { continue };
            let pairs = node
                .entries()
                .ok_or_else(|| self.fail(node, format!("`{key}` must be a mapping, not {}", node.form())))?;
            for pair in pairs {
                let values = pair.value.one_or_many().filter_map(Node::text);
                values.for_each(|value| case.set_property(&format!("{prefix}{}", pair.key), value));
                if let Some(date) = pair.value.text().filter(|_| pair.key == "date").and_then(time::parse) {
                    self.out.ran_at(date);
                }
            }
        }
        for key in ["requirement", "requirements", "level"] {
            for value in tree::get(entries, key).into_iter().flat_map(Node::one_or_many) {
                case.set_property(key, self.text(value, key)?);
            }
        }
        let written = self.field(entries, "status")?.unwrap_or_default();
        match Status::from_name(&written.trim().to_lowercase()) {
            Some(status) => case.worsen(status, self.field(entries, "message")?.unwrap_or_default()),
            None => case.worsen(
                Status::Error,
                &format!("the record's status is `{written}`; {}", suggest::one_of(written, Status::NAMES)),
            ),
        }
        let place = self.place(self.field(entries, "target")?.or(target));
        self.out.add(place, case);
        Ok(())
    }
}
