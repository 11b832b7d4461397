//! Records: results that a person or a rig's script writes down.
//!
//! A record either has a `name` and a `status`, or a `testCase` and a `verdict`. Both kinds take the same details.

mod details;

use std::borrow::Cow;

pub use details::read_measurements;
use foldhash::HashMap;
use tracelock_core::evidence::{SkipReason, Status};
use tracelock_core::suggest::one_of;
use tracelock_core::{Text, label};
use tracelock_input::files::Origin;
use tracelock_input::tree::{self, Entry, Node};

use super::{Format, Input};
use crate::collector::{Collector, Place, Repeats};
use crate::document::{self, Document};
use crate::error::ReadError;
use crate::observation::{Observation, Properties};
use crate::probe::Probe;

const SUFFIXES: &[&str] = &[".rr.yaml", ".rr.yml", ".rr.json"];
const KEYS: &[&str] = &[
    "testCase",
    "verdict",
    "scenario",
    "measurements",
    "provenance",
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
    "rationale",
    "steps",
    "condition",
];
const VERDICTS: &[&str] =
    &["passed", "failed", "error", "skipped", "flaky", "blocked", "not-run", "inconclusive", "waived"];

pub struct Records;

impl Format for Records {
    fn name(&self) -> &'static str {
        "records"
    }

    fn suffixes(&self) -> &'static [&'static str] {
        SUFFIXES
    }

    fn recognises(&self, probe: &Probe) -> bool {
        let is_list = probe.starts_with('[');
        let has_statuses = probe.has_key("status") && (probe.has_key("name") || probe.has_key("requirement"));
        let has_tags = probe.has_key("requirement") || probe.has_key("requirements");
        let is_named_yaml =
            || probe.head.lines().any(|line| line.starts_with("evidence:") || line.starts_with("- testCase:"));
        probe.has_suffix_of(self)
            || (is_list && (probe.has_key("testCase") || (has_statuses && has_tags)))
            || (probe.starts_with('{') && probe.has_key("evidence") && has_statuses && !probe.has_key("schema"))
            || (probe.file.origin == Origin::Named && is_list && has_statuses)
            || (probe.file.origin != Origin::Directory && is_named_yaml())
    }

    fn read(&self, input: Input, out: &mut Collector) -> Result<(), ReadError> {
        let mut places = HashMap::default();
        let name = Text::from(stem(out.file_name()).unwrap_or("records"));
        document::read(input, |document, root| read_document(document, root, out, &name, &mut places))
    }
}

/// Records that an extension has made of a file.
pub fn read_converted(records: String, out: &mut Collector) -> Result<(), ReadError> {
    let (source, mut places) =
        (tracelock_core::source::SourceFile::new("the extension's records", records), HashMap::default());
    let name = Text::from(out.file_name().split('.').next().unwrap_or_default());
    document::read_text(source, true, |document, root| read_document(document, root, out, &name, &mut places))
}

/// The name of a records file without its suffix.
pub fn stem(file_name: &str) -> Option<&str> {
    let suffix = SUFFIXES.iter().find(|suffix| file_name.to_ascii_lowercase().ends_with(**suffix))?;
    Some(&file_name[..file_name.len() - suffix.len()])
}

struct Record {
    case: Observation,
    target: Option<Text>,
    names_test_case: bool,
    /// The time in its provenance, which goes before its `date`.
    ran_at: Option<jiff::Timestamp>,
    date: Option<Text>,
}

/// `name` is that of the target of the records that have none.
fn read_document(
    document: Document,
    root: Node,
    out: &mut Collector,
    name: &str,
    places: &mut HashMap<(Option<Text>, bool), Place>,
) -> Result<(), ReadError> {
    let entries = root.entries().unwrap_or_default();
    document.check_for_slips(&entries, &["target", "evidence"])?;
    let common_target = document.text(&entries, "target")?;
    let list = tree::get(&entries, "evidence").unwrap_or(root);
    let items: Vec<Node> = list
        .items()
        .ok_or_else(|| document.fail(list, "expected a list of records, by itself or under `evidence:`"))?
        .collect();
    let has_own_suffix = stem(out.file_name()).is_some();
    if items.is_empty() && !has_own_suffix {
        return Err(document.fail(list, "there is no record"));
    }

    let mut place = |out: &mut Collector, target: Option<&str>, names_test_case| {
        let new = || Place {
            repeats: if names_test_case { Repeats::Retries } else { Repeats::Duplicates },
            ..new_place(out, target, name)
        };
        *places.entry((target.map(Text::from), names_test_case)).or_insert_with(new)
    };
    if items.is_empty() {
        place(out, common_target, false);
    }
    let wanted = out.properties();
    let read = |item: Node, position| {
        let not_a_record = || document.fail(item, format!("{} is not a record; write `key: value` pairs", item.form()));
        match item.entries() {
            Some(entries) => read_record(document, item, &entries, position, wanted).map(Ok),
            None if document.ends_within(item) => Err(document.fail(item, "the file is cut off in this record")),
            None if has_own_suffix && !may_hold_a_result(item) => Ok(Err(not_a_record())),
            None => Err(not_a_record()),
        }
    };
    document.each_record(&items, read, |record| match record {
        Ok(Record { case, target, names_test_case, ran_at, date }) => {
            let place = place(out, target.as_deref().or(common_target), names_test_case);
            match ran_at {
                Some(time) => out.ran_at(time),
                None => date.iter().for_each(|date| out.dated(date)),
            }
            out.add(place, case);
        }
        Err(passed_over) => out.remark(&passed_over),
    })
}

/// A nested list, or a record that lacks the spaces after its colons, as opposed to a stray note.
fn may_hold_a_result(item: Node) -> bool {
    let is_telling = |text: String| ["status", "verdict", "fail"].iter().any(|word| text.contains(word));
    item.items().is_some_and(|mut items| items.any(|item| item.entries().is_some() || may_hold_a_result(item)))
        || item.text().map(str::to_lowercase).is_some_and(is_telling)
}

fn new_place(out: &mut Collector, target: Option<&str>, name: &str) -> Place {
    match target {
        Some(target) => {
            out.place(label::canonical(target, "").unwrap_or_else(|_| label::pseudo(label::RECORD, target)))
        }
        None => out.own_place(label::RECORD, name),
    }
}

fn read_record(
    document: Document,
    node: Node,
    entries: &[Entry],
    position: usize,
    wanted: Properties,
) -> Result<Record, ReadError> {
    let text = |key| document.text(entries, key);
    let names_test_case = entries.iter().any(|entry| matches!(entry.key, "testCase" | "verdict"));
    let (classname, name) = if names_test_case {
        document.closed(node, "a record", KEYS)?;
        let test = document.required(node, entries, "testCase")?;
        text("scenario")?.map_or(("", Cow::from(test)), |scenario| (test, scenario.into()))
    } else {
        document.check_for_slips(entries, KEYS)?;
        (
            text("classname")?.unwrap_or_default(),
            text("name")?.map_or_else(|| format!("record-{position}").into(), Cow::from),
        )
    };
    let mut case = match details::condition(document, entries)? {
        Some(condition) => Observation::new(classname, &format!("{name}[{condition}]")),
        None => Observation::new(classname, &name),
    };
    case.label(text("testCase")?);
    case.facts.names_test = names_test_case;

    let date = read_properties(document, entries, &mut case, wanted)?;
    read_verdict(document, node, entries, &mut case, names_test_case)?;
    read_measurements(document, entries, &mut case)?;
    let provenance = tree::get(entries, "provenance").map(|node| details::read_provenance(document, node, &mut case));
    let ran_at = provenance.transpose()?.flatten();
    Ok(Record { case, target: text("target")?.map(Text::from), names_test_case, ran_at, date })
}

/// Returns the record's `date`.
fn read_properties(
    document: Document,
    entries: &[Entry],
    case: &mut Observation,
    wanted: Properties,
) -> Result<Option<Text>, ReadError> {
    let mut date = tree::get(entries, "date").and_then(Node::text);
    for (key, prefix) in [("properties", ""), ("artifact", "artifact.")] {
        let Some(node) = tree::get(entries, key) else { continue };
        for pair in document.mapping(node, &format!("`{key}`"))? {
            let values = pair.value.one_or_many().filter_map(Node::text);
            values.for_each(|value| case.set_property(&[prefix, pair.key].concat(), value, wanted));
            date = date.or(pair.value.text().filter(|_| pair.key == "date"));
        }
    }
    for key in ["requirement", "requirements", "level"] {
        for value in tree::get(entries, key).into_iter().flat_map(Node::one_or_many) {
            case.set_property(key, document.scalar(value, key)?, wanted);
        }
    }
    Ok(date.map(Text::from))
}

/// A verdict that is not known refuses the file if `is_strict`, and otherwise makes the case an error.
fn read_verdict(
    document: Document,
    node: Node,
    entries: &[Entry],
    case: &mut Observation,
    is_strict: bool,
) -> Result<(), ReadError> {
    let text = |key| document.text(entries, key);
    let written = match (text("verdict")?, text("status")?) {
        (Some(_), Some(_)) => return Err(document.fail(node, "a record has both `verdict` and `status`; keep one")),
        (verdict, status) => verdict.or(status).unwrap_or_default(),
    };
    let rationale = text("rationale")?;
    match apply_verdict(case, written, text("message")?.or(rationale).unwrap_or_default(), rationale) {
        Ok(()) => {}
        Err(BadVerdict::Unknown(problem)) if !is_strict => case.worsen(Status::Error, &problem),
        Err(BadVerdict::Unknown(problem)) => return Err(document.fail(node, problem)),
        Err(BadVerdict::WaivedWithoutReason) => {
            return Err(document.fail(node, "a record is `waived` without a `rationale`; say why"));
        }
    }
    Ok(())
}

pub(super) enum BadVerdict {
    Unknown(String),
    WaivedWithoutReason,
}

pub(super) fn apply_verdict(
    case: &mut Observation,
    written: &str,
    message: &str,
    rationale: Option<&str>,
) -> Result<(), BadVerdict> {
    let mut word = Text::from(written);
    word.make_ascii_lowercase();
    match (word.as_str(), SkipReason::from_name(&word)) {
        ("pass" | "passed", _) => {}
        ("flaky", _) => case.flaky = true,
        ("fail" | "failed", _) => case.worsen(Status::Failed, message),
        ("error", _) => case.worsen(Status::Error, message),
        ("skipped" | "ignored", _) => case.worsen(Status::Skipped, message),
        (_, Some(SkipReason::Waived)) => {
            case.skip(SkipReason::Waived, rationale.ok_or(BadVerdict::WaivedWithoutReason)?)
        }
        (_, Some(reason)) => case.skip(reason, message),
        ("", None) => return Err(BadVerdict::Unknown("the record has no verdict".into())),
        (_, None) => {
            return Err(BadVerdict::Unknown(format!("`{written}` is not a verdict; {}", one_of(written, VERDICTS))));
        }
    }
    Ok(())
}
