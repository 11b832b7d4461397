//! Requirements and tests in LOBSTER's interchange format, which has one schema to a file.
//!
//! LOBSTER counts a link whatever the test's status, but does not call an item OK that has a message. So all that is
//! not proven gets one.

use std::io;

use foldhash::HashMap;
use serde::Serialize;
use tracelock_core::evidence::{Case, Status, Target};
use tracelock_core::gate::{Explanation, Gate, Shortfall, ShortfallKind};
use tracelock_core::lock::coverage::short_name;
use tracelock_core::model::{EntityId, Field, Kind};
use tracelock_core::source::Place;
use tracelock_core::specification::Account;
use tracelock_core::text::first_line;
use tracelock_core::verdict::Verdict;
use tracelock_core::{Assessment, Text};

use crate::Sink;
use crate::json::Object;

#[derive(Default, Serialize)]
struct Item<'a> {
    tag: String,
    location: Location,
    name: String,
    messages: Vec<String>,
    just_up: Vec<&'a str>,
    just_down: Vec<&'a str>,
    just_global: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    refs: Vec<String>,
    framework: &'a str,
    kind: &'a str,
    text: Option<String>,
    status: Option<&'a str>,
}

#[derive(Default, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Location {
    #[default]
    Void,
    File {
        file: String,
        line: Option<u32>,
        column: Option<u32>,
    },
}

impl From<Place> for Location {
    fn from(Place { file, line, column }: Place) -> Self {
        let [line, column] = [line, column].map(|number| (number > 0).then_some(number));
        Self::File { file: file.to_string(), line, column }
    }
}

/// An `@` would start the version.
fn tag(namespace: &str, name: &str, version: Option<&str>) -> String {
    let name = if name.contains('@') { name.replace('%', "%25").replace('@', "%40") } else { name.into() };
    [namespace, " ", &name, version.map_or("", |_| "@"), version.unwrap_or_default()].concat()
}

fn write<'a, T: Sync>(
    out: &mut Sink,
    schema: &str,
    version: u8,
    all: &[T],
    item: impl Fn(&T) -> Item<'a> + Sync,
) -> io::Result<()> {
    let mut file = Object::new(out);
    file.rows("data", all, item)?;
    file.field("generator", &"tracelock")?;
    file.field("schema", &schema)?;
    file.field("version", &version)?;
    file.finish()
}

fn is_exported(assessment: &Assessment, id: EntityId) -> bool {
    assessment.model.lens.shows(id) && assessment.model[id].kind.is_verifiable()
}

/// Why a gate would fail although the verdicts and statuses of the items do not show it.
fn other_shortfalls(assessment: &Assessment) -> Vec<Explanation> {
    use ShortfallKind::*;
    let gate = Gate::new(assessment, &[], false);
    let is_other = |it: &&Shortfall| match it.kind {
        NothingInScope | EmptyLane | Supply | Unreadable | Plan | UncontrolledRisk | Source | StaleLink | Finding
        | LockDrift => true,
        Failed => assessment.evidence.targets().iter().any(Target::is_tainted),
        _ => false,
    };
    gate.shortfalls.iter().filter(is_other).map(|it| gate.explain(it)).collect()
}

pub fn write_requirements(out: &mut Sink, assessment: &Assessment) -> io::Result<()> {
    let model = assessment.model;
    let mut causes: HashMap<_, Vec<_>> = HashMap::default();
    for Explanation { entities, cause, .. } in other_shortfalls(assessment) {
        entities.into_iter().for_each(|id| causes.entry(id).or_default().push(format!("tracelock: {cause}")));
    }
    let ids: Vec<_> = model.entities().map(|(id, _)| id).filter(|&id| is_exported(assessment, id)).collect();
    write(out, "lobster-req-trace", 4, &ids, |&id| {
        let entity = &model[id];
        let is_exported = |to| is_exported(assessment, to) && model.children(to).contains(&id);
        let parents = entity.links.iter().filter(|link| link.resolved.is_some_and(is_exported));
        let is_proven = assessment.verdict(id) == Verdict::Verified;
        let verdict = (entity.is_in_scope() && !is_proven).then(|| format!("tracelock: {}", assessment.status(id)));
        let excuse = match entity.is_in_scope() {
            true => {
                (is_proven && assessment.tally(id).members == 0).then_some("verified through what is derived from it")
            }
            false => Some("out of scope"),
        };
        let trlc_type = entity
            .text(Field::Type)
            .and_then(|name| name.rsplit_once('.'))
            .filter(|_| entity.kind == Kind::Requirement);
        Item {
            tag: tag("req", &entity.id, entity.text(Field::Version)),
            location: model.place(entity.span).map(Location::from).unwrap_or_default(),
            name: entity.id.to_string(),
            messages: verdict.into_iter().chain(causes.get(&entity.id).into_iter().flatten().cloned()).collect(),
            just_down: Vec::from_iter(excuse),
            refs: parents.map(|link| tag("req", &link.to, link.version.as_deref())).collect(),
            framework: if trlc_type.is_some() { "TRLC" } else { "tracelock" },
            kind: trlc_type.map_or(entity.kind.noun(), |(_, name)| name),
            text: entity.text(Field::Description).or(entity.text(Field::Title)).map(Into::into),
            ..Item::default()
        }
    })
}

pub fn write_tests(out: &mut Sink, assessment: &Assessment) -> io::Result<()> {
    let (model, evidence, attribution) = (assessment.model, assessment.evidence, &assessment.attribution);
    let mut namesakes: HashMap<[&str; 3], usize> = HashMap::default();
    evidence.cases().for_each(|(_, case)| *namesakes.entry(short_name(case)).or_default() += 1);
    let is_listed = |id: &Text| model.find(id).is_some_and(|id| is_exported(assessment, id));
    let of_nobody = other_shortfalls(assessment).into_iter().filter(|it| !it.entities.iter().any(is_listed));
    let messages: Vec<_> = of_nobody
        .map(|it| {
            format!(
                "tracelock: {}{}",
                it.place
                    .filter(|place| !it.cause.starts_with(&*place.file))
                    .map(|place| format!("{place}: "))
                    .unwrap_or_default(),
                it.cause
            )
        })
        .collect();
    let ids: Vec<_> = evidence.cases().map(|(id, _)| Some(id)).chain((!messages.is_empty()).then_some(None)).collect();
    write(out, "lobster-act-trace", 3, &ids, |&id| {
        let Some(id) = id else {
            let (name, messages, status) = ("gate".into(), messages.clone(), Some("fail"));
            return Item {
                tag: tag("tracelock", "gate", None),
                name,
                messages,
                framework: "tracelock",
                kind: "check",
                status,
                ..Item::default()
            };
        };
        let (case, decision) = (&evidence[id], attribution.decision(id));
        // One tag twice would stop LOBSTER.
        let name = if namesakes[&short_name(case)] == 1 { short_name(case).concat() } else { evidence.key(case) };
        let is_gtest =
            case.file().is_some_and(|file| [".cc", ".cpp", ".cxx"].iter().any(|suffix| file.ends_with(suffix)));
        let pin = |name: &str| {
            case.worst().facts.versions.iter().find(|(id, _)| id == name).map(|(_, version)| version.as_str())
        };
        let owners = decision.owners().filter(|&owner| is_exported(assessment, owner)).map(|owner| &model[owner].id);
        let undefined = case.tags().iter().filter(|tag| model.candidates(tag).is_empty());
        let (status, message) = match case.status() {
            _ if evidence[case.target].is_tainted() => ("fail", Some("its run went wrong")),
            Status::Failed | Status::Error => ("fail", Some("it failed")),
            Status::Skipped => ("not run", Some("it was skipped")),
            Status::Passed => ("ok", decision.quarantine.map(|_| "it is quarantined")),
        };
        let detail = Some(first_line(case.worst().message(), 300)).filter(|detail| !detail.is_empty());
        Item {
            tag: tag(if is_gtest { "gtest" } else { "test" }, &name, None),
            location: evidence.place(case.worst()).into(),
            name,
            messages: Vec::from_iter(
                message.map(|it| ["tracelock", it].into_iter().chain(detail).collect::<Vec<_>>().join(": ")),
            ),
            refs: owners.chain(undefined).map(|owner| tag("req", owner, pin(owner))).collect(),
            framework: if is_gtest { "GoogleTest" } else { "tracelock" },
            kind: "test",
            text: Some(description(assessment, case)).filter(|text| !text.is_empty()),
            status: Some(status),
            ..Item::default()
        }
    })
}

fn description(assessment: &Assessment, case: &Case) -> String {
    match case.account(&assessment.attribution.options.specifications) {
        Account::Formal(label, _) => format!(":Test-spec: {label}"),
        Account::Behaviour(parts) => {
            let parts = ["Given", "When", "Then"].iter().zip(parts).filter(|(_, text)| !text.is_empty());
            parts.map(|(key, text)| format!(":{key}: {text}")).collect::<Vec<_>>().join("\n")
        }
    }
}
