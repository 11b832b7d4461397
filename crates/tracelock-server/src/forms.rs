//! What the forms are built from, and filled with.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};
use tracelock_core::model::{EntityId, Kind};
use tracelock_input::text;
use tracelock_model::edit::{self, BODY, Map};
use tracelock_model::forms::{self, FormField, Format};

use crate::refusal::Refusal;
use crate::snapshot::Snapshot;

const FIRST_SCENARIO: &str = "\n```gherkin\nFeature: What is tested\n\n  Scenario: What happens\n    Given a state\n    When something is done\n    Then something is seen\n```\n";

#[derive(Serialize)]
pub struct Form {
    kind: Kind,
    noun: &'static str,
    format: Format,
    creatable: bool,
    next_id: String,
    /// For Markdown, directories.
    files: Vec<String>,
    file: String,
    template: Value,
    fields: Vec<FormField>,
}

pub fn all(snapshot: &Snapshot) -> Vec<Form> {
    let kinds = Kind::ALL.iter().flat_map(|&kind| [Format::Yaml, Format::Markdown].map(|format| (kind, format)));
    let exists = |&(kind, format): &(Kind, Format)| match format {
        Format::Yaml => kind != Kind::Other,
        _ => kind == Kind::Other || forms::element_type(kind).is_some(),
    };
    let places = [Format::Yaml, Format::Markdown].map(|format| {
        let ids = snapshot.model().entities().map(|(id, _)| id).filter(|&id| snapshot.format_of(id) == format);
        ids.filter_map(|id| Some((id, place(&snapshot.file_of(id)?.found.shown, format)))).collect::<Vec<_>>()
    });
    kinds
        .filter(exists)
        .map(|(kind, format)| form(snapshot, kind, format, &places[usize::from(format == Format::Markdown)]))
        .collect()
}

fn place(path: &str, format: Format) -> &str {
    if format == Format::Markdown { path.rsplit_once('/').map_or(".", |(directory, _)| directory) } else { path }
}

fn commonest<'a>(items: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(item, _)| item)
}

/// `places` has each entity of this format, and where it is.
fn form(snapshot: &Snapshot, kind: Kind, format: Format, places: &[(EntityId, &str)]) -> Form {
    let model = snapshot.model();
    let alike = || places.iter().filter(|(id, _)| model[*id].kind == kind);
    let without_entities = snapshot
        .loaded()
        .files
        .files
        .iter()
        .filter(|it| places.is_empty() && format == Format::Yaml && Format::of(it) == format);
    let files: std::collections::BTreeSet<&str> =
        places.iter().map(|it| it.1).chain(without_entities.map(|it| it.found.shown.as_str())).collect();
    let template = match (forms::element_type(kind), kind) {
        _ if format == Format::Yaml => json!({}),
        (name, Kind::Test) => json!({"type": name, "status": "draft", "testLevel": "L1", BODY: FIRST_SCENARIO}),
        (name, _) => json!({"type": name, "status": "draft"}),
    };
    Form {
        kind,
        noun: kind.noun(),
        format,
        creatable: kind != Kind::Other && !files.is_empty(),
        next_id: next_id(snapshot, kind, format, commonest(alike().map(|(id, _)| stem(&model[*id].id)))),
        file: alike().next_back().map(|it| it.1).or(files.first().copied()).unwrap_or_default().into(),
        files: files.into_iter().map(Into::into).collect(),
        template,
        fields: forms::fields(format, kind, &model.policy),
    }
}

fn stem(id: &str) -> &str {
    id.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// One past the highest number after the usual `stem`, with as many digits.
fn next_id(snapshot: &Snapshot, kind: Kind, format: Format, usual: Option<&str>) -> String {
    let model = snapshot.model();
    let prefix = match kind {
        _ if kind.is_judged() => model.policy.prefixes[kind as usize].to_string(),
        Kind::Test => "TC".into(),
        Kind::Waiver => "WVR".into(),
        Kind::Plan => "TP-ALL".into(),
        _ => kind.name().to_uppercase(),
    };
    let start = usual.map_or(prefix + "-", String::from);
    let numbers = model.entities().filter(|(_, it)| stem(&it.id) == start).map(|(_, it)| &it.id[start.len()..]);
    let highest = numbers.filter_map(|digits| Some((digits.parse::<u64>().ok()?, digits.len()))).max();
    let (number, digits) = highest.unwrap_or((0, if format == Format::Markdown { 3 } else { 1 }));
    format!("{start}{:0digits$}", number.saturating_add(1))
}

/// An entity as its file has it.
#[derive(Serialize)]
pub struct Written<'s> {
    id: &'s str,
    kind: Kind,
    format: Format,
    file: &'s str,
    pub version: String,
    pub fields: Map,
}

pub fn version(of: &impl Serialize) -> String {
    blake3::hash(&serde_json::to_vec(of).unwrap_or_default()).to_hex()[..24].into()
}

pub fn written(snapshot: &Snapshot, id: EntityId) -> Result<Written<'_>, Refusal> {
    let (entity, format) = (&snapshot.model()[id], snapshot.format_of(id));
    let file = snapshot.file_of(id).map(|file| &file.found);
    let fields = match file.filter(|_| format != Format::ReadOnly) {
        Some(file) => {
            let source = text::read(&file.path, &file.shown).map_err(tracelock_project::Error::from)?;
            let fields = edit::entity(&source.text, &file.shown, entity.span.offset);
            fields.map_err(|it| {
                Refusal::conflict("refused", format!("{}: {}; {}", source.place(it.offset), it.cause, it.fix))
            })?
        }
        None => entity.fields.iter().map(|(field, text)| (field.name().into(), json!(text.value))).collect(),
    };
    Ok(Written {
        id: &entity.id,
        kind: entity.kind,
        format,
        file: file.map_or("", |it| &it.shown),
        version: version(&fields),
        fields,
    })
}
