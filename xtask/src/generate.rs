//! The files that follow from the source: JSON Schemas, and a page for each finding.

use std::collections::BTreeMap;
use std::fs;

use schemars::schema_for;
use tracelock_core::findings::RULES;
use tracelock_core::gaps::GapKind;
use tracelock_core::gate::ShortfallKind;
use tracelock_report::json::wire;
use tracelock_report::{cases, findings, gate, graph, stored, views};

use crate::repository;

/// They hold nothing but generated files.
const DIRECTORIES: [&str; 3] = ["schema", "integrations/schema", "docs/findings"];
const NOTICE: &str = "<!-- Written by `cargo xtask generate` from the source. -->";

fn files() -> BTreeMap<String, String> {
    let schemas = [
        ("model", tracelock_model::yaml::schema::model()),
        ("lock.v1", tracelock_model::lock::schema()),
        ("report.v1", schema_for!(wire::Report).to_value()),
        ("queue", schema_for!(wire::Queue).to_value()),
        ("gate.v1", schema_for!(gate::Outcome).to_value()),
        ("cases", schema_for!(Vec<cases::ListedCase>).to_value()),
        ("annotations", schema_for!(Vec<tracelock_report::annotations::AnnotationRow>).to_value()),
        ("worksheet.v1", schema_for!(tracelock_migrate::worksheet::Worksheet).to_value()),
        ("migrate-apply", schema_for!(tracelock_migrate::tags_stage::Applied).to_value()),
        ("migrate-verify", schema_for!(tracelock_migrate::verify::Verification).to_value()),
        ("set", schema_for!(cases::ShownSet).to_value()),
        ("findings", schema_for!(Vec<findings::FindingRow>).to_value()),
        ("results.v1", schema_for!(tracelock_evidence::store::wire::Line).to_value()),
        ("stored", schema_for!(Vec<stored::RunRow>).to_value()),
        ("ingestion", schema_for!(stored::Ingestion).to_value()),
        ("matrix", schema_for!(views::matrix::MatrixView).to_value()),
        ("depth", schema_for!(Vec<views::depth::DepthRow>).to_value()),
        ("trace", schema_for!(views::trace::Trace).to_value()),
        ("plans", schema_for!(views::plans::PlanList).to_value()),
        ("plan", schema_for!(views::plans::PlanDetail).to_value()),
        ("safety-case", schema_for!(views::safety_case::SafetyCase).to_value()),
        ("graph", schema_for!(graph::Graph).to_value()),
        ("coverage-check.v1", schema_for!(tracelock_report::coverage::Check).to_value()),
        ("entities", schema_for!(Vec<tracelock_report::entities::Row>).to_value()),
        ("specifications", schema_for!(Vec<tracelock_core::specification::Specification>).to_value()),
        ("diff.v1", schema_for!(tracelock_audit::diff::Diff).to_value()),
        ("impact.v1", schema_for!(tracelock_audit::impact::Impact).to_value()),
        ("history", schema_for!(Vec<tracelock_history::Commit>).to_value()),
        ("bundle.v1", schema_for!(tracelock_audit::bundle::Record).to_value()),
        ("bundle-verify", schema_for!(tracelock_audit::bundle::Verified).to_value()),
        ("extension.v1", tracelock_run::protocol::schema().to_value()),
    ];
    // The Bazel module sees nothing outside its directory, and offers two under rules_requirements' names.
    let in_module = [("model", "rules_requirements"), ("report.v1", "report.v2")];
    let schemas = schemas.into_iter().flat_map(|(name, schema)| {
        let copy = in_module.iter().find(|it| it.0 == name).map(|it| format!("integrations/schema/{}", it.1));
        let paths = copy.into_iter().chain([format!("schema/{name}")]);
        paths.map(move |path| (path + ".schema.json", format!("{schema:#}\n")))
    });
    let pages =
        RULES.iter().map(|rule| (format!("docs/findings/{}.md", rule.name), format!("{NOTICE}\n\n{}", rule.page())));
    schemas.chain(pages).chain([("docs/findings/README.md".into(), index())]).collect()
}

fn index() -> String {
    let mut page = format!("{NOTICE}\n\n# Codes\n\n`tracelock explain CODE` prints any of these.\n\n## Findings\n\n");
    page += "`config.rules` can change a severity that is marked \\*.\n\n| Code | Alias | Severity | Meaning |\n| --- | --- | --- | --- |\n";
    for rule in RULES {
        let severity = rule.default_severity().map_or("off", |severity| severity.name());
        let mark = if rule.is_configurable() { " \\*" } else { "" };
        let aliases = rule.aliases().collect::<Vec<_>>().join(", ");
        page += &format!("| [`{0}`]({0}.md) | {aliases} | {severity}{mark} | {1} |\n", rule.name, rule.summary());
    }
    let shortfalls: Vec<_> = ShortfallKind::ALL.iter().map(|kind| (kind.name(), kind.meaning())).collect();
    let gaps: Vec<_> = GapKind::ALL.iter().map(|kind| (kind.name(), kind.meaning())).collect();
    for (heading, rows) in [("Why a gate fails", shortfalls), ("Gaps that are not findings", gaps)] {
        page += &format!("\n## {heading}\n\n| Code | Meaning |\n| --- | --- |\n");
        page.extend(rows.iter().map(|(code, meaning)| format!("| `{code}` | {meaning} |\n")));
    }
    page
}

pub fn write() -> anyhow::Result<()> {
    for directory in DIRECTORIES.map(|directory| repository().join(directory)) {
        if directory.exists() {
            fs::remove_dir_all(&directory)?;
        }
        fs::create_dir_all(directory)?;
    }
    Ok(files().into_iter().try_for_each(|(name, text)| fs::write(repository().join(name), text))?)
}

#[test]
fn generated_files_are_current() {
    let mut expected = files();
    for directory in DIRECTORIES {
        for entry in fs::read_dir(repository().join(directory)).unwrap().map(Result::unwrap) {
            let name = format!("{directory}/{}", entry.file_name().display());
            let is_current = expected.remove(&name) == fs::read_to_string(entry.path()).ok();
            assert!(is_current, "{name} is out of date; run `cargo xtask generate`");
        }
    }
    assert!(expected.is_empty(), "{:?} are missing; run `cargo xtask generate`", expected.keys());
}
