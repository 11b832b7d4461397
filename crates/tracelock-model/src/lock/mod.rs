//! The sets lock as a file.

mod comments;
mod conflict;
mod layout;

pub use comments::Comments;
pub use conflict::sides;
pub use layout::write;
use serde_json::{Value, json};
use tracelock_core::findings::{Finding, lock_invalid};
use tracelock_core::lock::{LockContent, LockEntry, LockedTarget, LockedText};
use tracelock_core::model::Fingerprint;
use tracelock_core::source::SourceFile;
use tracelock_core::{key, label};
use tracelock_input::tree::{self, Entry, Tree};

use crate::Reader;

pub const SCHEMA: &str = "tracelock/lock/v1";
/// The format that [`SCHEMA`] extends. It has no fingerprints.
pub const ORIGINAL_SCHEMA: &str = "rules_requirements/verification-lock/v1";
const RESTORE: &str = "restore the lock from version control";

pub fn read(source: &SourceFile, main_repo: &str) -> Result<LockContent, Vec<Finding>> {
    read_with(source, main_repo, |_| {})
}

/// Reads one of the [`sides`] of a conflict. Git may have placed a line that both sides added twice.
pub fn read_side(source: &SourceFile, main_repo: &str) -> Result<LockContent, Vec<Finding>> {
    read_with(source, main_repo, LockContent::drop_repeats)
}

fn read_with(source: &SourceFile, main_repo: &str, mend: fn(&mut LockContent)) -> Result<LockContent, Vec<Finding>> {
    let mut reader = Reader::new(source, 0).raising(&lock_invalid::RULE);
    let mut content = layout::read(&source.text).unwrap_or_else(|| read_yaml(&mut reader, &source.text));
    for target in &mut content.targets {
        match label::canonical(&target.label, main_repo) {
            Ok(canonical) => target.label = canonical,
            Err(why) => reader.fail(target.offset, format!("`{}` is not a target: {why}", target.label), RESTORE),
        }
    }
    content.sort();
    mend(&mut content);
    check(&mut reader, &content);
    if reader.findings.is_empty() { Ok(content) } else { Err(reader.findings) }
}

fn read_yaml(reader: &mut Reader, text: &str) -> LockContent {
    let (tree, problems) = Tree::from_yaml(text);
    reader.report(problems);
    let mut content = LockContent::default();
    let mut documents = tree.documents();
    let Some(entries) = documents.next().and_then(|document| reader.mapping(document, "a lock")) else {
        if reader.findings.is_empty() {
            reader.fail(0, "the lock is blank", RESTORE);
        }
        return content;
    };
    documents.for_each(|more| reader.fail(more.offset(), "a lock is one document", RESTORE));
    let schema = tree::get(&entries, "schema");
    let keys: &[&str] = match schema.and_then(|schema| schema.text()) {
        Some(SCHEMA) => &["schema", "cases", "texts"],
        Some(ORIGINAL_SCHEMA) => &["schema", "cases"],
        other => {
            let message = format!("the lock's `schema` is `{}`, not `{SCHEMA}`", other.unwrap_or_default());
            reader.fail(
                schema.map_or(0, |schema| schema.offset()),
                message,
                "check the path, or use a newer tracelock",
            );
            return content;
        }
    };
    for missing in keys.iter().filter(|key| entries.iter().all(|entry| entry.key != **key)) {
        reader.fail(0, format!("the lock has no `{missing}`"), RESTORE);
    }
    for entry in &entries {
        match entry.key {
            key if !keys.contains(&key) => reader.unknown_key(entry, "a lock", keys),
            "cases" => {
                let targets = reader.mapping(entry.value, "`cases`").unwrap_or_default();
                content.targets = targets.iter().map(|target| read_target(reader, target)).collect();
            }
            "texts" => {
                let texts = reader.mapping(entry.value, "`texts`").unwrap_or_default();
                content.texts = Some(texts.iter().filter_map(|text| read_text(reader, text)).collect());
            }
            _ => {}
        }
    }
    content
}

fn read_target(reader: &mut Reader, target: &Entry) -> LockedTarget {
    let cases = reader.mapping(target.value, "a target's cases").unwrap_or_default();
    let entries = cases.iter().map(|case| {
        let owners =
            case.value.one_or_many().filter_map(|owner| reader.located(owner, "owner")).map(|owner| owner.value);
        LockEntry { path: case.key.into(), owners: owners.collect(), offset: case.key_offset }
    });
    LockedTarget { label: target.key.into(), offset: target.key_offset, entries: entries.collect() }
}

fn read_text(reader: &mut Reader, text: &Entry) -> Option<LockedText> {
    let fingerprint = text.value.text().and_then(Fingerprint::parse);
    if fingerprint.is_none() {
        reader.fail(text.key_offset, format!("the fingerprint of {} is not 32 hexadecimal digits", text.key), RESTORE);
    }
    Some(LockedText { id: text.key.into(), fingerprint: fingerprint?, offset: text.key_offset })
}

fn check(reader: &mut Reader, content: &LockContent) {
    for target in &content.targets {
        let mut previous = None;
        for entry in &target.entries {
            let problem = match key::flaw(&entry.path, &entry.path) {
                Some(flaw) => format!("cannot be a case: {flaw}"),
                None if entry.owners.is_empty() => "has no owner".into(),
                None if previous.replace(&entry.path) == Some(&entry.path) => "is listed twice".into(),
                None => continue,
            };
            reader.fail(
                entry.offset,
                format!("\"{}\" {problem}", key::join(&target.label, &entry.path)),
                "remove this line",
            );
        }
    }
    for pair in content.texts.as_deref().unwrap_or_default().windows(2).filter(|pair| pair[0].id == pair[1].id) {
        reader.fail(pair[1].offset, format!("{} has two fingerprints", pair[1].id), "remove one");
    }
}

pub fn schema() -> Value {
    let owner = json!({"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}, "minItems": 2}]});
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": SCHEMA,
        "type": "object",
        "properties": {
            "schema": {"const": SCHEMA},
            "cases": {
                "description": "By target and path, the entity that each case counts for; a list if it is shared.",
                "type": "object",
                "additionalProperties": {"type": "object", "additionalProperties": owner},
            },
            "texts": {
                "description": "The fingerprint of each requirement, need and mitigation when it was last reviewed.",
                "type": "object",
                "additionalProperties": {"type": "string", "pattern": "^[0-9a-f]{32}$"},
            },
        },
        "required": ["schema", "cases", "texts"],
        "additionalProperties": false,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn both_readers_get_back_what_was_written(
            cases in proptest::collection::btree_map(
                ("(//[a-c]:[a-c.]x|suite:[a-c\"' :é]{0,3}x|@r//:r)", "[a-c](\\PC|[\"\\\\\n\t\u{85}\u{2028}]){0,8}x|x{1020,1030}"),
                proptest::collection::btree_set("REQ-[0-9]|1\\.10|null|no|a: b", 1..3),
                0..6,
            ),
        ) {
            let mut content = LockContent { targets: Vec::new(), texts: Some(Vec::new()) };
            for ((label, path), owners) in cases.iter().filter(|((_, path), _)| key::flaw(path, path).is_none()) {
                let entry = LockEntry { path: path.as_str().into(), owners: owners.iter().map(Into::into).collect(), offset: 0 };
                content.targets.push(LockedTarget { label: label.into(), offset: 0, entries: vec![entry] });
            }
            let fingerprint = Fingerprint::parse(&"01".repeat(16)).unwrap();
            content.texts = Some(["1.10", "REQ-1"].map(|id| LockedText { id: id.into(), fingerprint, offset: 0 }).into());
            content.sort();

            let source = SourceFile::new("lock", write(&content));
            prop_assert_eq!(content.changes_to(&read(&source, "").unwrap()), []);
            let mut reader = Reader::new(&source, 0);
            let general = read_yaml(&mut reader, &source.text);
            prop_assert!(reader.findings.is_empty(), "{:?}", reader.findings);
            prop_assert_eq!(content.changes_to(&general), []);
        }
    }
}
