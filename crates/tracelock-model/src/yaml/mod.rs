//! The native model format: YAML or JSON documents with a list for each kind, or with one entity.

mod claims;
pub mod config;
pub(crate) mod entity;
mod notes;
pub mod schema;

use std::path::Path;

use tracelock_core::findings::unknown_field;
use tracelock_core::model::Kind;
use tracelock_core::source::SourceFile;
use tracelock_core::suggest::{closest, one_of};
use tracelock_core::text::listed;
use tracelock_input::tree::{self, Entry, Node, Tree};

use crate::definitions::source;
use crate::{Part, Reader};

const SETTINGS: &[&str] = &["project", "meta", "config", "sources", "schema_version"];

/// Whether `text` is a lock, a worksheet or a report, which may lie beside a model without being part of it.
fn is_tool_output(text: &str) -> bool {
    let content =
        text.lines().map(str::trim).filter(|line| !matches!(*line, "" | "{" | "---") && !line.starts_with('#'));
    let mut schema = content.take(1).map(|line| line.trim_start_matches(['{', '"']));
    schema.any(|line| {
        let name = line.strip_prefix("schema").unwrap_or_default().trim_start_matches([':', ' ', '"', '\'']);
        name.starts_with("tracelock/") || name.starts_with("rules_requirements/")
    })
}

/// The paths in the file start at `directory`.
pub(crate) fn read(source: &SourceFile, file: u32, directory: &Path) -> Part {
    if is_tool_output(&source.text) || crate::coverage_lock::is_coverage_lock(&source.text) {
        return Part::default();
    }
    let (tree, problems) = Tree::from_yaml(&source.text);
    let mut reader = Reader::new(source, file);
    reader.report(problems);
    let mut part = Part::default();
    for document in tree.documents() {
        read_document(&mut reader, document, directory, &mut part);
    }
    let is_doubtful = part.entities.is_empty() && !reader.findings.is_empty() && !has_section(&source.text);
    Part { is_model: true, is_doubtful, findings: reader.findings, ..part }
}

/// Goes by the lines, since the text may not parse.
pub(crate) fn has_section(text: &str) -> bool {
    let keys = text.lines().filter(|line| !line.starts_with("   ")).filter_map(|line| Some(line.split_once(':')?.0));
    let sections = || Kind::NATIVE.iter().map(|kind| kind.section()).chain(["config"]);
    let mut keys = keys.map(|key| key.trim_matches([' ', '{', '"', '\'']));
    keys.any(|key| tracelock_core::suggest::within(key, sections(), 1).is_some())
}

/// The kind that goes by `name`, in the singular or the plural.
fn kind_named(name: &str) -> Option<Kind> {
    Kind::NATIVE.iter().copied().find(|kind| kind.name() == name || kind.section() == name)
}

fn read_document(reader: &mut Reader, document: Node, directory: &Path, part: &mut Part) {
    let Some(entries) = document.entries() else {
        let message = format!("a model document must be a mapping, not {}", document.form());
        return reader.fail(document.offset(), message, "put the entities under a key such as `requirements:`");
    };
    if let Some(kind) = tree::get(&entries, "kind") {
        let kind = reader.choice(kind, "kind", &Kind::NAMES[..Kind::NATIVE.len()], kind_named);
        return part.entities.extend(kind.and_then(|kind| entity::read(reader, kind, document)));
    }
    for entry in &entries {
        match (entry.key, Kind::NATIVE.iter().find(|kind| kind.section() == entry.key)) {
            (_, Some(&kind)) => {
                let items = reader.list(entry.value, entry.key);
                part.entities.extend(items.filter_map(|item| entity::read(reader, kind, item)));
            }
            ("project" | "meta", _) => {
                let facts = reader.mapping(entry.value, "`project`").unwrap_or_default();
                part.project.extend(facts.iter().map(|fact| (fact.key.into(), fact.value.to_json())));
            }
            ("sources", _) => {
                part.sources.extend(reader.list(entry.value, entry.key).map(|it| source::read(reader, it, directory)))
            }
            ("config", _) if !entry.value.is_null() => part.configs.push(entry.value.detach()),
            ("config" | "schema_version" | "$schema", _) => {}
            _ => {
                let allowed: Vec<_> =
                    Kind::NATIVE.iter().map(|kind| kind.section()).chain(SETTINGS.iter().copied()).collect();
                let fix = match entry.key {
                    "id" | "title" => "a file with a single entity needs `kind:`, such as `kind: requirement`".into(),
                    key => one_of(key, allowed),
                };
                reader.raise(
                    &unknown_field::RULE,
                    entry.key_offset,
                    format!("`{}` is not a section of a model", entry.key),
                    fix,
                );
            }
        }
    }
}

/// Reports a key that `within` does not have.
fn unknown_field(reader: &mut Reader, entry: &Entry, within: &str, allowed: &[&str]) {
    let fix = match closest(entry.key, allowed.iter().copied()) {
        Some(similar) => format!("did you mean `{similar}`?"),
        None if allowed.contains(&"custom") => "move it under `custom:`, which takes fields of your own".into(),
        None => format!("use one of: {}", listed(allowed)),
    };
    reader.raise(&unknown_field::RULE, entry.key_offset, format!("`{}` is not a field of {within}", entry.key), fix);
}
