//! The sheet of manual tests. Its headings are those that the reader of evidence looks for.

use tracelock_core::evidence::Stamp;
use tracelock_core::model::{Entity, EntityId, Field, Kind, Model, Relation};
use tracelock_core::selector::Matcher;

use super::write::Sheet;

const HEADINGS: [&str; 14] = [
    "Test",
    "Title",
    "Requirement",
    "Requirement text",
    "Procedure",
    "Level",
    "Rig",
    "Configuration",
    "Build",
    "Verdict",
    "Tester",
    "Date",
    "Comment",
    "Fingerprint",
];

/// What a person is to do, if no function carries the test out. Markdown has it in the body.
fn procedure(test: &Entity) -> Option<String> {
    let matchers = || test.claims.iter().flat_map(|group| &group.matchers).map(|it| &it.value);
    let has_functions = matchers().any(|it| !matches!(it, Matcher::Tagged | Matcher::Scenario(_)));
    let is_manual = matchers().all(|it| *it == Matcher::Tagged) && test.field(Field::QualifiedName).is_some()
        || test.tags.iter().any(|tag| tag.eq_ignore_ascii_case("manual"));
    let text = test.text(Field::Procedure).or_else(|| is_manual.then(|| test.statement()))?;
    let scenarios = test.texts(Field::Scenario).map(|title| format!("\n- {title}"));
    (!has_functions && test.counts_as_test()).then(|| scenarios.fold(text.trim().to_owned(), |text, it| text + &it))
}

pub fn sheet(model: &Model, build: &[Stamp]) -> Sheet {
    let join = |parts: Vec<String>, between: &str| parts.join(between);
    let build = join(build.iter().map(|(key, value)| format!("{key}={value}")).collect(), ", ");
    let configuration = model.lens.configuration.and_then(|id| model[id].entity).map_or("", |id| &model[id].id);
    let mut rows = Vec::new();
    let mut add = |test: Option<EntityId>, requirements: &[EntityId], procedure: &str, level: &str, rig: &str| {
        let fingerprint = |&id: &EntityId| format!("{}={}", model[id].id, model.fingerprint(&model[id]));
        // Without a test case, the method's procedure is the test.
        let method = requirements.first().filter(|_| test.is_none()).and_then(|&id| model.method(&model[id]));
        let cells = [
            test.map_or("", |test| &model[test].id),
            test.iter().chain(requirements).next().map_or("", |&id| model[id].title()),
            &model.ids_of(requirements).collect::<Vec<_>>().join(", "),
            &join(requirements.iter().map(|&id| model[id].statement().into()).collect(), "\n\n"),
            procedure,
            level,
            rig,
            configuration,
            &build,
            "",
            "",
            "",
            "",
            &join(test.iter().chain(requirements).chain(&method).map(fingerprint).collect(), ", "),
        ];
        rows.push(Vec::from(cells.map(String::from)));
    };
    let tests: Vec<_> = match model.lens.plan {
        Some(plan) => model.plan_members(plan).iter().map(|member| member.test).collect(),
        None => model.of_kind(Kind::Test).map(|(id, _)| id).collect(),
    };
    for (id, procedure) in tests.into_iter().filter_map(|id| Some((id, procedure(&model[id])?))) {
        let (test, written) = (&model[id], model[id].text(Field::Level).unwrap_or_default());
        let (requirements, level) =
            (Vec::from_iter(test.linked(Relation::Verifies)), model.policy.provided_by_test(written));
        let mut rigs: Vec<&str> = test.linked(Relation::RunsOn).map(|rig| model[rig].id.as_str()).collect();
        if !model.lens.rigs.is_empty() {
            rigs = model.lens.rigs.iter().map(|rig| rig.as_str()).collect();
        }
        rigs.resize(rigs.len().max(1), "");
        rigs.into_iter().for_each(|rig| add(Some(id), &requirements, &procedure, level.unwrap_or(written), rig));
    }
    // Without test cases, a requirement's method says what a person is to do.
    for (id, requirement) in model.of_kind(Kind::Requirement).filter(|_| model.lens.plan.is_none()) {
        let procedure = model.method(requirement).and_then(|method| model[method].text(Field::Procedure));
        let level = model.demand(requirement).filter(|&level| !model.policy.is_autonomous(level));
        let has_tests = model.tests_of(id).next().is_some() || !requirement.claims.is_empty();
        if let Some((procedure, level)) = procedure.zip(level).filter(|_| !has_tests && requirement.is_in_scope()) {
            add(None, &[id], procedure, level.name, "");
        }
    }
    let mut sheet = Sheet { is_form: true, ..Sheet::new("Manual tests", &HEADINGS, rows) };
    ["Rig", "Configuration"].into_iter().for_each(|heading| sheet.drop_if_empty(heading));
    sheet
}
